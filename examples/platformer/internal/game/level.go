// Package game is the platformer without its window: the rules, a server with a
// bot, and a client that predicts. Distances are in pixels, and speeds in pixels a tick.
package game

import (
	"math"
	"time"
)

// The screen, and the things on it.
const (
	Width, Height             = 320, 180
	PlayerWidth, PlayerHeight = 10, 14
	BallRadius                = 6
	LiftWidth, LiftY          = 48, 124
	FloorY                    = 164

	liftLeft, liftRight = 56, 264
	liftSpeed           = 120 // a second
	gravity             = 0.25
)

// Ledge is a surface to stand on. One can jump through it from below.
type Ledge struct{ X, Y, Width float64 }

// Ledges are those that stand still.
var Ledges = [...]Ledge{{0, FloorY, Width}, {0, LiftY, liftLeft}, {liftRight, LiftY, Width - liftRight}, {128, 84, 64}}

// catches reports whether something that falls from one height to another lands on the ledge.
func (l Ledge) catches(x, halfWidth, from, to float64) bool {
	return from <= l.Y && to >= l.Y && x+halfWidth > l.X && x-halfWidth < l.X+l.Width
}

// Lift is the moving platform.
type Lift struct{ X, VX float64 }

// At returns the lift at a server time, one tick on from l.
func (l Lift) At(now time.Duration) Lift {
	const travel = liftRight - liftLeft - LiftWidth
	x := liftLeft + math.Abs(math.Mod(now.Seconds()*liftSpeed, 2*travel)-travel)
	return Lift{x, x - l.X}
}

func (l Lift) ledge() Ledge { return Ledge{l.X, LiftY, LiftWidth} }

// overLift reports whether a player is where the lift can carry them.
func overLift(p Player) bool { return p.X > liftLeft && p.X < liftRight && p.Y < LiftY+8 }
