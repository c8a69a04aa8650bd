package online_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// noise is an input that no delta can shorten: 100 letters, of which all change.
func noise(n int) move { return move{DX: 1, Say: strings.Repeat(string(rune('a'+n%26)), 100)} }

func TestInputsAreRepeatedAsOftenAsTheLossCallsFor(t *testing.T) {
	for _, c := range []struct{ loss, least, most float64 }{{0, 1, 1.3}, {0.005, 1.5, 2.4}, {0.08, 3, 4.5}} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			p, _ := g.joinOver(netsim.Profile{Latency: 100 * ms, Loss: c.loss}, 1)
			p.input = func() move { return noise(g.ticks) }
			g.run(10 * time.Second)
			sent, late, last := p.Status().BytesSent, 0, g.ticks
			g.onInput = func(*online.Peer, netclient.Input[move]) {
				if g.ticks-last > 4 {
					late++
				}
				last = g.ticks
			}
			g.run(10 * time.Second)
			const size = 112
			within(t, "copies of an input", float64(p.Status().BytesSent-sent)/600/size, c.least, c.most)
			within(t, "waits for a lost input", late, 0, 1)
		})
	}
}

func TestAShortOutageLosesNoInputHoweverLarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, link := newGame(t, online.ServerConfig{}), netsim.Profile{Latency: 100 * ms}
		p, sim := g.joinOver(link, 1)
		g.run(time.Second)
		for n := range 200 {
			switch n {
			case 60:
				testkit.Must(t, sim.SetProfile(outage))
			case 90:
				testkit.Must(t, sim.SetProfile(link))
			}
			m := move{DX: 1, Say: strings.Repeat(string(rune('a'+n%26)), 191)}
			testkit.Must(t, moves.Send(p.Client, m, netclient.View{}))
			g.run(tick)
		}
		g.run(time.Second)
		testkit.Equal(t, "inputs applied", g.world[1].X, 200)
	})
}

func TestInputsGivenUpWhileOnlyTheUplinkIsDownLeaveNoLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := newGame(t, online.ServerConfig{}), time.Now()
		p := g.join(tapped(g.dial, func(c *tap) {
			c.send = func(message []byte) error {
				if since := time.Since(start); since > 2*time.Second && since < 7*time.Second {
					return nil
				}
				return c.Conn.Send(t.Context(), message)
			}
		}), online.ClientConfig{})
		p.input = func() move { return noise(g.ticks) }
		g.run(8 * time.Second)
		within(t, "inputs pending", len(p.me.Pending()), 1, 14)
		g.run(5 * time.Second)
		within(t, "inputs pending once the cushion has gone", len(p.me.Pending()), 1, 4)
	})
}

func wantLost(t *testing.T, p *player, least, most int, want error) {
	t.Helper()
	count, reason := moves.Lost(p.Client)
	within(t, "inputs lost", count, least, most)
	testkit.Equal(t, "the reason", reason, want)
}

func TestSendCountsItsInputsAsLostUntilTheClientHasLearntOfItsEntity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		wantLost(t, p, 0, 0, nil)
		testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
		g.every = 0
		g.run(time.Second)
		testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
		g.every = 1
		g.run(100 * ms)
		g.every = 0
		testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
		g.run(100 * ms)
		testkit.Equal(t, "x, while nothing is published", g.world[1].X, 2)
		wantLost(t, p, 2, 2, online.ErrNoEntity)
	})
}

func TestNoMishapMakesSendFailAndEachLostInputIsCounted(t *testing.T) {
	for name, mishap := range map[string]func(*game, *transport.Simulator){
		"an outage": func(g *game, link *transport.Simulator) {
			testkit.Must(g.t, link.SetProfile(outage))
			g.run(3 * time.Second)
		},
		"a reconnect": func(g *game, link *transport.Simulator) {
			testkit.Must(g.t, link.SetProfile(outage))
			g.run(11 * time.Second)
		},
		"a change of room": func(g *game, _ *transport.Simulator) {
			g.joined[0].MoveTo(g.NewRoom())
			g.joined[0].MoveTo(g.Lobby())
			moves.Assign(g.joined[0], 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newGame(t, online.ServerConfig{})
				p, link := g.joinOver(rtt100, 1)
				unapplied := 0
				g.onInput = func(*online.Peer, netclient.Input[move]) { unapplied-- }
				g.onTick = func() {
					if _, ok := moves.Entity(p.Client); ok {
						testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
						unapplied++
					}
				}
				g.run(time.Second)
				mishap(g, link)
				testkit.Must(t, link.SetProfile(rtt100))
				g.run(2 * time.Second)
				g.onTick = nil
				g.run(time.Second)
				// Those of the last round trip may have been applied, with no word of it reaching the client.
				wantLost(t, p, max(unapplied, 1), unapplied+12, online.ErrBacklog)
			})
		})
	}
}

