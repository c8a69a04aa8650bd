package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/yard"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

type physics = netclient.Physics[yard.Body]

// told are the ways to tell of the level that keep an entity out of it.
var told = map[string]physics{"Slide": {Slide: yard.Slide}, "Slide and Step": yard.Physics}

// hopper runs to the left, and jumps for 40 ticks in each 90.
func hopper(t *testing.T, p physics) *yard.Match {
	t.Helper()
	m := yard.NewMatch(t, netclient.Config{}, yard.Blend, p, yard.Body{VX: -6})
	m.Play = func(tick int) {
		if tick%90 == 0 {
			m.Bodies[0].State.VY = 20 * yard.Gravity
		}
	}
	return m
}

func TestAPlayerWhoLandsInAStallIsNeverInsideTheFloor(t *testing.T) {
	deepest := func(p physics, stall int) (depth float64, inexact int) {
		m := hopper(t, p)
		m.Every = 1
		m.Stall(5*90+36, stall)
		m.Run(10*time.Second, func(f yard.Seen) {
			rewound, _ := f.Rewind.At(1)
			if depth = max(depth, -f.Drawn[1].Y, -rewound.State.Y); f.Rewind.Verdict != netserver.Exact {
				inexact++
			}
		})
		return depth, inexact
	}
	for _, stall := range []int{5, 15} {
		if depth, _ := deepest(physics{}, stall); depth < 10 {
			t.Fatalf("with no level, a stall of %d ticks sinks only %v px, so this shows nothing", stall, depth)
		}
		for name, p := range told {
			depth, inexact := deepest(p, stall)
			testkit.Equal(t, fmt.Sprint("the depth with ", name, ", and a stall of ", stall), depth, 0)
			if stall == 5 {
				testkit.Equal(t, "inexact rewinds with "+name, inexact, 0)
			}
		}
	}
}

func TestWithNoLevelAnEntityLeavesAWallWhenSnapshotsReturn(t *testing.T) {
	const first, stall = 290, 24
	m, deepest := yard.NewMatch(t, netclient.Config{}, yard.Blend, physics{}, yard.Body{VX: 2}), 0.0
	m.Every = 1
	m.Stall(first, stall)
	m.Run(7*time.Second, func(f yard.Seen) {
		depth := f.Drawn[1].X - yard.WallLeft
		if deepest = max(deepest, depth); depth > 0 && f.Now > netclient.TickTime(first+stall, 60)+100*ms {
			t.Fatalf("at %v it is still %v px into the wall", f.Now, depth)
		}
	})
	testkit.Near(t, "how far in the guess went", deepest, 25, 15)
}

func TestAThinWallIsNotCrossedWhenTheServerStops(t *testing.T) {
	for name, p := range told {
		m, furthest := yard.NewMatch(t, netclient.Config{}, yard.Blend, p, yard.Body{VX: 2}), 0.0
		m.Stall(285, 1000)
		m.Run(7*time.Second, func(f yard.Seen) { furthest = max(furthest, f.Drawn[1].X) })
		testkit.Equal(t, "the furthest x with "+name, furthest, yard.WallLeft)
	}
}

func TestWithTheStepABallTouchesTheFloorBetweenSnapshots(t *testing.T) {
	// The greatest distance from the truth, which is known at each tick.
	worst := func(p physics) (off float64) {
		truth := []yard.Body{{Y: 110, VX: -3, Bounce: 1}}
		delay := 205 * ms
		m := yard.NewMatch(t, netclient.Config{MinDelay: delay, MaxDelay: delay}, yard.Blend, p, truth[0])
		m.Every = 6
		m.Run(4*time.Second, func(f yard.Seen) {
			tick, part := math.Modf(60 * f.View.Seconds())
			for len(truth) < int(tick)+2 {
				truth = append(truth, yard.Step(truth[len(truth)-1]))
			}
			off = max(off, yard.Apart(f.Drawn[1], yard.Blend(truth[int(tick)], truth[int(tick)+1], part)))
		})
		return off
	}
	if cut := worst(physics{}); cut < 10 {
		t.Fatalf("a curve cuts off only %v px of a bounce, so this shows nothing", cut)
	}
	testkit.Near(t, "how far off it is with the step", worst(physics{Step: yard.Step}), 0, 1e-4)
}

