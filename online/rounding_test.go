package online_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

func TestPredictionIsExactWithRoundedStatesAndInputs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		driver, k := v.join("driver", preset(t, "lossy"), 1), track{}
		serve := func() { v.race(map[*online.Room]track{v.Lobby(): k}) }
		v.run(time.Second, serve)
		watcher := v.join("watcher", rtt100, 2)
		driver.input = func() pedal { return pedal{DX: 1 + math.Sin(v.now.Seconds())} }
		v.run(5*time.Second, serve)
		driver.input = nil
		v.run(2*time.Second, serve)

		predicted, _ := driver.me.State()
		seen, _ := watcher.karts.Get(1)
		testkit.Equal(t, "corrections, by ==", driver.sys.Client().Stats().Corrections, 0)
		testkit.Equal(t, "the prediction", predicted, k[1])
		within(t, "distance driven", k[1].X, 50, 200)
		testkit.Equal(t, "what the others see", seen.Y, math.Round(10*k[1].Y)/10)
		testkit.Equal(t, "that is the true place", seen.Y == k[1].Y, false)
	})
}

func kartPosition(k *kart) (x, y *float64) { return &k.X, &k.Y }

// The client draws its own kart too, which it gets unrounded, and which changes half way.
func TestTheRewindIsExactWithRoundedStates(t *testing.T) {
	for _, curves := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			past, err := netserver.NewCompensator(blendKart, func(kart) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
			testkit.Must(t, err)
			f, k := v.join("", preset(t, "lossy"), 1), track{}
			if curves {
				netclient.SetPosition(f.stream, kartPosition)
				netserver.SetPosition(past, kartPosition)
			}
			drawn := map[netclient.View]string{}
			v.run(8*time.Second, func() {
				if _, ok := pedals.Entity(f.Client); ok {
					drawn[f.stream.View()] = fmt.Sprint(maps.Collect(f.karts.All()))
					testkit.Must(t, pedals.Send(f.Client, pedal{}, f.stream.View()))
				}
				for p := range v.Peers() {
					pedals.Assign(p, netclient.ID(v.now/(4*time.Second)))
					for in := range pedals.Due(p) {
						if r := past.Rewind(in.View, karts.Sent(p)); r.Verdict == netserver.Exact {
							rewound := track{}
							for e := range r.All() {
								rewound[e.ID] = e.State
							}
							testkit.Equal(t, "rewound", fmt.Sprint(rewound), drawn[in.View])
						}
					}
				}
				for id := range netclient.ID(4) {
					y, x := math.Sincos(3*v.now.Seconds() + float64(id))
					k[id] = kart{X: 200 * x, Y: 200 * y}
				}
				if v.ticks%2 == 0 {
					testkit.Must(t, past.Record(netclient.Snapshot[kart]{Time: v.now, Entities: k.entities()}))
					testkit.Must(t, v.Publish(karts.Update(k.entities(), nil)))
				}
			})
			within(t, "exact rewinds", past.Stats().Exact, 440, 480)
		})
	}
}

func TestAGameWithNoRewindHasNoLogUntilItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{NoRewind: true})
		past, err := netserver.NewCompensator(blendKart, func(kart) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
		testkit.Must(t, err)
		f := v.join("", rtt100, 1)
		for _, want := range []netserver.Verdict{netserver.BadPair, netserver.Exact} {
			v.run(time.Second, func() {
				testkit.Must(t, past.Record(netclient.Snapshot[kart]{Time: v.now, Entities: oneKart(1, 0)}))
				testkit.Must(t, v.Publish(karts.Update(oneKart(1, 0), nil)))
			})
			testkit.Equal(t, "verdict", past.Rewind(f.stream.View(), karts.Sent(v.peers[""])).Verdict, want)
		}
	})
}

