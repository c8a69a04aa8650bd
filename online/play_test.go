package online_test

import (
	"fmt"
	"math"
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

var awful = netsim.Profile{Latency: 30 * ms, Jitter: 20 * ms, Loss: 0.25, Reorder: 0.1, Duplicate: 0.1}

func TestStatusGivesKindAndRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, _ := g.joinOver(netsim.Profile{Latency: 40 * ms}, 1)
		p.input = walk // so that acknowledgements wait for inputs
		testkit.Equal(t, "state at first", p.Status().State.String(), "connecting")
		g.run(2 * time.Second)
		p.hidden = true
		time.Sleep(100 * ms) // until no snapshot is under way

		s := p.Status()
		testkit.Equal(t, "state", s.State, online.Connected)
		testkit.Equal(t, "kind", s.Kind, transport.KindMemory)
		testkit.Near(t, "the client's round trip", s.RoundTrip, 80*ms, ms/10)
		testkit.Near(t, "the server's", g.joined[0].RoundTrip(), 80*ms, ms/10)
		const ping, report = 5, 80 // bytes; one of each may be under way
		testkit.Equal(t, "snapshots", g.Stats().Sent, s.Snapshots)
		within(t, "bytes down", g.Stats().BytesSent, s.BytesReceived, s.BytesReceived+ping)
		within(t, "bytes up", s.BytesSent, g.Stats().BytesReceived, g.Stats().BytesReceived+report)
	})
}

func TestPredictedInputsApplyOnceWithTheirExactView(t *testing.T) {
	for _, size := range []int{0, 190} { // with the larger, the pending ones outgrow a message
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			p, _ := g.joinOver(netsim.Profile{Latency: 40 * ms, Jitter: 20 * ms, Loss: 0.1, Reorder: 0.1, Duplicate: 0.1}, 1)
			var given, applied []netclient.Input[move]
			g.onInput = func(_ *online.Peer, in netclient.Input[move]) { applied = append(applied, in) }
			p.input = func() move {
				n := len(given)
				m := move{DX: 0.1, Say: strings.Repeat(string(rune('a'+n%26)), size)}
				given = append(given, netclient.Input[move]{Seq: uint32(n + 1), Resync: n == 0, View: p.stream.View(), Value: m})
				return m
			}
			g.run(5 * time.Second)
			p.input = nil
			g.run(time.Second)

			within(t, "inputs", len(given), 250, 300)
			testkit.Equal(t, "applied as given", slices.Equal(applied, given), true)
			predicted, _ := p.me.State()
			testkit.Equal(t, "prediction", predicted, g.world[1])
			testkit.Equal(t, "corrections", p.sys.Client().Stats().Corrections, 0)
		})
	}
}

func TestAnInputThatCannotBeEncodedHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		g.run(time.Second)
		pending := []netclient.Input[move]{{Seq: 1, Value: move{DX: 1}}, {Seq: 2, Value: move{DX: math.NaN()}}, {Seq: 3, Value: move{DX: 2}}}
		testkit.Error(t, moves.SendPending(p.Client, pending), `input "moves"`)
		g.run(time.Second)
		testkit.Equal(t, "x", g.world[1].X, 3)
	})
}

func TestEachLocalPlayerSteersOnlyItsOwnEntity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		couch, _ := g.joinOver(awful, 1)
		g.run(2 * time.Second)
		other := g.joinDirect()
		g.onTick = func() {
			for p := range g.Peers() {
				for in := range moves2.Due(p) {
					g.world[50] = step(g.world[50], in.Value)
				}
			}
		}
		moves2.Assign(g.joined[0], 50)
		g.run(time.Second)
		id, _ := moves2.Entity(couch.Client)
		testkit.Equal(t, "the second player's entity", id, 50)
		_, ok := moves2.Entity(other.Client)
		testkit.Equal(t, "the other client has one", ok, false)

		for range 100 { // with no Predictor
			testkit.Must(t, moves.Send(couch.Client, move{DX: 1}, netclient.View{}))
			testkit.Must(t, moves2.Send(couch.Client, move{DX: 2}, netclient.View{}))
			testkit.Must(t, moves2.Send(other.Client, move{DX: 1000}, netclient.View{}))
			g.run(tick)
		}
		g.run(time.Second)
		testkit.Equal(t, "positions", [3]float64{g.world[1].X, g.world[50].X, g.world[2].X}, [3]float64{100, 200, 0})
	})
}

func TestUnpredictedInputDoesNotLagAfterAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{}, 1)
		var lag time.Duration
		g.onInput = func(_ *online.Peer, in netclient.Input[move]) { lag = g.now - in.View.Time }
		g.run(100 * ms)
		g.onTick = func() { testkit.Must(t, moves.Send(p.Client, move{}, netclient.View{Time: g.now})) }
		for _, loss := range []float64{0, 1, 1, 1, 0, 0} {
			testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: loss}))
			g.run(900 * ms)
		}
		testkit.Equal(t, "lag", lag, tick)
		wantLost(t, p, 2*61, 2*61, online.ErrBacklog)
	})
}

func TestAcknowledgingInputChangesNothingForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.circle(500)
		mover, watcher := g.joinDirect(), g.joinDirect()
		cost := func() uint64 {
			before := watcher.Status()
			g.run(time.Second)
			after := watcher.Status()
			return (after.BytesReceived - before.BytesReceived) / (after.Snapshots - before.Snapshots)
		}
		g.run(5 * time.Second)
		still := cost()
		within(t, "bytes in a snapshot of 502 unchanged entities", still, 1, 24)
		mover.input = func() move { return move{} }
		testkit.Equal(t, "bytes while another player's inputs are applied", cost(), still)
		within(t, "the mover's pending inputs", len(mover.me.Pending()), 1, 3)
	})
}

