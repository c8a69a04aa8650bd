// Package yard is a small game with a level, for tests: a floor at y = 0, with
// y growing upwards, and a thin wall.
package yard

import (
	"math"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
)

// The wall lies between these, and has no top.
const (
	WallLeft  = 600.0
	WallRight = 602.0
)

// Gravity is in pixels a tick, for each tick.
const Gravity = 0.75

// Body is a point that falls. Its velocity is in pixels a tick.
type Body struct {
	X, Y, VX, VY float64
	Aim          float64
	Bounce       float64 // the share of its speed that it keeps at the floor
	Weightless   bool
	Airborne     bool
}

// Blend blends the position and the aim.
func Blend(a, b Body, t float64) Body {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	a.Aim = blend.Float(a.Aim, b.Aim, t)
	return a
}

// Position is where a Body keeps its position.
func Position(b *Body) (x, y *float64) { return &b.X, &b.Y }

// Physics is all that the game can say of its level.
var Physics = netclient.Physics[Body]{Slide: Slide, Step: Step}

// Slide keeps a body above the floor, and on its own side of the wall.
func Slide(from, to Body) Body {
	if to.Y = max(to.Y, 0); from.X <= WallLeft {
		to.X = min(to.X, WallLeft)
	} else {
		to.X = max(to.X, WallRight)
	}
	return to
}

// Step is one tick of 60 in a second.
func Step(b Body) Body {
	if !b.Weightless {
		b.VY -= Gravity
	}
	wanted := b
	wanted.X, wanted.Y = b.X+b.VX, b.Y+b.VY
	if b = Slide(b, wanted); b.Y != wanted.Y {
		b.VY *= -b.Bounce
	}
	b.Airborne = b.Y > 0
	return b
}

// Apart is the distance between two bodies.
func Apart(a, b Body) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }
