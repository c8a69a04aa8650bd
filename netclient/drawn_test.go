package netclient_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// walk moves at 100 px/s for 40 s of frames, and checks each frame's steps once the clocks have settled.
func (m *match) walk(frame time.Duration, updates func(i int) int, check func(local, remote float64)) {
	var local, remote float64
	for i := range int(40 * time.Second / frame) {
		m.Wait(m.Clock.Elapsed + frame)
		for range updates(i) {
			m.update(move{dx: rig.Walk(tick)})
		}
		m.Sys.Render()
		if drawnX(m.player) < local {
			m.T.Fatalf("the player stepped back in frame %d", i)
		}
		if m.Clock.Elapsed > 6*time.Second {
			check(drawnX(m.player)-local, m.X(2)-remote)
		}
		local, remote = drawnX(m.player), m.X(2)
	}
}

func TestThePlayerAndItsCameraAreSmoothAtAnyRefreshRate(t *testing.T) {
	for _, hz := range []float64{50, 59.94, 60, 60.05, 75, 120.02, 144, 240, 240.1} {
		t.Run(fmt.Sprint(hz), func(t *testing.T) {
			m, frame := newMatch(t), netclient.TickTime(1, hz)
			ticksBy := func(i int) int { return int(math.Round(float64(i) * 60 / hz)) }
			m.walk(frame, func(i int) int { return ticksBy(i+1) - ticksBy(i) }, func(local, remote float64) {
				testkit.Near(t, "the player's step", local/rig.Walk(frame), 1, 0.05)
				testkit.Near(t, "the change of the gap on screen", local-remote, 0, 0.05)
				testkit.Near(t, "the picture's lag behind the simulation", m.simulated()-drawnX(m.player), rig.Walk(tick), rig.Walk(tick))
			})
			testkit.Equal(t, "corrections", m.Client.Stats().Corrections, 0)
		})
	}
}

func TestClumpedUpdatesDoNotShow(t *testing.T) {
	newMatch(t).walk(tick, func(i int) int { return [...]int{1, 0, 2}[i%3] }, func(local, _ float64) {
		testkit.Near(t, "the player's step", local/rig.Walk(tick), 1, 0.05)
	})
}

func TestACorrectionIsEasedOutByItsHalfLife(t *testing.T) {
	for _, frame := range []time.Duration{ms, 10 * ms, 50 * ms} {
		r := rig.New(t, 0, netclient.Config{})
		p := newPredictor(r, 1, step)
		r.Send(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 110)}})
		r.Send(rig.Snapshot{Time: 60 * ms, Entities: []rig.Entity{rig.At(1, 100)}})
		r.Send(rig.Snapshot{Time: 170 * ms, Entities: []rig.Entity{{ID: 1, Teleports: 1, State: rig.Body{X: 900}}}})
		want := map[time.Duration]float64{50 * ms: 110, 100 * ms: 110, 150 * ms: 105, 200 * ms: 102.5, 250 * ms: 900}
		for now := range rig.Every(frame, 50*ms, 250*ms) {
			r.Frame(now)
			if x, ok := want[now]; ok {
				testkit.Near(t, "drawn at "+now.String(), drawnX(p), x, 1e-9)
			}
			if body, _ := p.State(); now >= 100*ms && now <= 200*ms {
				testkit.Equal(t, "simulated", body.X, 100)
			}
		}
		testkit.Equal(t, "corrections", r.Client.Stats().Corrections, 1)
	}
}

func TestANewLifeSnaps(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	p := newPredictor(r, 1, step)
	for life := range uint8(2) {
		at, x := time.Duration(life)*rig.Interval, 900*float64(life)
		r.Send(rig.Snapshot{Time: at, Entities: []rig.Entity{{ID: 1, Life: life, State: rig.Body{X: x}}}})
		r.Frame(at + rig.Latency)
		testkit.Equal(t, "drawn", drawnX(p), x)
	}
}

func TestAPredictedTeleportIsNotDrawnOnTheWay(t *testing.T) {
	m := newMatch(t)
	m.run(60, move{})
	drawnX(m.player)
	m.update(move{dx: 800})
	m.player.Snap()
	for range 20 {
		m.Frame(m.Clock.Elapsed + tick/4)
		testkit.Equal(t, "drawn", drawnX(m.player), 800)
	}
}

func TestLagGainedInAClumpOfUpdatesIsShed(t *testing.T) {
	m := newMatch(t)
	m.walk(tick, func(i int) int { return map[bool]int{true: 3, false: 1}[i == 30] }, func(float64, float64) {
		behind := (m.simulated() - drawnX(m.player)) / rig.Walk(tick)
		testkit.Near(t, "ticks behind", behind, 0.625, 0.51)
		if m.Clock.Elapsed > 20*time.Second { // one Update in each frame has left nothing to blend
			testkit.Near(t, "ticks behind, in the end", behind, 0.125, 0.01)
		}
	})
}

func TestACorrectionInMotionKeepsTheMotion(t *testing.T) {
	m := newMatch(t)
	m.run(300, move{dx: 2})
	m.body.X -= 10
	for range 60 {
		last := drawnX(m.player)
		m.run(1, move{dx: 2})
		// In one tick, a half-life of 50 ms takes 21% off the 10 px.
		testkit.Near(t, "step", drawnX(m.player)-last, 2-1.05, 1.1)
	}
	testkit.Equal(t, "simulated", m.simulated(), 710)
	testkit.Near(t, "drawn, a little over a tick behind", drawnX(m.player), 707.5, 0.5)
	testkit.Equal(t, "corrections", m.Client.Stats().Corrections, 1)
}

// sprite is an entity of a world that is a list of them.
type sprite struct {
	body   rig.Body
	buffer components.InterpolationBuffer[rig.Body]
}

type sprites struct{}

func (sprites) Valid(s *sprite) bool    { return s != nil }
func (sprites) Entry(s *sprite) *sprite { return s }

func TestRenderWritesThePlayerOnceAskedTo(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	var me sprite
	systems.Bind(d.Sys, d.Stream, sprites{}, func(s *sprite) *components.InterpolationBuffer[rig.Body] { return &s.buffer },
		func(rig.Entity) *sprite { return &me }, func(s *sprite, b rig.Body) { s.body = b }, func(*sprite) {})
	d.run(time.Second)
	testkit.Equal(t, "x in the world, by default", me.body.X, 0)
	testkit.Equal(t, "in the store, by default", d.Has(1), false)

	d.player.SetRendered(true)
	for range d.play(time.Second) {
		testkit.Equal(t, "x in the world and the store", [2]float64{me.body.X, d.X(1)}, [2]float64{d.drawn(), d.drawn()})
	}
	d.player.Release()
	for stride := range d.strides(time.Second, func() float64 { return me.body.X }) {
		testkit.Near(t, "stride, once released", stride, 0, 5)
	}
	d.player.Control(1)
	d.player.SetRendered(false)
	d.run(time.Second)
	testkit.Equal(t, "in the store, once switched off", d.Has(1), false)
}
