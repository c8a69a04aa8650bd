package prediction_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/internal/testkit"
)

const (
	tick     = time.Second / 60
	starLife = 9
	ballID   = 1
)

type (
	hero struct {
		X      float64
		Throws int
	}
	// thing is the ball, whose Throw is 0, or a star.
	thing struct {
		X          float64
		Throw, Age int
	}
	keys struct {
		DX    float64
		Throw bool
		Seen  int // what was on screen, for the model to compare
	}
)

// world is the model: a whole game as one value, with no history.
type world struct {
	hero   hero
	things []thing
}

func (h hero) step(in keys) hero {
	if h.X += in.DX; in.Throw {
		h.Throws++
	}
	return h
}

// step moves a thing. The ball follows the hero, so that its path depends on theirs.
func (t *thing) step(h hero) (ended bool) {
	if t.Throw == 0 {
		t.X += (h.X - t.X) / 4
		return false
	}
	t.X, t.Age = t.X+8, t.Age+1
	return t.Age == starLife
}

func (w world) step(in keys) world {
	next := world{hero: w.hero.step(in)}
	for _, t := range w.things {
		if !t.step(next.hero) {
			next.things = append(next.things, t)
		}
	}
	if in.Throw {
		next.things = append(next.things, thing{X: next.hero.X, Throw: next.hero.Throws})
	}
	return next
}

// game runs a player against the model of a server that waits for inputs.
type game struct {
	t      *rapid.T
	host   host
	player *prediction.Player[hero, keys]
	group  prediction.Group[thing]
	heroes *newest[hero]
	things *newest[thing]

	screen int
	played []int // the throws that were heard

	inputs  []keys // all that the player has made
	server  world
	applied int // inputs
	heard   world
	acked   int // inputs, in heard
}

func newGame(t *rapid.T) *game {
	g := &game{t: t, server: world{things: []thing{{}}}}
	heroStream, heroes := newStream(func(a, b hero, t float64) hero { a.X += (b.X - a.X) * t; return a })
	thingStream, things := newStream(func(a, b thing, t float64) thing { a.X += (b.X - a.X) * t; return a })
	g.heroes, g.things = heroes, things

	var throws *prediction.Effects[int]
	var targets *prediction.Targets[int]
	step := func(h hero, in keys) hero {
		for _, seen := range targets.All() {
			testkit.Equal(t, "the picture of a tick", seen, in.Seen)
		}
		h = h.step(in)
		for id, thing := range g.group.All() {
			if thing.step(h) {
				g.group.Despawn(id)
			}
		}
		if in.Throw {
			g.group.Spawn(thing{X: h.X, Throw: h.Throws})
			throws.Emit(h.Throws)
		}
		return h
	}
	g.player = prediction.NewPlayer(&g.host, heroStream, func() prediction.View { return prediction.View{} }, step,
		func(a, b hero) bool { return a == b }, prediction.Config{Tick: tick, HalfLife: 50 * time.Millisecond, Backlog: time.Second})
	sim := &g.player.Sim
	g.group.Join(sim, thingStream, func(a, b thing) bool { return a == b }, prediction.GroupConfig[thing]{
		Match: func(a, b thing) bool { return a.Throw == b.Throw }, MaxSpawns: 64,
	})
	throws = prediction.NewEffects(sim, func(a, b int) bool { return a == b },
		func(n int) { g.played = append(g.played, n) }, func(n int) { t.Fatalf("throw %d was undone", n) })
	targets = prediction.NewTargets(sim, func(yield func(prediction.ID, int) bool) { yield(1, g.screen) })

	g.player.Control(1)
	g.group.Predict(ballID, true)
	g.send()
	return g
}

func (g *game) update(in keys) {
	g.host.now += tick
	g.screen++
	in.Seen = g.screen
	g.player.Step(in)
	first, last := g.player.Unsent(true)
	for i := first; i <= last; i++ {
		seq, _, _, value := g.player.Input(i, i == first)
		g.inputs = append(g.inputs, value)
		testkit.Equal(g.t, "the input's number", int(seq), len(g.inputs))
	}
}

// serve applies all but the newest inputs.
func (g *game) serve(left int) {
	for ; g.applied < len(g.inputs)-left; g.applied++ {
		g.server = g.server.step(g.inputs[g.applied])
	}
}

