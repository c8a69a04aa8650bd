package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestThePageSaysWhatIsWrongWithItsQuery(t *testing.T) {
	server, b := serveDemo(t), newTab(t)
	for query, want := range map[string][]string{
		"link=%3Cb%3Edialup": {`no link "<b>dialup"`, "perfect, lan, wifi"},
		"transport=pigeon":   {`no transport "pigeon"`, "websocket, webtransport"},
		"duration=soon":      {`no duration "soon"`, "such as 30s"},
		"duration=-1s":       {`no duration "-1s"`, "such as 30s"},
	} {
		b.open(t, server.url+"?"+query)
		b.says(t, want...)
	}
}

func TestARunEndsWithATableThatFitsAPhone(t *testing.T) {
	server, b := serveDemo(t), newTab(t)
	run(t, b, chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile))
	for _, duration := range []string{"3", "10s", "30"} { // until this machine has time to connect
		b.open(t, server.url+"?link=&duration="+duration)
		b.says(t, "again")
		if evaluate[bool](t, b, `!!document.querySelector("table")`) {
			break
		}
		b.says(t, "The server is not answering", "longer duration")
	}
	b.says(t, "Time is up", "Simulated link\tbad", "Snapshots received")
	if overflow := evaluate[int](t, b, `document.documentElement.scrollWidth - 390`); overflow > 0 {
		t.Errorf("the result runs %d px off the screen", overflow)
	}
}

func TestThePageSaysThatItNeedsWebGL(t *testing.T) {
	b := newTab(t, chromedp.Flag("disable-3d-apis", true))
	b.open(t, serveDemo(t).url)
	b.says(t, "The demo needs WebGL 2", "graphics acceleration")
}

func TestThePageNamesAFileThatDoesNotLoad(t *testing.T) {
	server, err := url.Parse(serveDemo(t).url)
	must(t, err)
	b := newTab(t)
	corrupt := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for _, c := range []struct {
		file   string
		serve  http.HandlerFunc
		notice string
	}{
		{"wasm_exec.js", http.NotFound, "wasm_exec.js could not be loaded"},
		{"demo.wasm", http.NotFound, "demo.wasm could not be loaded"},
		{"demo.wasm", corrupt, "demo.wasm could not be loaded"},
		{"demo.wasm", hang, "The server is not sending demo.wasm"},
	} {
		mux := http.NewServeMux()
		mux.Handle("/", httputil.NewSingleHostReverseProxy(server))
		mux.Handle("/"+c.file, c.serve)
		proxy := httptest.NewServer(mux)
		t.Cleanup(proxy.Close)
		t.Cleanup(proxy.CloseClientConnections)
		b.open(t, proxy.URL)
		b.says(t, c.notice, "Check that the server is running")
	}
}
