//go:build !js

package transport_test

import (
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

var networkKinds = []transport.Kind{transport.KindWebTransport, transport.KindWebSocket}

// A pair is a fresh connection.
type pair struct {
	kind           transport.Kind
	listener       transport.Listener
	dialer         transport.Dialer
	client, server transport.Conn
}

// everyConn is each kind, bare and behind a Simulator.
var everyConn = []string{
	"webtransport", "websocket", "memory",
	"webtransport/simulated", "websocket/simulated", "memory/simulated",
}

func newPair(t *testing.T, name string) pair {
	t.Helper()
	kind, simulated := strings.CutSuffix(name, "/simulated")
	memory := transport.NewMemory()
	p := pair{kind: transport.Kind(kind), listener: memory, dialer: memory.Dial}
	if p.kind != transport.KindMemory {
		l := listen(t, transport.ListenConfig{})
		p.listener, p.dialer = l, dialer(t, l.Addr().String(), transport.DialConfig{Kind: p.kind})
	}
	if simulated {
		p.dialer = simulator(t, netsim.Profile{Latency: time.Millisecond}, 1).WrapDialer(p.dialer)
	}
	p.client, p.server = connect(t, p.listener, p.dialer)
	return p
}

func TestMessagesTravelBothWays(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			testkit.Equal(t, "client's kind", p.client.Kind(), p.kind)
			testkit.Equal(t, "server's kind", p.server.Kind(), p.kind)
			for _, text := range []string{strings.Repeat("x", transport.MaxMessage), "", "\x00\xff"} {
				wantDelivery(t, p.client, p.server, text)
				wantDelivery(t, p.server, p.client, text)
			}
		})
	}
}

func TestSendRefusesALargeMessageAndCarriesOn(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			wantIs(t, p.client.Send(t.Context(), make([]byte, transport.MaxMessage+1)), transport.ErrTooLarge)
			wantDelivery(t, p.client, p.server, "next")
		})
	}
}

func TestEndedContextLeavesTheConnOpen(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			_, err := p.client.Receive(ctx)
			wantIs(t, err, context.DeadlineExceeded)
			_, err = p.listener.Accept(ctx)
			wantIs(t, err, context.DeadlineExceeded)
			wantDelivery(t, p.server, p.client, "next")
		})
	}
}

func TestPeerLearnsTheFirstReason(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			for given, want := range map[string]string{
				"":                       "",
				"wrong token":            "wrong token",
				"bad \xff byte":          "bad \uFFFD byte",
				strings.Repeat("x", 123): strings.Repeat("x", 123),
				strings.Repeat("é", 100): strings.Repeat("é", 61),
			} {
				client, server := connect(t, p.listener, p.dialer)
				server.Close(given)
				server.Close("second thoughts")
				wantReason(t, client, want)

				client, server = connect(t, p.listener, p.dialer)
				client.Close(given)
				wantReason(t, server, want)
				wantMention(t, server.Send(t.Context(), nil), "closed by the peer")
			}
		})
	}
}

func TestReasonReachesAPeerThatIsBusySending(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			for range 200 {
				testkit.Must(t, p.client.Send(patience(t), make([]byte, transport.MaxMessage)))
			}
			p.server.Close("too fast")
			for range 200 {
				_ = p.client.Send(patience(t), make([]byte, transport.MaxMessage)) // fails once the reason is in
			}
			wantReason(t, p.client, "too fast")
		})
	}
}

func TestCloseUnblocksReceive(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			time.AfterFunc(5*time.Millisecond, func() { p.client.Close("") })
			wantIs(t, ending(patience(t), p.client), net.ErrClosed)
			p.client.Close("")
			wantIs(t, p.client.Send(t.Context(), nil), net.ErrClosed)
		})
	}
}

func TestClosingAListenerClosesItsConnections(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, name)
			wantDelivery(t, p.client, p.server, "hello")
			testkit.Must(t, p.listener.Close())
			testkit.Must(t, p.listener.Close())

			wantReason(t, p.client, "server shutting down")
			wantIs(t, ending(patience(t), p.server), net.ErrClosed)
			_, err := p.listener.Accept(patience(t))
			wantIs(t, err, net.ErrClosed)
			_, err = p.dialer(patience(t))
			wantMention(t, err, "transport: dial")
		})
	}
}
