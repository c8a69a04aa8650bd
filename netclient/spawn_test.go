package netclient_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// gallery is a duel in which the player stands at 0, and fires pucks that fly at 10 px a tick.
type gallery struct {
	*duel
	group     *netclient.Group[puck]
	log       []string
	refuse    bool    // the server makes no puck
	wall      float64 // where the client expects a puck to end
	nextID    netclient.ID
	withdrawn puck
}

func newGallery(t testkit.T, kind serverKind) *gallery {
	t.Helper()
	g := &gallery{duel: newDuel(t, kind, netclient.PredictorConfig{}), wall: 1e9, nextID: 7}
	g.group = g.withPucks(netclient.GroupConfig[puck]{
		Match:     func(a, b puck) bool { return a.Key == b.Key },
		OnConfirm: func(_, id netclient.ID) { g.log = append(g.log, fmt.Sprint("confirm ", id)) },
		OnWithdraw: func(_ netclient.ID, last puck) {
			g.log, g.withdrawn = append(g.log, "withdraw"), last
		},
		MaxSpawns: 4,
	})
	slide := g.step
	g.step = func(b rig.Body, in move) rig.Body {
		if b = slide(b, in); in.fire {
			g.group.Spawn(puck{V: 10, Key: b.Frame})
		}
		for id, p := range g.group.All() {
			if p.X > g.wall {
				g.group.Despawn(id)
			}
		}
		return b
	}
	g.apply = func(in netclient.Input[move]) {
		if g.me.State = step(g.me.State, in.Value); in.Value.fire && !g.refuse {
			g.world = append(g.world, netclient.Entity[puck]{ID: g.nextID, State: puck{V: 10, Key: g.me.State.Frame}})
			g.nextID++
		}
	}
	g.input = func() move { return move{} }
	g.run(2 * time.Second)
	return g
}

// fire plays the frame in which the player fires.
func (g *gallery) fire() {
	g.input = func() move { return move{fire: true} }
	g.run(tick + ms)
	g.input = func() move { return move{} }
}

func (g *gallery) shown() []puck { return slices.Collect(maps.Values(maps.Collect(g.puckStore.All()))) }

// onlyX is where the only puck is drawn.
func (g *gallery) onlyX() float64 {
	g.T.Helper()
	testkit.Equal(g.T, "pucks drawn", len(g.shown()), 1)
	return g.shown()[0].X
}

func (g *gallery) wantLog(want ...string) {
	g.T.Helper()
	testkit.Equal(g.T, "callbacks", fmt.Sprint(g.log), fmt.Sprint(want))
}

func TestASpawnAppearsAtOnceAndBecomesTheServersEntity(t *testing.T) {
	for _, kind := range []serverKind{waits, standsIn, takesNewest} {
		g := newGallery(t, kind)
		g.fire()
		testkit.Equal(t, "x in the first frame", g.onlyX(), 0)
		g.run(2*tick + ms)
		for stride := range g.strides(time.Second, g.onlyX) {
			testkit.Near(t, string(kind)+": stride", stride, 10, 0.5)
		}
		g.wantLog("confirm 7")
		testkit.Equal(t, "drawn under the server's ID", g.puckX(), g.onlyX())
	}
}

func TestASpawnThatTheServerMakesLateIsStillTheSameEntity(t *testing.T) {
	g := newGallery(t, standsIn)
	apply, delayed := g.apply, make([]netclient.Input[move], 3)
	g.apply = func(in netclient.Input[move]) {
		apply(delayed[0])
		delayed = append(delayed[1:], in)
	}
	g.fire()
	for stride := range g.strides(time.Second, g.onlyX) {
		testkit.Near(t, "stride", stride, 5, 5.5)
	}
	g.wantLog("confirm 7")
}

func TestASpawnThatTheServerNeverMakesIsWithdrawn(t *testing.T) {
	for name, sabotage := range map[string]func(*gallery){
		"refused":         func(*gallery) {},
		"input lost":      func(g *gallery) { g.up = latency(-1) },
		"undone":          func(g *gallery) { g.step = step },
		"new connection":  func(g *gallery) { g.Client.Reset() },
		"player released": func(g *gallery) { g.player.Release() },
		"silent stream": func(g *gallery) {
			g.publish = func(me rig.Snapshot, _ netclient.Snapshot[puck]) { g.Deliver(g.Clock.Elapsed+50*ms, me) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGallery(t, standsIn)
			if name == "input lost" {
				sabotage(g)
			}
			g.fire()
			g.onlyX()
			sabotage(g)
			g.refuse = true // in every case
			g.run(time.Second)
			g.wantLog("withdraw")
			testkit.Equal(t, "pucks drawn", len(g.shown()), 0)
			testkit.Equal(t, "the withdrawn puck's key", g.withdrawn.Key, 1)
		})
	}
}

