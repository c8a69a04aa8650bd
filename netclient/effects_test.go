package netclient_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// listener notes the effects that a duel's player plays and undoes.
type listener struct {
	*netclient.Effects[int]
	played, undone []int
}

func (d *duel) listen() *listener {
	l := &listener{}
	var err error
	l.Effects, err = netclient.NewEffects(d.player, func(n int) { l.played = append(l.played, n) },
		netclient.EffectsConfig[int]{OnUndo: func(n int) { l.undone = append(l.undone, n) }})
	testkit.Must(d.T, err)
	return l
}

func (l *listener) want(t testkit.T, played, undone []int) {
	t.Helper()
	testkit.Equal(t, "played and undone", fmt.Sprint(l.played, l.undone), fmt.Sprint(played, undone))
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i+1)
	}
	return numbers
}

// race counts in Frame the checkpoints that are passed, which are 101 px apart.
func race(b rig.Body, in move) rig.Body {
	b.X += in.dx
	b.Frame = max(b.Frame, int(b.X/101))
	return b
}

// raceWithShoves runs for a minute, while the server shoves the player once a second.
func raceWithShoves(d *duel, shove func() float64) {
	d.input = func() move { return move{dx: 2} }
	d.serveWith(func(b rig.Body, in move) rig.Body {
		if d.ticks%60 == 0 && d.Clock.Elapsed < 58*time.Second {
			b.X += shove()
		}
		return race(b, in)
	})
	d.run(time.Minute)
	d.wantAgreement()
}

func TestAChimeAtEachCheckpointPlaysOnceThoughTheServerShovesThePlayer(t *testing.T) {
	for _, link := range []string{"lan", "wifi", "mobile"} {
		for _, kind := range []serverKind{waits, standsIn} {
			t.Run(link+", "+string(kind), func(t *testing.T) {
				d := newDuel(t, kind, netclient.PredictorConfig{})
				d.over(link)
				chimes := d.listen()
				d.step = race
				d.player.Watch(func(before, after rig.Body) {
					if after.Frame > before.Frame {
						chimes.Emit(after.Frame)
					}
				})
				raceWithShoves(d, func() float64 { return float64(32*d.random.IntN(2) - 16) })
				chimes.want(t, upTo(d.me.State.Frame), nil)
			})
		}
	}
}

func TestAnEffectOfTheStepPlaysOnceWhereverACorrectionMovesIt(t *testing.T) {
	for name, c := range map[string]struct {
		link  string
		shove float64
	}{
		"later, past the acknowledged ticks": {"lan", -16},
		"later":                              {"mobile", -16},
		"earlier, into a replay":             {"mobile", 6},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, standsIn, netclient.PredictorConfig{})
			d.over(c.link)
			chimes := d.listen()
			d.step = func(b rig.Body, in move) rig.Body {
				after := race(b, in)
				if after.Frame > b.Frame {
					chimes.Emit(0) // all alike
				}
				return after
			}
			raceWithShoves(d, func() float64 { return c.shove })
			testkit.Equal(t, "chimes", len(chimes.played), d.me.State.Frame)
			if c.shove < 0 { // one that moves into the acknowledged ticks looks undone, unless a Watch finds it there
				testkit.Equal(t, "undone", len(chimes.undone), 0)
			}
		})
	}
}

func TestAnEffectThatRepeatsIsNotTakenForTheLastUnderSteadyCorrections(t *testing.T) {
	for _, every := range []int{1, 4, 12} {
		d := newDuel(t, standsIn, netclient.PredictorConfig{})
		d.up, d.down = latency(2*ms), latency(2*ms)
		d.run(2 * time.Second)
		shots, updates := d.listen(), 0
		d.input = func() move { updates++; return move{fire: updates%every == 0 && updates <= 600} }
		d.step = func(b rig.Body, in move) rig.Body {
			if in.fire {
				shots.Emit(0)
			}
			return step(b, in)
		}
		d.serveWith(func(b rig.Body, in move) rig.Body { b.X++; return step(b, in) })
		d.run(11 * time.Second)
		// Only the second of a burst can be taken for the first, come late.
		testkit.Near(t, "shots heard", float64(len(shots.played)), float64(d.me.State.Frame)-0.5, 0.5)
		testkit.Equal(t, "undone", len(shots.undone), 0)
	}
}

