//go:build interop && linux

package interop_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/interop/internal/task"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// A browserCase has a page, and a server on another origin that admits it.
type browserCase struct {
	page     page
	kind     transport.Kind
	listener *transport.NetListener
}

func (c browserCase) task(action task.Action) task.Task {
	return task.Task{Action: action, Server: c.listener.Addr().String(), Kind: c.kind}
}

func TestFirefox(t *testing.T) {
	site := listen(t, transport.ListenConfig{Handler: http.FileServer(http.Dir(buildPage(t, t.TempDir())))})
	page := openInFirefox(t, "http://"+site.Addr().String()+"/", "")
	for _, c := range []struct {
		name string
		run  func(*testing.T, browserCase)
	}{
		{"carries the largest message and learns the reason for closing", carriesMessages},
		{"does not lose a large first message", keepsFirstMessage},
		{"learns why it is turned away", learnsRefusal},
		{"stops when kicked", stopsWhenKicked},
		{"stops when its token is refused", stopsWhenTokenRefused},
		{"blames a silent server and nothing else", blamesSilence},
		{"learns that its origin is refused", learnsOriginRefused},
	} {
		for _, kind := range kinds {
			passed := t.Run(c.name+"/"+string(kind), func(t *testing.T) {
				c.run(t, browserCase{page, kind, listen(t, transport.ListenConfig{Origins: localPages})})
			})
			if !passed {
				return // its task may still be running in the page
			}
		}
	}

	t.Run("says so when it leaves the page", func(t *testing.T) {
		var conns []transport.Conn
		for _, kind := range kinds {
			conns = append(conns, browserCase{page, kind, site}.connect(t))
		}
		page.begin(t, task.Task{Action: task.Leave})
		for _, conn := range conns {
			var err error
			for ctx := patience(t); err == nil; {
				_, err = conn.Receive(ctx)
			}
			testkit.Error(t, err, "closed by the peer")
		}
	})
}

// connect starts an Echo task, and returns once the largest message has been
// there and back.
func (c browserCase) connect(t *testing.T) transport.Conn {
	t.Helper()
	c.page.begin(t, c.task(task.Echo))
	conn, want := accept(t, c.listener), strings.Repeat("x", transport.MaxMessage)
	for ctx := patience(t); ; { // a datagram may be lost
		testkit.Must(t, conn.Send(ctx, []byte(want)))
		briefly, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
		got, err := conn.Receive(briefly)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			testkit.Must(t, err)
			testkit.Equal(t, "echo", string(got), want)
			return conn
		}
	}
}

func carriesMessages(t *testing.T, c browserCase) {
	t.Helper()
	c.connect(t).Close("match over")
	testkit.Equal(t, "result", c.page.result(t), task.Result{Kind: c.kind, Err: `closed by the peer: "match over"`})
}

func keepsFirstMessage(t *testing.T, c browserCase) {
	t.Helper()
	for range 5 {
		c.page.begin(t, c.task(task.SendFirst))
		conn := accept(t, c.listener)
		msg, err := conn.Receive(patience(t))
		testkit.Must(t, err)
		testkit.Equal(t, "size", len(msg), transport.MaxMessage)
		conn.Close("")
		c.page.result(t)
	}
}

func learnsRefusal(t *testing.T, c browserCase) {
	t.Helper()
	c.listener.Drain() // the session closes as soon as it opens
	for range 5 {
		testkit.Equal(t, "error", c.page.do(t, c.task(task.Echo)).Err, `closed by the peer: "server draining"`)
	}
}

func (c browserCase) serve(t *testing.T, config online.ServerConfig) *online.Server {
	t.Helper()
	server, err := online.Serve(task.Schema, c.listener, config)
	testkit.Must(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func stopsWhenKicked(t *testing.T, c browserCase) {
	t.Helper()
	server, job := c.serve(t, online.ServerConfig{}), c.task(task.Join)
	job.Token = strings.Repeat("t", 800) // the longest, for the largest first message
	c.page.begin(t, job)
	var joined []*online.Peer
	for ctx, start := patience(t), time.Now(); joined == nil; time.Sleep(20 * time.Millisecond) {
		testkit.Must(t, ctx.Err())
		joined, _ = server.Tick(time.Since(start))
	}
	joined[0].Kick("cheating")
	testkit.Equal(t, "error", c.page.result(t).Err, "kicked: cheating")
}

func stopsWhenTokenRefused(t *testing.T, c browserCase) {
	t.Helper()
	c.serve(t, online.ServerConfig{Accept: func(context.Context, string) error { return errors.New("expired") }})
	testkit.Equal(t, "error", c.page.do(t, c.task(task.Join)).Err, "token refused: expired")
}

func blamesSilence(t *testing.T, c browserCase) {
	t.Helper()
	c.listener.Close()
	hung, err := net.Listen("tcp", "127.0.0.1:"+freePort(t))
	testkit.Must(t, err)
	defer hung.Close()
	for _, server := range []net.Addr{c.listener.Addr(), hung.Addr()} {
		result := c.page.do(t, task.Task{Server: server.String(), Kind: c.kind, Timeout: time.Second})
		if !result.NoAnswer || strings.Contains(result.Err, "certificate") || strings.Contains(result.Err, "origin") {
			t.Errorf("result = %+v, want only that the server is not answering", result)
		}
	}
}

func learnsOriginRefused(t *testing.T, c browserCase) {
	t.Helper()
	c.listener = listen(t, transport.ListenConfig{})
	result := c.page.do(t, c.task(task.Echo))
	if result.NoAnswer || !strings.Contains(result.Err, "is not among the server's Origins") {
		t.Errorf("result = %+v, want the server's refusal", result)
	}
}
