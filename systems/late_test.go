package systems_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func TestAMessageThatComesSecondsLateTakesEffectWhenItComes(t *testing.T) {
	removal := rig.Snapshot{Time: 1000 * ms, Partial: true, Removed: []netclient.ID{2}}
	first := rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0), rig.At(2, 55), rig.At(3, 66)}}
	for name, c := range map[string]struct {
		onTime        []rig.Snapshot
		late          rig.Snapshot
		before, after []string
	}{
		"a removal":        {[]rig.Snapshot{first}, removal, []string{"spawn 1 at 0", "spawn 2 at 55", "spawn 3 at 66"}, []string{"despawn 2"}},
		"a spawn":          {nil, partial(1000*ms, rig.At(2, 55)), []string{"spawn 1 at 0"}, []string{"spawn 2 at 55"}},
		"a first snapshot": {nil, first, []string{"spawn 1 at 0"}, []string{"spawn 2 at 55", "spawn 3 at 66"}},
		"a first snapshot with an entity since removed": {[]rig.Snapshot{removal}, first, []string{"spawn 1 at 0"}, []string{"spawn 3 at 66"}},
	} {
		for _, arrives := range []time.Duration{2500 * ms, 9000 * ms} {
			t.Run(name+" at "+arrives.String(), func(t *testing.T) {
				r, g := newGame(t, 100*ms)
				for _, s := range c.onTime {
					r.Send(s)
				}
				for at := range rig.Every(rig.Interval, 0, arrives+time.Second) {
					r.Send(partial(at, rig.Walker(at)...))
				}
				r.Deliver(arrives+rig.Latency+100*ms+5*ms, c.late)
				r.PlayTo(arrives)
				g.WantLog(c.before...)
				g.Log = nil
				r.Show(arrives + 10*ms)
				g.WantLog(c.after...)
				for view := range r.Play(arrives+20*ms, arrives+500*ms) {
					r.WantX(1, rig.Walk(view))
				}
				g.WantLog(c.after...)
			})
		}
	}
}

func TestASnapshotThatALaterFullOneHasOverruledIsCounted(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(2000*ms, rig.Walker, 300*ms)
	r.Deliver(1200*ms, rig.Snapshot{Time: 300 * ms, Entities: []rig.Entity{rig.At(2, 0)}})
	r.PlayTo(1800 * ms)
	g.WantLog("spawn 1 at 0")
	testkit.Equal(t, "dropped", r.Client.Stats().Dropped, 1)
}
