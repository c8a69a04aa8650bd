package online_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

func counted(dial transport.Dialer, dials *atomic.Int64) transport.Dialer {
	return func(ctx context.Context) (transport.Conn, error) {
		dials.Add(1)
		return dial(ctx)
	}
}

func TestTheHandshakeSurvivesLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		for seed := range uint64(30) {
			g.joinOver(netsim.Profile{Latency: 30 * ms, Loss: 0.5, Duplicate: 0.2}, seed)
		}
		g.run(4 * time.Second)
		for _, p := range g.players {
			testkit.Equal(t, "state", p.Status().State, online.Connected)
		}
		testkit.Equal(t, "joined", len(g.joined), 30)
	})
}

func TestAWrongTokenIsFinal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{Accept: func(_ context.Context, token string) error {
			if token != "sésame" {
				return errors.New("unknown player")
			}
			return nil
		}})
		var dials atomic.Int64
		wrong := g.join(counted(g.dial, &dials), online.ClientConfig{Token: "guess"})
		g.join(g.dial, online.ClientConfig{Token: "sésame"})
		g.run(20 * time.Second)

		wantError(t, wrong.Status().Err, online.ErrToken, "token refused: unknown player")
		testkit.Equal(t, "state", wrong.Status().State, online.Closed)
		testkit.Equal(t, "dials", dials.Load(), 1)
		testkit.Equal(t, "refused", g.Stats().Refused, 1)
		testkit.Equal(t, "joined", len(g.joined), 1)
		testkit.Equal(t, "token", g.joined[0].Token(), "sésame")
	})
}

func TestATokenCheckThatTimesOutIsRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var checks atomic.Int64
		g := newGame(t, online.ServerConfig{Accept: func(ctx context.Context, _ string) error {
			if checks.Add(1) == 1 {
				<-ctx.Done()
			}
			return ctx.Err()
		}})
		p := g.joinDirect()
		g.run(6 * time.Second)
		testkit.Equal(t, "state", p.Status().State, online.Connected)
		testkit.Equal(t, "joined", len(g.joined), 1)
	})
}

func TestAnotherWireVersionIsFinalAndNamesBoth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.join(tapped(g.dial, func(c *tap) {
			c.send = func([]byte) error { return c.Conn.Send(t.Context(), []byte{1, 3, 0xff}) }
		}), online.ClientConfig{})
		g.run(time.Second)
		wantError(t, p.Status().Err, online.ErrVersion, "the client speaks wire format 3, the server 1 and 2")
		testkit.Equal(t, "state", p.Status().State, online.Closed)
	})
}

func TestAnotherSchemaIsFinalAndSaysWhere(t *testing.T) {
	type swapped struct {
		Y, X float64
		Name string
	}
	fields := online.NewSchema("test/1")
	online.DeclareStream[swapped](fields, "ships", nil)
	short := online.NewSchema("test/1")
	online.DeclareStream[ship](short, "ships", nil)

	for want, other := range map[string]*online.Schema{
		`the server runs "test/1", the client "test/2"`:       online.NewSchema("test/2"),
		`channel 0 differs from the server's stream "ships"`:  fields,
		`channel 1 differs from the server's stream "crates"`: short,
	} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			c, err := online.Connect(other, g.dial, timeline(t), online.ClientConfig{})
			testkit.Must(t, err)
			g.run(time.Second)
			wantError(t, c.Status().Err, online.ErrVersion, want)
			testkit.Equal(t, "state", c.Status().State, online.Closed)
		})
	}
}

func timeline(t testkit.T) *netclient.Client {
	t.Helper()
	c, err := netclient.New(netclient.Config{})
	testkit.Must(t, err)
	return c
}

func TestAKickIsFinalAndItsReasonCannotDriveATerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		g.run(time.Second)
		g.joined[0].Kick("100%d <rude>\n\x1b[2J")
		g.run(tick)
		testkit.Equal(t, "left", len(g.left), 1)
		testkit.Must(t, notes.Send(g.left[0], note{}))
		wantError(t, g.left[0].Err(), online.ErrKicked, "rude")
		g.run(10 * time.Second)
		wantError(t, p.Status().Err, online.ErrKicked, "kicked: 100%d <rude>\ufffd\ufffd[2J")
		testkit.Equal(t, "joined", len(g.joined), 1)
	})
}

