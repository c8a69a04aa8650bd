// Package arena is what the demo's server and clients share: the rules of a
// ship, and the channels that cross the network.
package arena

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
)

// The game's pace.
const (
	TickRate = 60
	Tick     = time.Second / TickRate
)

// The game's measures, in pixels.
const (
	Width     = 1120
	Height    = 630
	Radius    = 17 // of a ship
	Range     = 620
	Speed     = 250 // a second
	dashSpeed = 760
	wall      = Radius + 12
)

// FullHealth is the number of hits that destroy a ship.
const FullHealth = 4

const (
	grip        = 0.12 // how much nearer a ship comes to the wanted velocity in a tick
	reloadTicks = 15
	dashTicks   = 11
	restTicks   = 50 // from the end of a dash to the next
)

// Ship is the state of a player or a drone.
type Ship struct {
	Pos      Vec     `wire:"round=1/16"`
	Vel      Vec     `wire:"round=1"`
	Aim      float32 `wire:"round=1/128"` // radians
	Health   uint8   // 0 while waiting to respawn
	Reload   uint8   // ticks until it can fire
	Recharge uint8   // ticks until it can dash
	Kills    uint16
}

// Alive reports whether the ship is in play.
func (s Ship) Alive() bool { return s.Health > 0 }

// Dashing reports whether the ship is in the midst of a dash.
func (s Ship) Dashing() bool { return s.Recharge > restTicks }

// Loaded reports whether the ship can fire in the next tick.
func (s Ship) Loaded() bool { return s.Reload <= 1 }

// Recharged reports whether the ship can dash in the next tick.
func (s Ship) Recharged() bool { return s.Recharge <= 1 }

// Input is what a player does in one tick.
type Input struct {
	Move       Vec     `wire:"round=1/128"` // at most of length 1
	Aim        float32 `wire:"round=1/2048"`
	Fire, Dash bool
	// Uncompensated has a shot judged against the present, to show why not to.
	Uncompensated bool
	// Target is the ship that the [Ruling] on a shot is to tell of. It does not decide what is hit.
	Target netclient.ID
}

// Step is one tick of a ship. It is pure: the server runs it, and each client
// runs it ahead for its own ship. It trusts nothing in the input.
func Step(s Ship, in Input) Ship {
	if !s.Alive() {
		return s
	}
	s.Aim = float32(math.Remainder(float64(in.Aim), 2*math.Pi))
	s.Reload, s.Recharge = max(s.Reload, 1)-1, max(s.Recharge, 1)-1
	if in.Fire && s.Reload == 0 {
		s.Reload = reloadTicks
	}

	switch {
	case in.Dash && s.Recharge == 0 && in.Move != Vec{}:
		s.Vel, s.Recharge = Toward(in.Move.Angle()).Times(dashSpeed), dashTicks+restTicks
	case !s.Dashing():
		wanted := in.Move.Times(Speed / max(in.Move.Len(), 1))
		s.Vel = blend.Vec(s.Vel, wanted, grip)
	}
	if in.Move == (Vec{}) && s.Vel.Len() < 1 {
		s.Vel = Vec{} // a ship at rest costs nothing to send
	}
	s.Pos.X, s.Vel.X = advance(s.Pos.X, s.Vel.X, Width)
	s.Pos.Y, s.Vel.Y = advance(s.Pos.Y, s.Vel.Y, Height)
	return s
}

// advance moves along one axis, and stops at the walls.
func advance(pos, vel, size float32) (newPos, newVel float32) {
	pos += vel / TickRate
	if inside := betweenWalls(pos, size); inside != pos {
		return inside, 0
	}
	return pos, vel
}

func betweenWalls(pos, size float32) float32 { return max(wall, min(pos, size-wall)) }

// Physics tells both ends how ships move, so that no guess takes one through a wall.
var Physics = netclient.Physics[Ship]{Slide: slide, Step: flyOn, Rate: TickRate}

func slide(_, to Ship) Ship {
	to.Pos = Vec{betweenWalls(to.Pos.X, Width), betweenWalls(to.Pos.Y, Height)}
	return to
}

// flyOn is a tick in which the pilot keeps the ship's course. A snapshot has no input, so the velocity stands for it.
func flyOn(s Ship) Ship { return Step(s, Input{Move: s.Vel.Times(1.0 / Speed), Aim: s.Aim}) }

// Fired reports whether a step fired a shot.
func Fired(before, after Ship) bool { return after.Reload > before.Reload }

// Blend mixes two states of a ship. The fields that it leaves alone step.
func Blend(a, b Ship, t float64) Ship {
	a.Pos = blend.Vec(a.Pos, b.Pos, t)
	a.Vel = blend.Vec(a.Vel, b.Vel, t)
	a.Aim = blend.Radians(a.Aim, b.Aim, t)
	return a
}

// Position tells both ends where a ship is, for curves and guesses.
func Position(s *Ship) (x, y *float32) { return &s.Pos.X, &s.Pos.Y }

// Same reports whether a prediction is close enough to need no correction.
// It allows for processors that round differently.
func Same(a, b Ship) bool { return a.Pos.Sub(b.Pos).Len() < 0.01 }