func TestAPredictorGetsItsOwnAckWhenTwoInputsSteerOneEntity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, _ := g.joinOver(rtt100, 1)
		g.run(time.Second)
		moves2.Assign(g.joined[0], 1) // declared after moves, which is never sent
		g.run(time.Second)
		g.onTick = func() {
			for in := range moves2.Due(g.joined[0]) {
				g.world[1] = step(g.world[1], in.Value)
			}
			p.me.Control(1)
			p.me.Step(walk())
			testkit.Must(t, moves2.SendPending(p.Client, p.me.Pending()))
		}
		g.run(2 * time.Second)
		within(t, "distance walked", g.world[1].X, 220, 240)
		testkit.Equal(t, "corrections", p.sys.Client().Stats().Corrections, 0)
	})
}

func TestAPredictorsFirstInputsArriveAfterALobbyThatUsedSend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, _ := g.joinOver(rtt100, 1)
		g.run(time.Second)
		g.onTick = func() { testkit.Must(t, moves.Send(p.Client, move{DX: -1}, netclient.View{})) }
		g.run(time.Second)
		var applied []int
		n := -1
		g.onTick, p.input = nil, func() move { n++; return move{DX: float64(n)} }
		g.onInput = func(_ *online.Peer, in netclient.Input[move]) { applied = append(applied, int(in.Value.DX)) }
		g.run(time.Second)
		wantCounting(t, "inputs", slices.DeleteFunc(applied, func(n int) bool { return n < 0 })[:30], 30)
	})
}

func TestChangingRoomEarnsNoExtraInputs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, applied := g.joinDirect(), 0
		g.run(100 * ms)
		g.onInput = func(*online.Peer, netclient.Input[move]) { applied++ }
		g.onTick = func() {
			if peer := g.joined[0]; g.ticks%10 == 0 {
				peer.MoveTo(g.NewRoom())
				peer.MoveTo(g.Lobby())
				moves.Assign(peer, 1)
			}
			for range 5 {
				testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
			}
		}
		g.run(600 * tick)
		within(t, "inputs in 600 ticks", applied, 400, 606)
	})
}

func TestOneInputCanHaveStandIns(t *testing.T) {
	schema := online.NewSchema("stand-ins")
	stream := online.DeclareStream[ship](schema, "ships", nil)
	strict := online.DeclareInput[move](stream, "strict", nil).WithConfig(netserver.InputConfig{StandIn: true})
	patient := online.DeclareInput[move](stream, "patient", nil)
	synctest.Test(t, func(t *testing.T) {
		network, clock := transport.NewMemory(), timeline(t)
		server, err := online.Serve(schema, network, online.ServerConfig{})
		testkit.Must(t, err)
		defer server.Close()
		seen := netclient.NewStream[ship](clock, nil)
		client, err := online.Connect(schema, network.Dial, clock, online.ClientConfig{}, stream.Feed(seen))
		testkit.Must(t, err)
		defer client.Close()

		var due [2]int
		for n := range 60 {
			time.Sleep(tick)
			if n >= 10 && n < 20 {
				testkit.Must(t, strict.Send(client, move{}, netclient.View{}))
			}
			server.Tick(time.Duration(n) * tick)
			for p := range server.Peers() {
				for i, input := range []*online.Input[move]{strict, patient} {
					input.Assign(p, netclient.ID(i))
					due[i] += len(slices.Collect(input.Due(p)))
				}
			}
			testkit.Must(t, server.Publish(stream.Update([]netclient.Entity[ship]{{}}, nil)))
		}
		e, _, _ := seen.Latest(0)
		testkit.Equal(t, "inputs due", fmt.Sprint(due), "[60 0]")
		within(t, "the newest received", int(e.Received), 10, 21)
		within(t, "ticks stood in for since", int(e.Ack-e.Received), 35, 41)
	})
}
