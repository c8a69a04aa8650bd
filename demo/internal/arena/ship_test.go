package arena_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/internal/testkit"
)

var fresh = arena.Ship{Pos: arena.Vec{X: 100, Y: 300}, Health: arena.FullHealth}

func hold(s arena.Ship, in arena.Input, ticks int) (after arena.Ship, shots int) {
	for range ticks {
		before := s
		if s = arena.Step(s, in); arena.Fired(before, s) {
			shots++
		}
	}
	return s, shots
}

func TestAShipReachesItsSpeedAndComesToRest(t *testing.T) {
	s, _ := hold(fresh, arena.Input{Move: arena.Vec{X: 1, Y: -1}}, 60)
	testkit.Near(t, "speed on a diagonal", float64(s.Vel.Len()), arena.Speed, 0.5)
	s, _ = hold(s, arena.Input{}, 60)
	testkit.Equal(t, "the ship a tick later", arena.Step(s, arena.Input{}), s)
}

func TestHoldingFireShootsFourTimesASecond(t *testing.T) {
	_, shots := hold(fresh, arena.Input{Fire: true}, 2*arena.TickRate)
	testkit.Equal(t, "shots", shots, 8)
}

func TestADashIsFastAndMustRecharge(t *testing.T) {
	dash := arena.Input{Move: arena.Vec{X: 1}, Dash: true}
	s, _ := hold(fresh, dash, 1)
	testkit.Equal(t, "dashing at over twice the speed", s.Dashing() && s.Vel.X > 2*arena.Speed, true)
	s, _ = hold(s, dash, 55)
	testkit.Near(t, "speed while recharging", float64(s.Vel.X), arena.Speed, 5)
}

func TestAWreckDoesNothing(t *testing.T) {
	wreck := arena.Ship{Pos: fresh.Pos, Vel: arena.Vec{X: 100}}
	s, shots := hold(wreck, arena.Input{Move: arena.Vec{X: 1}, Fire: true, Dash: true}, 30)
	testkit.Equal(t, "wreck", s, wreck)
	testkit.Equal(t, "shots", shots, 0)
}

func TestNoInputGainsSpeedOrLeavesTheArena(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		number := func() float32 { return rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32).Draw(t, "number") }
		s := fresh
		for range 10 {
			in := arena.Input{Move: arena.Vec{X: number(), Y: number()}, Aim: number()}
			s, _ = hold(s, in, 40)
			inside := min(s.Pos.X, s.Pos.Y, arena.Width-s.Pos.X, arena.Height-s.Pos.Y) >= arena.Radius
			if ok := inside && s.Vel.Len() <= arena.Speed+0.01 && math.Abs(float64(s.Aim)) < 3.15; !ok {
				t.Fatalf("%+v led to %+v", in, s)
			}
		}
	})
}
