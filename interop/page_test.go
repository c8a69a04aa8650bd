//go:build interop && linux

package interop_test

import (
	"encoding/json"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/interop/internal/task"
	"github.com/netlerp/netlerp/transport"
)

var kinds = []transport.Kind{transport.KindWebTransport, transport.KindWebSocket}

// localPages are the origins of the tests' pages.
var localPages = []string{"http://127.0.0.1:*", "https://localhost:*"}

func listen(t *testing.T, config transport.ListenConfig) *transport.NetListener {
	t.Helper()
	l, err := transport.Listen("127.0.0.1:"+freePort(t), config)
	testkit.Must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func accept(t *testing.T, l transport.Listener) transport.Conn {
	t.Helper()
	conn, err := l.Accept(patience(t))
	testkit.Must(t, err)
	return conn
}

// A page is ./internal/browser, running in Firefox.
type page struct{ conn transport.Conn }

// openInFirefox starts a headless Firefox with a new profile, which has these
// certificate exceptions.
func openInFirefox(t *testing.T, url, exceptions string) page {
	t.Helper()
	profile, control := t.TempDir(), listen(t, transport.ListenConfig{Origins: localPages})
	writeFile(t, profile, "user.js", edit(t, readFile(t, "testdata/user.js"), "PROXY_PORT", refusingProxy(t)))
	writeFile(t, profile, "cert_override.txt", exceptions)
	start(t, profile, installed(t, "firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile, url+"#"+control.Addr().String())
	return page{accept(t, control)}
}

// begin gives the page a task, and does not wait for it.
func (p page) begin(t *testing.T, job task.Task) {
	t.Helper()
	msg, err := json.Marshal(job)
	testkit.Must(t, err)
	testkit.Must(t, p.conn.Send(patience(t), msg))
}

// result waits for a task to end.
func (p page) result(t *testing.T) (result task.Result) {
	t.Helper()
	msg, err := p.conn.Receive(patience(t))
	if err != nil {
		t.Fatalf("the page's task did not end: %v", err)
	}
	testkit.Must(t, json.Unmarshal(msg, &result))
	return result
}

func (p page) do(t *testing.T, job task.Task) task.Result {
	t.Helper()
	p.begin(t, job)
	return p.result(t)
}