func TestAnEffectThatAReplayUndoesIsTakenBack(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	shots := d.listen()
	d.step = func(b rig.Body, in move) rig.Body {
		if in.fire && b.Y == 0 { // not while stunned
			shots.Emit(1)
		}
		return b
	}
	d.run(2 * time.Second)
	d.me.State.Y = 1
	d.player.Step(move{fire: true})
	shots.want(t, []int{1}, nil)
	d.run(400 * ms)
	shots.want(t, []int{1}, []int{1})
}

func TestAWatchHearsOfWhatOnlyTheServerDidAndOfWhatItRefused(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	shots := d.listen()
	d.player.Watch(func(before, after rig.Body) {
		if after.Frame > before.Frame {
			shots.Emit(after.Frame)
		}
	})
	d.serveWith(func(b rig.Body, _ move) rig.Body { return b })
	d.input = func() move { return move{} }
	d.run(2 * time.Second)
	d.me.State.Frame++
	d.run(time.Second)
	shots.want(t, []int{1}, nil)
	d.player.Step(move{fire: true})
	d.run(time.Second)
	shots.want(t, []int{1, 2}, []int{2})
}

func TestAFlashIsTheSameEffectThoughACorrectionMovesIt(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	var seen []rig.Body
	flashes, err := netclient.NewEffects(d.player, func(rig.Body) {
		now, _ := d.player.State() // a callback may call the predictor
		seen = append(seen, now)
	}, netclient.EffectsConfig[rig.Body]{Match: func(a, b rig.Body) bool { return a.Frame == b.Frame }})
	testkit.Must(t, err)
	d.step = func(b rig.Body, in move) rig.Body {
		if b = step(b, in); in.fire {
			flashes.Emit(b)
		}
		return b
	}
	d.run(2 * time.Second)
	d.me.State.X += 50
	_, after := d.player.Step(move{fire: true})
	d.run(time.Second)
	testkit.Equal(t, "flashes", slices.Equal(seen, []rig.Body{after}), true)
}

func TestAFloodOfEffectsIsCappedCountedAndOver(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	sparks, flood := d.listen(), 1000
	d.step = func(b rig.Body, in move) rig.Body {
		for i := 1; in.fire && i <= flood; i++ {
			sparks.Emit(i)
		}
		return b
	}
	d.run(2 * time.Second)
	d.player.Step(move{fire: true})
	d.run(time.Second)
	sparks.want(t, upTo(64), nil)
	testkit.Equal(t, "dropped", d.Client.Stats().Dropped, 1000-64)
	testkit.Error(t, d.player.Err(), "a tick may announce 64")

	sparks.played, flood = nil, 2
	d.player.Step(move{fire: true})
	sparks.want(t, upTo(2), nil)
}

func TestEffectsOutsideAPredictorsStep(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	clicks := d.listen()
	clicks.Emit(1)
	(*netclient.Effects[int])(nil).Emit(2) // as on the server
	clicks.want(t, []int{1}, nil)
	_, err := netclient.NewEffects(nil, func(int) {}, netclient.EffectsConfig[int]{})
	testkit.Error(t, err, "needs a predictor")
	_, err = netclient.NewEffects(d.player, nil, netclient.EffectsConfig[int]{})
	testkit.Error(t, err, "play function")
}

func TestEffectsPressesAndTargetsAllocateNothing(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	var sounds *netclient.Effects[int]
	var targets *netclient.Targets[rig.Body]
	p := newPredictor(r, 1, func(b rig.Body, in move) rig.Body {
		for id := range targets.All() {
			if in.fire {
				sounds.Emit(int(id))
			}
		}
		return step(b, in)
	})
	played := 0
	sounds, err := netclient.NewEffects(p, func(int) { played++ }, netclient.EffectsConfig[int]{OnUndo: func(int) {}})
	testkit.Must(t, err)
	targets, err = netclient.NewTargets(p, r.Store.All())
	testkit.Must(t, err)
	netclient.SetPresses(r.Stream, fireButton)
	p.Watch(func(_, _ rig.Body) {})
	p.SetRendered(true)

	snapshot, ticks := rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0), rig.At(2, 0)}}, 0
	frame := func() {
		ticks++
		r.Clock.Elapsed = netclient.TickTime(ticks, 60)
		snapshot.Time, snapshot.Entities[0].Ack = r.Clock.Elapsed, uint32(max(0, ticks-6))
		testkit.Must(t, r.Stream.Push(snapshot))
		p.Step(move{dx: 1, fire: ticks%2 == 0})
		r.Sys.Render()
	}
	for range 600 {
		frame()
	}
	played = 0
	testkit.Equal(t, "allocations in a frame", testing.AllocsPerRun(99, frame), 0)
	testkit.Equal(t, "effects in 100 frames, of two targets", played, 100)
}