func TestEventsArriveOnceAndInOrderDespiteLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		a, _ := g.joinOver(awful, 1)
		g.run(2 * time.Second)
		b, _ := g.joinOver(awful, 2)
		g.run(2 * time.Second)

		var all []string
		g.onTick = func() {
			n := note{N: int32(len(all)), Text: "<b>%d\x1b[2J 日本語"}
			all = append(all, fmt.Sprint(g.now, n))
			testkit.Must(t, notes.Broadcast(g.Server, n))
		}
		g.run(3 * time.Second)
		g.onTick = nil
		g.run(tick)
		testkit.Must(t, notes.Send(g.joined[1], note{Text: "private"}))
		private := fmt.Sprint(g.now, note{Text: "private"})
		g.run(2 * time.Second)

		for p, want := range map[*player][]string{a: all, b: append(all, private)} {
			var got []string
			for _, e := range p.notes {
				got = append(got, fmt.Sprint(e.Time, e.Value))
			}
			testkit.Equal(t, "events", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestTheLastSnapshotArrivesThoughItsPacketIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.circle(2)
		p, sim := g.joinOver(netsim.Profile{Latency: 20 * ms}, 1)
		g.run(time.Second)
		testkit.Equal(t, "seen at first", fmt.Sprint(p.sees()), "[1 1000 1001]")

		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1}))
		delete(g.world, 1000)
		testkit.Must(t, notes.Broadcast(g.Server, note{Text: "gone"}))
		g.run(2 * tick)
		g.every = 0
		g.run(100 * ms)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Latency: 20 * ms}))
		g.run(time.Second)
		testkit.Equal(t, "seen at last", fmt.Sprint(p.sees()), "[1 1001]")
		testkit.Equal(t, "events", len(p.notes), 1)
	})
}

func TestASlowStreamSurvivesLossBesideAFastOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{}, 1)
		g.run(time.Second)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1}))
		g.cargo = g.churn(1)
		g.run(2 * tick)
		g.cargo = nil
		g.run(100 * ms)
		testkit.Must(t, sim.SetProfile(netsim.Profile{}))
		g.run(time.Second)

		_, ok := p.crates.Get(0)
		testkit.Equal(t, "the crate is there", ok, true)
		testkit.Equal(t, "duplicates pushed", p.sys.Client().Stats().Duplicates, 0)
	})
}

func TestSnapshotsOfManyDatagramsCrossALossyLink(t *testing.T) {
	for _, c := range []struct{ crates, least int }{{5, 90}, {130, 25}} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.cargo = g.churn(c.crates)
			p, _ := g.joinOver(preset(t, "lossy"), 1)
			g.run(5 * time.Second)
			within(t, "snapshots of 150", int(p.Status().Snapshots), c.least, 150)

			last := g.cargo()
			g.cargo = func() []netclient.Entity[crate] { return last }
			g.run(2 * time.Second)
			for _, want := range last {
				got, _ := p.crates.Get(want.ID)
				testkit.Equal(t, "crate", got, want.State)
			}
		})
	}
}

func TestEachClientSeesWhatTheHookChoosesAndItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.circle(4)
		g.visible = func(p *online.Peer, e netclient.Entity[ship]) bool { return e.ID >= 1000 && e.ID%2 == p.ID()%2 }
		a := g.joinDirect()
		g.run(time.Second)
		b := g.joinDirect()
		g.run(time.Second)
		testkit.Equal(t, "the first sees", fmt.Sprint(a.sees()), "[1 1001 1003]")
		testkit.Equal(t, "the second sees", fmt.Sprint(b.sees()), "[2 1000 1002]")
	})
}

func TestTheRewindEqualsThePicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		past, err := netserver.NewCompensator(blendShip, func(ship) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
		testkit.Must(t, err)
		g.onTick = func() {
			if g.circle(5); g.publishes() {
				testkit.Must(t, past.Record(g.snapshot()))
			}
		}
		g.visible = func(_ *online.Peer, e netclient.Entity[ship]) bool { return e.State.X > 0 }

		p, _ := g.joinOver(netsim.Profile{Latency: 25 * ms, Jitter: 15 * ms, Loss: 0.08, Reorder: 0.05}, 1)
		drawn := map[netclient.View]string{}
		p.input = func() move {
			var picture []ship
			for id, s := range p.ships.All() {
				if id >= 1000 {
					picture = append(picture, s)
				}
			}
			drawn[p.stream.View()] = fmt.Sprint(picture)
			return move{}
		}
		g.onInput = func(peer *online.Peer, in netclient.Input[move]) {
			if in.View == (netclient.View{}) {
				return
			}
			var picture []ship
			for e := range past.Rewind(in.View, ships.Sent(peer)).All(peer.ID()) {
				picture = append(picture, e.State)
			}
			testkit.Equal(t, "rewound", fmt.Sprint(picture), drawn[in.View])
		}
		g.run(10 * time.Second)
		within(t, "exact rewinds", past.Stats().Exact, 550, 600)
		testkit.Equal(t, "rewinds", past.Stats(), netserver.RewindStats{Exact: past.Stats().Exact})
	})
}
