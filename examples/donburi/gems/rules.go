// Package gems is a small game about collecting gems, less its keys and
// pictures, so that it runs with no display.
package gems

import (
	"github.com/quasilyte/gmath"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/online"
)

// The size of the field.
const (
	Width  = 960
	Height = 540
)

// Ship is a player or a bot.
type Ship struct {
	Pos   gmath.Vec
	Aim   gmath.Rad
	Score int32
}

// Gem drifts until a ship picks it up.
type Gem struct{ Pos gmath.Vec }

// What crosses the network. The server and the client share these.
var (
	schema      = online.NewSchema("gems/1")
	shipChannel = online.DeclareStream[Ship](schema, "ships", nil)
	gemChannel  = online.DeclareStream[Gem](schema, "gems", nil)
	steering    = online.DeclareInput[gmath.Vec](shipChannel, "steering", nil)
)

func blendShip(a, b Ship, t float64) Ship {
	a.Pos = blend.Vec(a.Pos, b.Pos, t)
	a.Aim = blend.Radians(a.Aim, b.Aim, t)
	return a // Score steps
}

func blendGem(a, b Gem, t float64) Gem { return Gem{blend.Vec(a.Pos, b.Pos, t)} }

func shipPosition(s *Ship) (x, y *float64) { return &s.Pos.X, &s.Pos.Y }

func gemPosition(g *Gem) (x, y *float64) { return &g.Pos.X, &g.Pos.Y }

func sameShip(a, b Ship) bool { return a.Pos.EqualApprox(b.Pos) && a.Aim.EqualApprox(b.Aim) }

// step is one tick of a ship, on the server and in prediction alike.
func step(s Ship, steer gmath.Vec) Ship {
	if !(steer.Len() > 0 && steer.Len() < 2) { // also refuses a client's NaN
		return s
	}
	s.Aim = s.Aim.RotatedTowards(steer.Angle(), 0.15)
	s.Pos = s.Pos.MoveInDirection(3, s.Aim)
	s.Pos = gmath.Vec{X: gmath.Clamp(s.Pos.X, 0, Width), Y: gmath.Clamp(s.Pos.Y, 0, Height)}
	return s
}
