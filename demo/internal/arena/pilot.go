package arena

import (
	"math"
	"math/rand/v2"

	"github.com/netlerp/netlerp/components/blend"
)

// Pilot flies a ship for the server's drones and for bots. It cruises in
// curves, stops and dashes, since those are the moves that are hard to smooth.
type Pilot struct {
	rand          *rand.Rand
	heading, turn float32 // radians, and radians a tick
	throttle      float32
	left          int // ticks of this manoeuvre
}

// NewPilot returns a pilot whose choices follow from the seed.
func NewPilot(seed uint64) *Pilot {
	r := rand.New(rand.NewPCG(seed, 0))
	return &Pilot{rand: r, heading: 2 * math.Pi * r.Float32()}
}

// Fly returns the next tick's input, which does not fire.
func (p *Pilot) Fly(s Ship) Input {
	dash := false
	if p.left--; p.left < 0 {
		p.left, p.throttle, p.turn = 40+p.rand.IntN(70), 1, (p.rand.Float32()-0.5)*0.08
		switch p.rand.IntN(6) {
		case 0:
			p.left, p.throttle = p.left/2, 0
		case 1:
			dash = !p.wallWithin(s, 300)
		}
	}
	p.heading += p.turn
	if p.wallWithin(s, 150) {
		p.heading = blend.Radians(p.heading, Vec{Width / 2, Height / 2}.Sub(s.Pos).Angle(), 0.07)
	}
	return Input{Move: Toward(p.heading).Times(p.throttle), Aim: blend.Radians(s.Aim, p.heading, 0.2), Dash: dash}
}

func (p *Pilot) wallWithin(s Ship, distance float32) bool {
	ahead := s.Pos.Add(Toward(p.heading).Times(distance))
	return min(ahead.X, ahead.Y, Width-ahead.X, Height-ahead.Y) < wall
}