func TestAClientThatComesAndGoesBetweenTicksJoinsAndThenLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		synctest.Wait()
		p.Close()
		testkit.Equal(t, "state", p.Status().State, online.Closed)
		g.run(tick)
		testkit.Equal(t, "joined and left", [2]int{len(g.joined), len(g.left)}, [2]int{1, 0})
		g.run(tick)
		testkit.Equal(t, "joined and left", [2]int{len(g.joined), len(g.left)}, [2]int{1, 1})
		wantError(t, g.left[0].Err(), online.ErrClosed, "the client has left")
		testkit.Equal(t, "clients", g.Stats().Clients, 0)
	})
}

func TestAClientFindsAKilledServerAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old := newGame(t, online.ServerConfig{})
		old.circle(1)
		sim, err := transport.NewSimulator(netsim.Profile{}, 1)
		testkit.Must(t, err)
		var address atomic.Pointer[transport.Dialer]
		first := sim.WrapDialer(old.dial)
		address.Store(&first)
		var dials atomic.Int64
		p := old.join(counted(func(ctx context.Context) (transport.Conn, error) {
			if dial := address.Load(); dial != nil {
				return (*dial)(ctx)
			}
			return nil, errors.New("connection refused")
		}, &dials), online.ClientConfig{Timeout: 2 * time.Second})
		p.input = walk
		old.run(30 * time.Second)

		address.Store(nil)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1})) // it dies without a word
		old.run(2050 * ms)
		wantError(t, p.Status().Err, online.ErrTimeout, "no answer for 2s")
		_, ok := moves.Entity(p.Client)
		testkit.Equal(t, "has an entity", ok, false)
		old.run(30 * time.Second)
		wantError(t, p.Status().Err, nil, "connection refused")
		within(t, "dials in 30 s", dials.Load()-1, 9, 15)

		g := newGame(t, online.ServerConfig{}) // whose clock begins again
		g.players, g.world[2000] = old.players, ship{}
		address.Store(&g.dial)
		g.run(6 * time.Second)
		s := p.Status()
		testkit.Equal(t, "status", fmt.Sprint(s.State, s.Connections, s.Err), "connected 2 <nil>")
		testkit.Equal(t, "seen", fmt.Sprint(p.sees()), "[2000]")
		testkit.Equal(t, "stamps taken for wild", p.sys.Client().Stats().Wild, 0)
		predicted, _ := p.me.State()
		within(t, "distance walked", g.world[1].X, 100, 720)
		testkit.Near(t, "prediction", predicted.X, g.world[1].X, 6)
	})
}

func TestAHiddenTabStaysConnected(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, _ := g.joinOver(netsim.Profile{Latency: 20 * ms}, 1)
		p.input = walk
		g.run(time.Second)
		p.hidden = true
		g.run(time.Minute)
		p.hidden = false
		before := g.world[1].X
		g.run(500 * ms)

		testkit.Equal(t, "connections", p.Status().Connections, 1)
		testkit.Equal(t, "snapshots skipped", g.Stats().Skipped, 0)
		within(t, "age of the picture", g.now-p.stream.View().Time, 0, 200*ms)
		within(t, "distance walked since", g.world[1].X-before, 50, 60)
	})
}

func TestAServerThatDoesNotTickKeepsItsClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		time.Sleep(time.Minute)
		testkit.Equal(t, "status", fmt.Sprint(p.Status().State, p.Status().Connections), "connected 1")
	})
}

