//go:build interop && linux

package interop_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/interop/internal/task"
	"github.com/netlerp/netlerp/transport"
)

func TestManualsCaddyfile(t *testing.T) {
	d := deploy(t, true)
	startCaddy(t, d, snippet(t, "Caddy", "caddyfile"))
	checkProxy(t, d)
}

func TestManualsNginxServer(t *testing.T) {
	d := deploy(t, true)
	startNginx(t, d, snippet(t, "nginx", "nginx"))
	checkProxy(t, d)
}

func checkProxy(t *testing.T, d deployment) {
	t.Helper()
	t.Run("a native client gets both kinds", func(t *testing.T) {
		for _, kind := range kinds {
			_, addr, err := d.greeting(t, kind)
			testkit.Must(t, err)
			testkit.Equal(t, "address", addr, "127.0.0.1")
		}
	})
	t.Run("Firefox gets the page and both kinds", func(t *testing.T) {
		buildPage(t, d.dir)
		page := openInFirefox(t, d.url()+"/", d.firefoxException())
		for _, kind := range kinds {
			got := page.do(t, task.Task{Action: task.Greet, Server: d.url(), Kind: kind})
			testkit.Equal(t, "result", got, task.Result{Kind: kind, Message: "127.0.0.1"})
		}
	})
	t.Run("each client has its own address and limit", func(t *testing.T) {
		for _, ip := range []string{"127.0.0.2", "127.0.0.3"} {
			for range 16 {
				addr, err := d.greetingFrom(t, ip)
				testkit.Must(t, err)
				testkit.Equal(t, "address", addr, ip)
			}
			_, err := d.greetingFrom(t, ip)
			testkit.Error(t, err, "too many connections from this address")
		}
	})
	t.Run("the health route is reached", func(t *testing.T) {
		resp, err := d.clientFrom("127.0.0.1").Get(d.url() + "/netlerp/health")
		testkit.Must(t, err)
		defer resp.Body.Close()
		testkit.Equal(t, "status", resp.StatusCode, http.StatusOK)
	})
	t.Run("a stopped game is not answering", func(t *testing.T) {
		d.stopGame()
		_, _, err := d.greeting(t, "")
		testkit.Error(t, err, "the server is not answering: HTTP status 502")
	})
}

func TestCaddysOwnHTTP3LeavesWebSocket(t *testing.T) {
	d := deploy(t, false)
	startCaddy(t, d, edit(t, snippet(t, "Caddy", "caddyfile"), "protocols h1 h2", ""))

	_, _, err := d.greeting(t, transport.KindWebTransport)
	if !errors.Is(err, transport.ErrCertificate) {
		t.Fatalf("error = %v, want Caddy to answer on UDP with its own certificate", err)
	}
	kind, _, err := d.greeting(t, "")
	testkit.Must(t, err)
	testkit.Equal(t, "kind", kind, transport.KindWebSocket)
}

func TestManualsWarningsAboutNginxAreTrue(t *testing.T) {
	server := snippet(t, "nginx", "nginx")
	for name, c := range map[string]struct {
		right, wrong string
		status       int
	}{
		"no upgrade": {"proxy_http_version 1.1", "proxy_http_version 1.0", http.StatusUpgradeRequired},
		"no port":    {"$http_host", "$host", http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			d := deploy(t, false)
			startNginx(t, d, edit(t, server, c.right, c.wrong))
			ownPage := http.Header{"Origin": {"https://localhost:" + d.publicPort}}
			_, _, err := websocket.Dial(patience(t), d.url()+"/netlerp/connect", //nolint:bodyclose // Dial closes it
				&websocket.DialOptions{HTTPClient: d.clientFrom("127.0.0.1"), HTTPHeader: ownPage})
			testkit.Error(t, err, fmt.Sprint("got ", c.status))
		})
	}
}