func TestADespawnIsAtOnceAndIsUndoneIfTheServerDisagrees(t *testing.T) {
	g := newGallery(t, standsIn)
	g.wall = 300
	g.fire()
	for range g.play(600 * ms) {
		for _, p := range g.shown() {
			testkit.Near(t, "x", p.X, 150, 150)
		}
	}
	testkit.Equal(t, "pucks drawn past the wall", len(g.shown()), 0)
	g.wall = 1e9
	g.run(200 * ms)
	testkit.Near(t, "x, as the server has no wall", g.onlyX(), 470, 20)
	g.wantLog("confirm 7")
}

func TestASpawnThatEndsBeforeTheServerShowsItIsNeverSeenAgain(t *testing.T) {
	g := newGallery(t, standsIn)
	g.wall = 25
	g.fire()
	g.run(100 * ms)
	for range g.play(time.Second) {
		g.world = slices.DeleteFunc(g.world, func(e netclient.Entity[puck]) bool { return e.State.X > 45 })
		testkit.Equal(t, "pucks drawn", len(g.shown()), 0)
	}
	testkit.Equal(t, "withdrawn", slices.Contains(g.log, "withdraw"), false)
}

func TestAFloodOfSpawnsIsCappedAndTheRestComeFromTheServer(t *testing.T) {
	g := newGallery(t, standsIn)
	g.input = func() move { return move{fire: true} }
	for range g.play(time.Second) {
		provisional := 0
		for id := range g.puckStore.All() {
			if id >= 1<<63 {
				provisional++
			}
		}
		testkit.Near(t, "provisional pucks", float64(provisional), 2, 2)
	}
	testkit.Error(t, g.player.Err(), "MaxSpawns (4)")
	testkit.Near(t, "dropped", float64(g.Client.Stats().Dropped), 40, 20)
	g.input = func() move { return move{} }
	g.run(time.Second)
	testkit.Equal(t, "pucks drawn", len(g.shown()), len(g.world))
}

func TestASpawnOutsideTheStepPanicsWithTheReason(t *testing.T) {
	defer func() { testkit.Error(t, fmt.Errorf("%v", recover()), "in the predictor's step") }()
	newGallery(t, waits).group.Spawn(puck{})
}

func TestASpawnIsHandedToAPictureThatGuesses(t *testing.T) {
	g := newGallery(t, standsIn)
	netclient.SetPosition(g.Stream, rig.Position)
	netclient.SetPosition(g.pucks, func(p *puck) (x, y *float64) { return &p.X, &p.Y })
	g.fire()
	g.run(time.Second)
	g.group.Predict(7, false)
	for stride := range g.strides(20*time.Second, g.onlyX) {
		testkit.Near(t, "stride", stride, 8, 3.5)
	}
	testkit.Near(t, "guessed", g.Client.Stats().Guessed, 1, 0.5)

	g.fire()
	for range g.play(time.Second) {
		testkit.Equal(t, "pucks drawn", len(g.shown()), 2)
	}
	g.wantLog("confirm 7", "confirm 8")
}

func TestASpawnIsDrawnOnceHoweverShortItsLifeAndHoweverItsSnapshotsCome(t *testing.T) {
	for _, life := range []float64{0, 1, 3, 5, 12} {
		for _, held := range []time.Duration{0, 60 * ms, 130 * ms, 250 * ms} {
			for _, overtaken := range []bool{false, true} {
				g := newGallery(t, standsIn)
				g.wall = 10*life - 1
				fire := g.apply
				g.apply = func(in netclient.Input[move]) {
					fire(in)
					g.world = slices.DeleteFunc(g.world, func(e netclient.Entity[puck]) bool { return e.State.X > g.wall })
				}
				var until time.Duration
				g.down = func() time.Duration {
					if until == 0 && len(g.world) > 0 {
						until = g.Clock.Elapsed + held
					}
					if overtaken && len(g.world) == 0 {
						return 50 * ms
					}
					return 50*ms + max(0, until-g.Clock.Elapsed)
				}
				g.fire()
				frames := fmt.Sprint(len(g.shown()))
				for range g.play(time.Second) {
					frames += fmt.Sprint(len(g.shown()))
				}
				if rest := strings.TrimLeft(frames, "1"); rest == frames || strings.Trim(rest, "0") != "" || slices.Contains(g.log, "withdraw") {
					t.Errorf("life %v, held up by %v, overtaken %v: frames %s, callbacks %v", life, held, overtaken, frames, g.log)
				}
			}
		}
	}
}

func TestAReplayOfAcknowledgedTicksSpawnsNothing(t *testing.T) {
	g := newGallery(t, standsIn)
	g.world = []netclient.Entity[puck]{{ID: 3, State: puck{Key: -1}}}
	g.group.Predict(3, true)
	g.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) { // each replay of the pucks goes 750 ms further back
		g.after(50*ms, func() { testkit.Must(t, g.Stream.Push(me)) })
		g.after(800*ms, func() { testkit.Must(t, g.pucks.Push(pucks)) })
	}
	g.refuse = true
	g.run(2 * time.Second)
	g.fire()
	g.run(2 * time.Second)
	g.wantLog("withdraw")
}