func TestShutdownDeliversTheLastEventsAndSaysWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{Latency: 20 * ms}, 1)
		_, dead := g.joinOver(netsim.Profile{}, 1)
		g.run(time.Second)
		silent, err := g.dial(t.Context()) // still in its handshake
		testkit.Must(t, err)
		defer silent.Close("")
		testkit.Must(t, dead.SetProfile(netsim.Profile{Loss: 1}))
		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1}))
		testkit.Must(t, notes.Broadcast(g.Server, note{Text: "goodbye"}))
		g.run(2 * tick)
		synctest.Wait()
		testkit.Must(t, sim.SetProfile(netsim.Profile{Latency: 20 * ms}))

		var lastErr error
		closed := make(chan time.Duration)
		go func() {
			start := time.Now()
			g.Close()
			closed <- time.Since(start)
		}()
		for lastErr == nil {
			time.Sleep(ms)
			lastErr = p.Status().Err
		}
		testkit.Equal(t, "time to close, with a client that never answers", <-closed, time.Second)
		wantError(t, lastErr, online.ErrClosed, "the server is shutting down")
		testkit.Equal(t, "state", p.Status().State, online.Connecting)
		wantError(t, ending(t, silent), nil, "the server is shutting down")
		_, err = g.dial(t.Context())
		wantError(t, err, net.ErrClosed, "")
		g.run(2 * tick)
		testkit.Equal(t, "left", len(g.left), 2)
		testkit.Equal(t, "events", len(p.notes), 1)
	})
}

func TestADrainingServerRefusesNewcomersAndPlaysOn(t *testing.T) {
	for _, listenerDrains := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			memory := transport.NewMemory()
			var listener transport.Listener = memory
			if !listenerDrains {
				listener = struct{ transport.Listener }{memory}
			}
			g := newGameOn(t, listener, memory.Dial, online.ServerConfig{})
			early := g.joinDirect()
			g.run(time.Second)
			g.Drain()
			late := g.joinDirect()
			g.run(2 * time.Second)
			wantError(t, late.Status().Err, online.ErrDraining, "server draining")
			testkit.Equal(t, "the newcomer's state", late.Status().State, online.Connecting)
			within(t, "the player's snapshots", early.Status().Snapshots, 88, 91)
			early.Close()
			g.run(tick)
			testkit.Equal(t, "clients", g.Stats().Clients, 0)
		})
	}
}

func TestTheGameLearnsAClientsAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := transport.NewMemory()
		var checked netip.Addr
		g := newGameOn(t, disguised{memory, transport.KindMemory}, memory.Dial, online.ServerConfig{Accept: func(ctx context.Context, _ string) error {
			checked = online.AddrOf(ctx)
			return nil
		}})
		g.joinDirect()
		g.run(100 * ms)
		testkit.Equal(t, "addresses", fmt.Sprint(checked, g.joined[0].Addr()), "192.0.2.7 192.0.2.7")
	})
}

func TestStatusSaysHowLongTheServerHasBeenSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{}, 1)
		g.run(time.Second)
		within(t, "silence in play", p.Status().Silence, 0, 2*tick)
		testkit.Must(t, sim.SetProfile(outage))
		g.run(20 * time.Second)
		testkit.Near(t, "silence, across reconnects", p.Status().Silence, 20*time.Second, 4*tick)
	})
}

// asVersion1 keeps a client from asking for version 2.
func asVersion1(dial transport.Dialer) transport.Dialer {
	return tapped(dial, func(c *tap) {
		c.send = func(message []byte) error {
			if message[0] == 1 && message[1] == 2 {
				return nil
			}
			return c.Conn.Send(context.Background(), message)
		}
	})
}

func TestAClientOfVersion1PlaysUntilItMustChangeRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		sim, err := transport.NewSimulator(preset(t, "lossy"), 1)
		testkit.Must(t, err)
		p := g.join(asVersion1(sim.WrapDialer(g.dial)), online.ClientConfig{})
		p.input = walk
		g.run(6 * time.Second)
		within(t, "distance walked", g.world[1].X, 660, 720)
		testkit.Equal(t, "corrections", p.sys.Client().Stats().Corrections, 0)
		g.joined[0].MoveTo(g.NewRoom())
		g.run(time.Second)
		wantError(t, p.Status().Err, online.ErrVersion, "speaks wire format 1, and changing room needs 2")
	})
}

func TestAClientOfVersion1IsToldWhatTheGameNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		c, err := v.network.Load().Dial(t.Context())
		testkit.Must(t, err)
		defer c.Close("")
		testkit.Must(t, c.Send(t.Context(), protocol.Hello{Version: protocol.Version1, Game: "league/1"}.Append(nil)))
		wantError(t, ending(t, c), nil, `version mismatch: the client speaks wire format 1, and commands \"chat\" needs 2`)
	})
}