// asReleasedServer answers a hello of version 2 as the first release does: it refuses one that
// opens a connection, and ignores any later.
func asReleasedServer(dial transport.Dialer) transport.Dialer {
	return tapped(dial, func(c *tap) {
		var opened bool
		var refused atomic.Bool
		c.send = func(message []byte) error {
			if message[0] != 1 || message[1] != 2 {
				opened = true
				return c.Conn.Send(context.Background(), message)
			}
			if !opened {
				refused.Store(true)
				return c.Close("")
			}
			return nil
		}
		c.receive = func() ([]byte, error) {
			message, err := c.Conn.Receive(context.Background())
			if refused.Load() {
				err = &transport.ClosedError{Reason: "version mismatch: the client speaks wire format 2, the server 1"}
			}
			return message, err
		}
	})
}

type (
	roundedSpot struct {
		X float64 `wire:"round=1"`
	}
	plainSpot struct{ X float64 }
	spot      interface{ roundedSpot | plainSpot }
)

type oneTypeGame[T any] struct {
	schema *online.Schema
	stream *online.Stream[T]
	events *online.Events[T]
	input  *online.Input[T]
}

func newOneTypeGame[T any]() (g oneTypeGame[T]) {
	g.schema = online.NewSchema("spots")
	g.stream, g.events = online.DeclareStream[T](g.schema, "s", nil), online.DeclareEvents[T](g.schema, "e", nil)
	g.input = online.DeclareInput[T](g.stream, "i", nil)
	return g
}

// playSpots sends 1.25 as a state, an event and an input, and returns what each came to, and the rewound state.
func playSpots[Server, Client spot](t *testing.T, wrap func(transport.Dialer) transport.Dialer) (got [4]float64) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, c, network, clock := newOneTypeGame[Server](), newOneTypeGame[Client](), transport.NewMemory(), timeline(t)
		server, err := online.Serve(s.schema, network, online.ServerConfig{})
		testkit.Must(t, err)
		defer server.Close()
		past, err := netserver.NewCompensator(nil, func(Server) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
		testkit.Must(t, err)
		seen := netclient.NewStream[Client](clock, nil)
		heard := netclient.NewEvents(clock, func(e netclient.Event[Client]) { got[1] = plainSpot(e.Value).X })
		client, err := online.Connect(c.schema, wrap(network.Dial), clock, online.ClientConfig{}, c.stream.Feed(seen), c.events.Feed(heard))
		testkit.Must(t, err)
		defer client.Close()

		world := []netclient.Entity[Server]{{ID: 1, State: Server(plainSpot{1.25})}}
		for n := range 30 {
			time.Sleep(tick)
			now := time.Duration(n) * tick
			server.Tick(now)
			for p := range server.Peers() {
				s.input.Assign(p, 2)
				for in := range s.input.Due(p) {
					e, _ := past.Rewind(in.View, s.stream.Sent(p)).At(1)
					got[2], got[3] = plainSpot(in.Value).X, plainSpot(e.State).X
				}
			}
			testkit.Must(t, past.Record(netclient.Snapshot[Server]{Time: now, Entities: world}))
			testkit.Must(t, s.events.Broadcast(server, Server(plainSpot{1.25})))
			testkit.Must(t, server.Publish(s.stream.Update(world, nil)))
			clock.Advance()
			if _, ok := c.input.Entity(client); ok {
				testkit.Must(t, c.input.Send(client, Client(plainSpot{1.25}), seen.View()))
			}
		}
		e, _, _ := seen.Latest(1)
		got[0] = plainSpot(e.State).X
	})
	return got
}

func TestRoundTagsAreIgnoredForAPeerThatHasNone(t *testing.T) {
	direct := func(dial transport.Dialer) transport.Dialer { return dial }
	exact := [4]float64{1.25, 1.25, 1.25, 1.25}
	testkit.Equal(t, "with tags at both ends", playSpots[roundedSpot, roundedSpot](t, direct), [4]float64{1, 1, 1, 1})
	testkit.Equal(t, "a released client", playSpots[roundedSpot, plainSpot](t, asVersion1), exact)
	testkit.Equal(t, "a client without the tags", playSpots[roundedSpot, plainSpot](t, direct), exact)
	testkit.Equal(t, "a released server", playSpots[plainSpot, roundedSpot](t, asReleasedServer), exact)
}
