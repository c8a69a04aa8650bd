//go:build !js

package transport_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/sync/errgroup"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func TestLargeMessageCostsOnlyItsOwnConnection(t *testing.T) {
	for _, kind := range networkKinds {
		l := listen(t, transport.ListenConfig{})
		client, server := connect(t, l, dialer(t, l.Addr().String(), transport.DialConfig{Kind: kind}))
		_, send := visit(t, l, kind, "game.test", "https://game.test")
		offender, err := l.Accept(patience(t))
		testkit.Must(t, err)
		testkit.Must(t, send(make([]byte, transport.MaxMessage+1)))
		_, err = offender.Receive(patience(t))
		wantIs(t, err, transport.ErrTooLarge)
		wantDelivery(t, client, server, "unharmed")
	}
}

func TestFullServerRefusesUntilAPlaceIsFree(t *testing.T) {
	l := listen(t, transport.ListenConfig{MaxConns: 2})
	webTransport := dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebTransport})
	webSocket := dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebSocket})
	_, kicked := connect(t, l, webTransport)
	leaver, left := connect(t, l, webSocket)
	for range 80 { // more than the quota of sockets, which must come back
		wantReason(t, dial(t, webTransport), "server full")
		wantReason(t, dial(t, webSocket), "server full")
	}

	kicked.Close("")
	leaver.Close("")
	wantReason(t, left, "")
	for _, d := range []transport.Dialer{webTransport, webSocket} {
		client, server := connect(t, l, d)
		wantDelivery(t, client, server, "in")
	}
}

func TestDefaultsAdmitACrowdAtOnce(t *testing.T) {
	const crowd = 250
	for _, kind := range networkKinds {
		l := listen(t, transport.ListenConfig{})
		d, ctx := dialer(t, l.Addr().String(), transport.DialConfig{Kind: kind}), patience(t)
		var clients errgroup.Group
		for range crowd {
			clients.Go(func() error {
				c, err := d(ctx)
				if err == nil {
					t.Cleanup(func() { c.Close("") })
				}
				return err
			})
		}
		testkit.Must(t, clients.Wait())
		for range crowd {
			_, err := l.Accept(ctx)
			testkit.Must(t, err)
		}
	}
}

func dialTCP(t *testing.T, l *transport.NetListener) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", l.Addr().String())
	testkit.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func wantHangUp(t *testing.T, conn net.Conn) {
	t.Helper()
	testkit.Must(t, conn.SetDeadline(time.Now().Add(5*time.Second)))
	if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the server kept the socket open")
	}
}

func TestSlowTCPHandshakeIsCutOff(t *testing.T) {
	l := listen(t, transport.ListenConfig{HandshakeTimeout: time.Second})
	client, server := connect(t, l, dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebSocket}))
	var slow []net.Conn
	for _, start := range []string{"", "\x16\x03", "GET /netlerp/connect HTTP/1.1\r\n", "GET / HTTP/1.1\r\nHost: idle\r\n\r\n"} {
		conn := dialTCP(t, l)
		_, err := io.WriteString(conn, start)
		testkit.Must(t, err)
		slow = append(slow, conn)
	}
	for _, conn := range slow {
		wantHangUp(t, conn)
	}
	wantDelivery(t, client, server, "older than the timeout")
}

func TestIdleTCPSocketsAreLimited(t *testing.T) {
	l := listen(t, transport.ListenConfig{MaxConns: 1, HandshakeTimeout: time.Hour})
	for range 2*1 + 64 {
		dialTCP(t, l)
	}
	wantHangUp(t, dialTCP(t, l))
}

// dialQUIC opens a connection that asks for no session.
func dialQUIC(t *testing.T, v *virtualNet, l *transport.NetListener) (*quic.Conn, error) {
	t.Helper()
	socket, _ := v.socket()
	endpoint := &quic.Transport{Conn: socket}
	t.Cleanup(func() { endpoint.Close() })
	return endpoint.Dial(t.Context(), l.Addr(), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h3"}}, &quic.Config{KeepAlivePeriod: time.Second})
}

func TestSlowQUICHandshakeIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{HandshakeTimeout: 2 * time.Second})
		conn, err := dialQUIC(t, v, l)
		testkit.Must(t, err)
		start := time.Now()
		<-conn.Context().Done()
		wantMention(t, context.Cause(conn.Context()), "handshake timed out")
		testkit.Near(t, "time allowed", time.Since(start), 2*time.Second, 2*oneWay)
	})
}

func TestIdleQUICConnectionsAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{MaxConns: 1, HandshakeTimeout: time.Hour})
		for range 2*1 + 64 {
			_, err := dialQUIC(t, v, l)
			testkit.Must(t, err)
		}
		_, err := dialQUIC(t, v, l)
		wantMention(t, err, "CONNECTION_REFUSED")
	})
}

func TestReceiverThatFallsBehindKeepsTheNewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		for i := range 1000 {
			testkit.Must(t, server.Send(t.Context(), []byte{byte(i >> 8), byte(i)}))
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Second)
		msg, err := client.Receive(t.Context())
		testkit.Must(t, err)
		testkit.Equal(t, "oldest message kept", int(msg[0])<<8|int(msg[1]), 1000-256)
	})
}

func TestCloseIsPromptWithASilentWebSocketPeer(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	visit(t, l, transport.KindWebSocket, "game.test", "https://game.test") // and never read
	server, err := l.Accept(patience(t))
	testkit.Must(t, err)
	wantIs(t, fill(t, server), context.DeadlineExceeded)
	blocked := make(chan error, 2)
	go func() { blocked <- server.Send(t.Context(), nil) }()
	go func() { blocked <- ending(t.Context(), server) }()

	start := time.Now()
	server.Close("bye")
	wantIs(t, <-blocked, net.ErrClosed)
	wantIs(t, <-blocked, net.ErrClosed)
	l.Close()
	if took := time.Since(start); took > 4*time.Second {
		t.Fatalf("closing took %v, as if it waited for the WebSocket library's 5 s", took)
	}
}

func TestMemoryBacklogIsLimited(t *testing.T) {
	m := transport.NewMemory()
	first := dial(t, m.Dial)
	for range 1023 {
		dial(t, m.Dial)
	}
	wantReason(t, dial(t, m.Dial), "server full")
	m.Close()
	wantReason(t, first, "server shutting down")
}
