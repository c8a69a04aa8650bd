// Package game is the platformer without its window: the rules, a bot, and in
// net.go what crosses the network. Distances are in pixels, and speeds in pixels a tick.
package game

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/netserver"
)

// The screen, and the things on it.
const (
	Width        = 320
	Height       = 180
	PlayerWidth  = 10
	PlayerHeight = 14
	BallRadius   = 6
	LiftWidth    = 48
	LiftY        = 124
	FloorY       = 164

	liftLeft, liftRight = 56, 264
	liftSpeed           = 120 // a second
	gravity             = 0.25
)

// Solids are the floor, three ledges and the walls beyond the screen.
var Solids = [...]netserver.Box{
	{X: 0, Y: FloorY, Width: Width, Height: Height - FloorY},
	{X: 0, Y: LiftY, Width: liftLeft, Height: 8},
	{X: liftRight, Y: LiftY, Width: Width - liftRight, Height: 8},
	{X: 128, Y: 84, Width: 64, Height: 8},
	{X: -Width, Y: -Height, Width: Width, Height: 2 * Height},
	{X: Width, Y: -Height, Width: Width, Height: 2 * Height},
}

func overlap(a, b netserver.Box) bool {
	return a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height
}

func solid(b netserver.Box) bool {
	for _, s := range &Solids {
		if overlap(b, s) {
			return true
		}
	}
	return false
}

// slide moves a box across and then down, and reports along which it was stopped.
func slide(b netserver.Box, dx, dy float64) (moved netserver.Box, stoppedX, stoppedY bool) {
	b.X += dx
	for _, s := range &Solids {
		if overlap(b, s) {
			b.X, stoppedX = outside(b.X, b.Width, s.X, s.Width), true
		}
	}
	b.Y += dy
	for _, s := range &Solids {
		if overlap(b, s) {
			b.Y, stoppedY = outside(b.Y, b.Height, s.Y, s.Height), true
		}
	}
	return b, stoppedX, stoppedY
}

// sweep is slide for a way of any length. It takes steps too short to pass through a ledge.
func sweep(b netserver.Box, dx, dy float64) netserver.Box {
	const longest = 6
	steps := min(math.Ceil(max(math.Abs(dx), math.Abs(dy))/longest), Width/longest)
	for range int(steps) {
		b, _, _ = slide(b, dx/steps, dy/steps)
	}
	return b
}

// outside puts a span against the nearer end of another.
func outside(start, length, otherStart, otherLength float64) float64 {
	if start+length/2 < otherStart+otherLength/2 {
		return otherStart - length
	}
	return otherStart + otherLength
}

// Lift is the moving platform.
type Lift struct {
	X, Y float64 `net:"position"`
	VX   float64
}

// At returns the lift at a server time, one tick on from l.
func (l Lift) At(now time.Duration) Lift {
	const travel = liftRight - liftLeft - LiftWidth
	x := liftLeft + math.Abs(math.Mod(now.Seconds()*liftSpeed, 2*travel)-travel)
	return Lift{x, LiftY, x - l.X}
}

// catches reports whether a box lands on the lift as it moves. One can jump through from below.
func (l Lift) catches(from, to netserver.Box) bool {
	return from.Y+from.Height <= LiftY && to.Y+to.Height > LiftY && to.X+to.Width > l.X && to.X < l.X+LiftWidth
}