// send delivers a snapshot of each stream, in either order, and lets the player read between the two.
func (g *game) send() {
	at := time.Duration(g.applied) * tick
	var things []store.Record[thing]
	for _, t := range g.server.things {
		things = append(things, store.Record[thing]{ID: prediction.ID(ballID + t.Throw), State: t})
	}
	puts := []func(){
		func() { g.heroes.put(at, store.Record[hero]{ID: 1, Ack: uint32(g.applied), State: g.server.hero}) },
		func() { g.things.put(at, things...) },
	}
	for _, put := range rapid.Permutation(puts).Draw(g.t, "order") {
		if put(); rapid.Bool().Draw(g.t, "read") {
			g.player.State()
		}
	}
	g.heard, g.acked = world{g.server.hero, slices.Clone(g.server.things)}, g.applied
}

// check compares the prediction with the newest snapshot, stepped by every later input.
func (g *game) check(t *rapid.T) {
	want := g.heard
	for _, in := range g.inputs[g.acked:] {
		want = want.step(in)
	}
	var got world
	got.hero, _ = g.player.State()
	for _, thing := range g.group.All() {
		got.things = append(got.things, *thing)
	}
	slices.SortFunc(got.things, func(a, b thing) int { return a.Throw - b.Throw })
	testkit.Equal(t, "the prediction", fmt.Sprint(got), fmt.Sprint(want))
	testkit.Equal(t, "pending inputs", g.host.counts.PendingInputs, len(g.inputs)-g.acked)
	testkit.Equal(t, "throws heard", len(g.played), want.hero.Throws)
	for i, n := range g.played {
		testkit.Equal(t, "the throw heard", n, i+1)
	}
}

func TestThePredictionIsTheNewestSnapshotSteppedByEveryLaterInput(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		g, shoved := newGame(t), false
		t.Repeat(map[string]func(*rapid.T){
			"": g.check,
			"update": func(t *rapid.T) {
				for range rapid.IntRange(1, 6).Draw(t, "updates") {
					g.update(keys{DX: float64(rapid.IntRange(-3, 3).Draw(t, "dx")), Throw: rapid.Bool().Draw(t, "throw")})
				}
				if len(g.inputs)-g.acked > 40 { // short of a resync
					g.serve(20)
					g.send()
				}
			},
			"snapshot": func(t *rapid.T) {
				g.serve(rapid.IntRange(0, 20).Draw(t, "inputs on their way"))
				g.send()
			},
			"shove": func(t *rapid.T) {
				g.server.hero.X += float64(rapid.IntRange(-20, 20).Draw(t, "hero"))
				g.server.things[0].X += float64(rapid.IntRange(-20, 20).Draw(t, "ball"))
				shoved = true
			},
			"draw": func(*rapid.T) { g.player.Drawn() },
		})
		if !shoved {
			testkit.Equal(t, "corrections", g.host.counts.Corrections, 0)
		}

		var drawn hero
		for range 60 {
			g.update(keys{})
			g.serve(0)
			g.send()
			drawn, _ = g.player.Drawn()
		}
		testkit.Near(t, "drawn, at rest", drawn.X, g.server.hero.X, 1e-9)
		testkit.Must(t, g.player.Sim.Err())
	})
}

func TestEachPressIsGivenOnceAndNeverInTwoTicksRunning(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var presses prediction.Presses[keys]
		presses.SetButtons([]func(*keys) *bool{func(k *keys) *bool { return &k.Throw }})
		waiting, down, given := 0, false, false
		t.Repeat(map[string]func(*rapid.T){
			"update": func(t *rapid.T) {
				was := down
				down = rapid.Bool().Draw(t, "down")
				pressed := down && !was
				testkit.Equal(t, "dropped", presses.Note(keys{Throw: down}), pressed && waiting == 16)
				if pressed {
					waiting = min(waiting+1, 16)
				}
			},
			"tick": func(t *rapid.T) {
				if given = waiting > 0 && !given; given {
					waiting--
				}
				testkit.Equal(t, "the input", presses.Give(keys{DX: 2, Throw: down}), keys{DX: 2, Throw: given})
			},
		})
	})
}
