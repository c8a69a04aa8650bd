package netserver_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

func TestNoClaimReachesPastMaxRewindOrToWhatWasNotSent(t *testing.T) {
	// Each state says when it is from. Entity 1 is always held, 2 leaves at 1.5 s, and 3 is never sent.
	world := func(t time.Duration) []rig.Entity {
		entities := []rig.Entity{{ID: 3}, {ID: 1, Teleports: uint8(t / rig.Interval), State: rig.Body{X: float64(t / ms)}}}
		if t < 1500*ms {
			entities = append(entities, rig.At(2, 0))
		}
		return entities
	}
	c := recorded(t, netserver.CompensatorConfig{MaxRewind: 200 * ms, Extrapolation: 400 * ms}, 2000*ms, world)
	var sent netserver.SentLog[rig.Body]
	for stamp := range rig.Every(rig.Interval, 0, 2000*ms) {
		sent.Add(rig.Snapshot{Time: stamp, Entities: world(stamp)[1:]})
	}
	testkit.Check(t, func(t *rapid.T) {
		moment := func(label string, step time.Duration) time.Duration {
			return max(0, 2100*ms-time.Duration(rapid.IntRange(0, int(1200*ms/step)).Draw(t, label))*step)
		}
		claim := netclient.View{Time: moment("time", 10*ms)}
		if rapid.IntRange(0, 9).Draw(t, "paired") < 9 {
			claim.To = moment("to", rig.Interval)
			claim.From = claim.To - time.Duration(rapid.IntRange(0, 11).Draw(t, "span"))*rig.Interval
		}
		seen := slices.Collect(c.Rewind(claim, &sent).All())
		if len(seen) != 1 || seen[0].ID != 1 || seen[0].State.X < 1800 {
			t.Fatalf("%+v shows %v", claim, seen)
		}
	})
}

func TestAZeroViewIsNotRewound(t *testing.T) {
	for _, last := range []time.Duration{500 * ms, time.Minute} {
		r := recorded(t, netserver.CompensatorConfig{}, last, rig.Walker).Rewind(netclient.View{}, nil)
		testkit.Equal(t, "time", r.Time, last)
	}
}

func TestTheRewindHoldsWhereTheTeleportRuleSaysSo(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{}, 300*ms, func(t time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(1, rig.Walk(t)+800*float64(t/(200*ms)))}
	})
	c.SetTeleportRule(func(from, to rig.Body) bool { return to.X-from.X > 200 })
	for view, want := range map[time.Duration]float64{125 * ms: 12.5, 175 * ms: 15, 225 * ms: 822.5} {
		e, _ := at(c, view).At(1)
		testkit.Near(t, "x at "+view.String(), e.State.X, want, 1e-9)
	}
}
