package netclient_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// A target crosses the line of fire at x = 400, at up to 240 px/s.
func targetAt(t time.Duration) rig.Entity {
	return rig.Entity{ID: 2, State: rig.Body{X: 400, Y: 60 * math.Sin(4*t.Seconds())}}
}

func touches(p puck, target rig.Body) bool { return math.Hypot(p.X-target.X, target.Y) < 20 }

func TestABulletEndsWhereItIsSeenToHitAndTheServerAgrees(t *testing.T) {
	for _, link := range []string{"lan", "wifi", "mobile"} {
		t.Run(link, func(t *testing.T) {
			g := newGallery(t, waits)
			g.over(link)
			g.withPresses()
			history, err := netserver.NewCompensator(rig.Blend, func(b rig.Body) netserver.Circle { return netserver.Circle{X: b.X, Y: b.Y} }, netserver.CompensatorConfig{})
			testkit.Must(t, err)
			publish := g.publish
			g.publish = func(me rig.Snapshot, _ netclient.Snapshot[puck]) {
				me.Entities = append(me.Entities, targetAt(me.Time))
				testkit.Must(t, history.Record(me))
				pucks := netclient.Snapshot[puck]{Time: me.Time, Entities: slices.Clone(g.world)}
				publish(me, pucks)
			}

			var judged []int // each hit's puck and x
			fire := g.apply
			g.apply = func(in netclient.Input[move]) {
				target, _ := history.Rewind(in.View, nil).At(2)
				for i := range g.world {
					g.world[i].State.X += 10
				}
				g.world = slices.DeleteFunc(g.world, func(e netclient.Entity[puck]) bool {
					if touches(e.State, target.State) {
						judged = append(judged, 1000*e.State.Key+int(e.State.X))
					}
					return touches(e.State, target.State) || e.State.X > 600
				})
				if fire(in); in.Value.fire {
					g.world[len(g.world)-1].State.V = 0 // it flies with its owner's inputs
				}
			}

			targets, err := netclient.NewTargets(g.player, g.Store.All())
			testkit.Must(t, err)
			hits := g.listen()
			g.step = func(b rig.Body, in move) rig.Body {
				for id, p := range g.group.All() {
					if p.X += 10; p.X > 600 {
						g.group.Despawn(id)
					}
					for _, target := range targets.All() {
						if touches(*p, target) {
							hits.Emit(1000*p.Key + int(p.X))
							g.group.Despawn(id)
						}
					}
				}
				if b = step(b, in); in.fire {
					g.group.Spawn(puck{Key: b.Frame})
				}
				return b
			}
			g.run(2 * time.Second)
			g.tap(80, 23)
			for range g.play(35 * time.Second) {
				for _, p := range g.shown() {
					if slices.ContainsFunc(hits.played, func(hit int) bool { return hit/1000 == p.Key }) {
						t.Fatalf("puck %d is drawn at %v after its hit", p.Key, p.X)
					}
				}
			}
			hits.want(t, judged, nil)
			testkit.Near(t, "hits, of 80 shots", float64(len(judged)), 25, 10)
			testkit.Equal(t, "withdrawn", slices.Contains(g.log, "withdraw"), false)
		})
	}
}

func TestTargetsNeedAPredictorAndAPicture(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	_, err := netclient.NewTargets((*netclient.Predictor[int, int])(nil), d.Store.All())
	testkit.Error(t, err, "needs a predictor")
	_, err = netclient.NewTargets[int](d.player, nil)
	testkit.Error(t, err, "entities that are drawn")
}

func TestAHitAtPointBlankRangeIsToldFromARefusal(t *testing.T) {
	g := newGallery(t, standsIn)
	netclient.OnSpent(g.group, g.Stream, func(player rig.Body, p puck) bool { return player.Frame >= p.Key },
		func(_ netclient.ID, last puck) { g.log = append(g.log, fmt.Sprint("spent ", last.Key)) })
	g.refuse = true // as far as any snapshot shows; but the player's count of shots goes up
	g.fire()
	g.run(time.Second)
	g.wantLog("spent 1")

	g.serveWith(func(b rig.Body, _ move) rig.Body { return b })
	g.fire()
	g.run(time.Second)
	g.wantLog("spent 1", "withdraw")
	testkit.Equal(t, "pucks drawn", len(g.shown()), 0)
}
