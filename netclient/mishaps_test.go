package netclient_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func TestPredictionRecoversFromAnyRunOfMishaps(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		g := newGallery(rt, rapid.SampledFrom([]serverKind{waits, standsIn, takesNewest}).Draw(rt, "server"))
		publish := g.publish
		if rapid.Bool().Draw(rt, "presses") && g.kind != takesNewest {
			g.withPresses()
		}
		g.player.SetRendered(rapid.Bool().Draw(rt, "rendered"))
		g.Stream.SetTeleportRule(farApart)
		g.Stream.SetPhysics(netclient.Physics[rig.Body]{Slide: aboveTheFloor})
		_, err := netclient.NewTargets(g.player, g.puckStore.All())
		testkit.Must(rt, err)
		shots := g.listen()
		g.player.Watch(func(before, after rig.Body) {
			if after.Frame > before.Frame {
				shots.Emit(after.Frame)
			}
		})
		mishaps := map[string]func(){
			"fire":         g.fire,
			"walk":         func() { g.turnOften(4) },
			"refuse":       func() { g.refuse = !g.refuse },
			"remove pucks": func() { g.world = nil },
			"wall":         func() { g.wall = 100 },
			"lose uplink":  func() { g.up = latency(-1) },
			"lose down":    func() { g.down = latency(-1) },
			"jitter":       func() { g.up, g.down = g.jitter(20*ms, 200*ms), g.jitter(20*ms, 200*ms) },
			"freeze":       func() { g.Wait(g.Clock.Elapsed + 1500*ms) },
			"reset":        g.Client.Reset,
			"release":      g.player.Release,
			"control":      func() { g.player.Control(1) },
			"pause":        func() { g.pace = 0 },
			"slow":         func() { g.pace = 0.3 },
			"respawn":      func() { g.me.Life++ },
			"knock back":   func() { g.me.State.X -= 400 },
			"wild ack":     func() { g.tamper(func(e *rig.Entity) { e.Ack += 5000 }) },
			"NaN":          func() { g.tamper(func(e *rig.Entity) { e.State.X = math.NaN() }) },
			"die": func() {
				g.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) { publish(rig.Snapshot{Time: me.Time}, pucks) }
			},
			"flip pucks": func() {
				for id := range g.puckStore.All() {
					g.group.Predict(id, g.random.IntN(2) == 0)
				}
			},
		}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(mishaps))), 1, 10).Draw(rt, "mishaps") {
			mishaps[name]()
			g.run(rapid.SampledFrom([]time.Duration{0, 50 * ms, 300 * ms, 1200 * ms}).Draw(rt, "then"))
		}

		g.up, g.down, g.pace, g.publish, g.wall = latency(50*ms), latency(50*ms), 1, publish, 1e9
		g.player.Control(1)
		g.input = func() move { return move{} }
		g.run(6 * time.Second)
		start := g.me.State.X
		g.input = func() move { return move{dx: 1} }
		g.run(time.Second)
		g.wantAgreement()
		testkit.Near(rt, "distance walked in a second", g.me.State.X-start, 60, 5)
		testkit.Near(rt, "input lag", g.lag(), 150*ms, 100*ms)
		testkit.Equal(rt, "pucks drawn", len(g.shown()), len(g.world))

		shots.played, shots.undone = nil, nil
		g.fire()
		g.run(time.Second)
		shots.want(rt, []int{g.me.State.Frame}, nil)
	})
}
