package online_test

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
)

func TestASlowStreamsOnlySnapshotSurvivesAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{}, 1)
		g.run(time.Second)
		for id, loss := range []float64{0, 1} {
			testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: loss}))
			g.cargo = func() []netclient.Entity[crate] {
				g.cargo = nil
				return []netclient.Entity[crate]{{ID: netclient.ID(id)}}
			}
			g.run(3 * time.Second)
		}
		testkit.Must(t, sim.SetProfile(netsim.Profile{}))
		g.run(2 * time.Second)
		if ids := slices.Collect(maps.Keys(maps.Collect(p.crates.All()))); !slices.Equal(ids, []netclient.ID{1}) {
			t.Fatalf("crates = %v, want the new one alone", ids)
		}
	})
}

func TestEventsAndDeltasWorkOnARoundTripOfMoreFramesThanAreRemembered(t *testing.T) {
	for _, roundTrip := range []time.Duration{1100 * ms, 2200 * ms} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.every = 1
			p, _ := g.joinOver(netsim.Profile{Latency: roundTrip / 2}, 1)
			g.circle(30)
			g.run(10 * time.Second)
			for range 400 {
				testkit.Must(t, notes.Broadcast(g.Server, note{Text: "of about thirty bytes, in all"}))
				g.run(100 * ms)
			}
			g.run(5 * time.Second)
			testkit.Equal(t, "events", len(p.notes), 400)

			before := p.Status()
			g.run(5 * time.Second)
			snapshots := p.Status().Snapshots - before.Snapshots
			within(t, "snapshots", snapshots, 25, 300)
			within(t, "bytes in a snapshot of 31 resting ships", (p.Status().BytesReceived-before.BytesReceived)/snapshots, 1, 60)
		})
	}
}

func TestAnEventJustBeforeAKickFiresWhetherOrNotThatTickPublishes(t *testing.T) {
	for ticks := range 2 {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			p := g.joinDirect()
			g.run(time.Second + time.Duration(ticks)*tick)
			testkit.Must(t, notes.Send(g.joined[0], note{Text: "goodbye"}))
			g.joined[0].Kick("cheating")
			g.run(2 * time.Second)
			testkit.Equal(t, "events", len(p.notes), 1)
		})
	}
}
