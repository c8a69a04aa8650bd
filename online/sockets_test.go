//go:build !js

package online_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// runUntil ticks in real time.
func (g *game) runUntil(what string, done func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); g.run(tick) {
		if time.Now().After(deadline) {
			g.t.Fatalf("still waiting for %s", what)
		}
	}
}

func TestPlayRefusalAndRestartOverRealSockets(t *testing.T) {
	config := online.ServerConfig{Accept: func(_ context.Context, token string) error {
		if token != "" {
			return errors.New("not on the list")
		}
		return nil
	}}
	for _, kind := range []transport.Kind{transport.KindWebSocket, transport.KindWebTransport} {
		t.Run(string(kind), func(t *testing.T) {
			listener, err := transport.Listen("127.0.0.1:0", transport.ListenConfig{})
			testkit.Must(t, err)
			address := listener.Addr().String()
			dial, err := transport.NewDialer(address, transport.DialConfig{Kind: kind})
			testkit.Must(t, err)

			g := newGameOn(t, listener, dial, config)
			p, stranger := g.joinDirect(), g.join(dial, online.ClientConfig{Token: "guess"})
			p.input = walk
			g.runUntil("play and a refusal", func() bool { return g.world[1].X > 10 && stranger.Status().State == online.Closed })
			testkit.Equal(t, "kind", p.Status().Kind, kind)
			wantError(t, stranger.Status().Err, online.ErrToken, "not on the list")

			testkit.Must(t, g.Close())
			listener, err = transport.Listen(address, transport.ListenConfig{})
			testkit.Must(t, err)
			g = newGameOn(t, listener, dial, config)
			g.players = []*player{p}
			g.runUntil("play on the new server", func() bool { return g.world[1].X > 10 })
			testkit.Equal(t, "connections", p.Status().Connections, 2)
		})
	}
}