// shooter flies to the left, and fires a bullet every 42 ticks that lives for 30.
func shooter(t *testing.T, p physics) *yard.Match {
	t.Helper()
	m := yard.NewMatch(t, netclient.Config{}, yard.Blend, p, yard.Body{Y: 50, VX: -5, Weightless: true})
	m.Play = func(tick int) {
		switch bullet := m.Bodies[0]; tick % 42 {
		case 0:
			bullet.ID, bullet.State.VX = netclient.ID(tick), -13
			m.Bodies = append(m.Bodies, bullet)
		case 30:
			m.Bodies = m.Bodies[:1]
		}
	}
	return m
}

func TestABulletFliesFromItsFirstFrame(t *testing.T) {
	for name, c := range map[string]struct {
		physics  physics
		coasting bool
		delay    time.Duration
	}{
		"in the present, with the step":     {physics: physics{Step: yard.Step}},
		"further back, if it only coasts":   {coasting: true, delay: 50 * ms},
		"in the present, coasting, stepped": {physics: physics{Step: yard.Step}, coasting: true},
	} {
		m, seen := shooter(t, c.physics), map[netclient.ID]bool{}
		m.Stream.SetCoasting(c.coasting)
		m.Run(12200*ms, func(f yard.Seen) {
			for id, bullet := range f.Drawn {
				flown := 60*f.View.Seconds() - float64(id) + 1
				if id > 300 && flown < 27 {
					seen[id] = true
					testkit.Near(t, name+": its lead on the ship", f.Drawn[1].X-bullet.X, 8*flown, 0.5)
				}
			}
		})
		testkit.Equal(t, name+": bullets", len(seen), 10)
		testkit.Near(t, name+": the delay", m.Client.Stats().Delay, c.delay, 18*ms)
	}
}

func TestAStepThatGuessesBadlyLosesByItself(t *testing.T) {
	rising := func(b yard.Body) yard.Body { b.VY += 3; return yard.Step(b) }
	m := yard.NewMatch(t, netclient.Config{}, yard.Blend, physics{Step: rising}, yard.Body{VX: -3})
	wrong := 0.0
	m.Run(6*time.Second, func(f yard.Seen) {
		off := yard.Apart(f.Drawn[1], yard.Body{X: -180 * f.View.Seconds()})
		if wrong = max(wrong, off); f.Now > 3*time.Second {
			testkit.Near(t, "how far off it is", off, 0, 0.01)
		}
	})
	if wrong < 1 {
		t.Fatal("the step was never used")
	}
	testkit.Near(t, "the delay", m.Client.Stats().Delay, 0, 3*ms)
}

func TestAWildStepOrSlideSpoilsOnlyItsEntityAndOnlyWhileItLasts(t *testing.T) {
	for _, wild := range []float64{math.NaN(), math.Inf(-1), 1e12} {
		spoil := func(b yard.Body) yard.Body {
			if b.Aim == 1 {
				b.X = wild
			}
			return b
		}
		for name, p := range map[string]physics{
			"Step":  {Step: func(b yard.Body) yard.Body { return spoil(yard.Step(b)) }},
			"Slide": {Slide: func(from, to yard.Body) yard.Body { return spoil(yard.Slide(from, to)) }},
		} {
			m := yard.NewMatch(t, netclient.Config{}, yard.Blend, p, yard.Body{VX: -3}, yard.Body{VX: -3})
			m.Play = func(tick int) { m.Bodies[0].State.Aim = map[bool]float64{true: 1}[tick/30 == 8] }
			m.Run(7*time.Second, func(f yard.Seen) {
				what, truth := fmt.Sprintf("at %v, with a %s that gives %v, ", f.View, name, wild), -180*f.View.Seconds()
				if f.Now > 3*time.Second {
					testkit.Near(t, what+"the other entity", f.Drawn[2].X, truth, 0.5)
				}
				if f.View > 4650*ms {
					testkit.Near(t, what+"the entity", f.Drawn[1].X, truth, 0.5)
				}
			})
		}
	}
}
