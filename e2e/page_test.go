package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestThePageSaysWhatIsWrongWithItsQuery(t *testing.T) {
	server, b := serveDemo(t), newTab(t)
	for query, want := range map[string][]string{
		"link=%3Cb%3Edialup": {`no link "<b>dialup"`, "perfect, lan, wifi"},
		"transport=pigeon":   {`no transport "pigeon"`, "websocket, webtransport"},
		"duration=soon":      {`no duration "soon"`, "such as 30s"},
		"duration=100000":    {`"100000" is too long`, "counts seconds"},
		"duration=9999999h":  {`"9999999h" is too long`},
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
		b.says(t, "longer duration")
	}
	b.says(t, "Time is up", "Simulated link\tbad", "Snapshots received")
	run(t, b, chromedp.EmulateViewport(390, 700, chromedp.EmulateMobile))
	run(t, b, chromedp.Evaluate[bool](tenFrames, chromedp.EvalAwaitPromise))
	if printed := b.printed.String(); strings.Contains(printed, "exit") {
		t.Errorf("after the end, the console has:\n%s", printed)
	}
	if overflow := evaluate[int](t, b, `document.documentElement.scrollWidth - 390`); overflow > 0 {
		t.Errorf("the result runs %d px off the screen", overflow)
	}
}

func TestARunTooShortToJoinDoesNotBlameTheServer(t *testing.T) {
	b := newTab(t)
	b.open(t, serveDemo(t).url+"?duration=1ms")
	b.says(t, "Time was up before the game could join", "longer duration")
}

func TestARunThatOutlastsItsServerGivesNoFiguresForTheLink(t *testing.T) {
	server, b := serveDemo(t), newTab(t)
	// The game's clock is the page's, which the test can put forward to end the run.
	b.beforeEachPage(t, `var skipped = 0; { const now = performance.now.bind(performance); performance.now = () => now() + skipped }`)
	b.join(t, server, "link=lan&duration=100000s")
	must(t, server.cmd.Process.Kill())
	b.until(t, "the notice", func(f figures) bool { return f["notice"] == "The server is not answering" })
	evaluate[int](t, b, `skipped = 1e8`)
	b.says(t, "Time is up", "The server stopped answering", "Snapshots received")
	if text := evaluate[string](t, b, `document.body.innerText`); strings.Contains(text, "Round trip") || strings.Contains(text, "guessed") {
		t.Errorf("the page says %q", text)
	}
}

func TestThePageOffersToPlayWithoutWebTransport(t *testing.T) {
	server, b := serveDemo(t), newTab(t)
	for _, obstacle := range []string{
		`delete globalThis.WebTransport`,
		`globalThis.WebTransport = function () { throw new Error("blocked") }`,
	} {
		b.beforeEachPage(t, obstacle)
		b.open(t, server.url+"?transport=webtransport&link=lan")
		b.says(t, "Play without WebTransport")
		if href := evaluate[string](t, b, `document.querySelector("a:not([hidden])").search`); href != "?link=lan" {
			t.Errorf("after %s, the link is to %q", obstacle, href)
		}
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
