package game

import (
	"math"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

const (
	runSpeed, jumpSpeed, starSpeed = 2, 5, 4
	swingTicks, reloadTicks        = 12, 20
)

// Controls are what the player is holding down.
type Controls struct {
	Move         int8 // -1 is left, and 1 right
	Jump         bool `net:"press"`
	Throw, Swing bool
}

// Player is a character. X, Y is the middle of its feet.
type Player struct {
	X, Y                float64 `net:"position"`
	VX, VY              float64
	Move, Facing        int8
	Standing, Riding    bool
	Swing, Reload, Stun uint8 // ticks left
	Throws, Hits        uint8 // made, and taken
	Bot                 bool
}

// Box is what a blow can hit.
func (p Player) Box() netserver.Box {
	return netserver.Box{X: p.X - PlayerWidth/2, Y: p.Y - PlayerHeight, Width: PlayerWidth, Height: PlayerHeight}
}

// Reach is what a swing covers.
func (p Player) Reach() netserver.Box {
	return netserver.Box{X: p.X + 11*float64(p.Facing) - 8, Y: p.Y - PlayerHeight, Width: 16, Height: PlayerHeight}
}

// Step moves a player by one tick, given the lift as that tick leaves it.
func (p Player) Step(in Controls, lift Lift) Player {
	p.Swing, p.Reload, p.Stun = countDown(p.Swing), countDown(p.Reload), countDown(p.Stun)
	if p.Move = max(-1, min(in.Move, 1)); p.Stun == 0 {
		p.act(in)
	}

	dx := p.VX
	if p.VY += gravity; p.Riding {
		dx += lift.VX
	}
	box, _, stopped := slide(p.Box(), dx, p.VY)
	if p.Riding = lift.catches(p.Box(), box); p.Riding {
		box.Y, stopped = LiftY-PlayerHeight, true
	}
	p.X, p.Y, p.Standing = box.X+PlayerWidth/2, box.Y+PlayerHeight, stopped && p.VY > 0
	if stopped {
		p.VY = 0
	}
	return p
}

func (p *Player) act(in Controls) {
	if p.VX = runSpeed * float64(p.Move); p.Move != 0 {
		p.Facing = p.Move
	}
	if in.Jump && p.Standing {
		p.VY = -jumpSpeed
	}
	if in.Swing && p.Swing == 0 {
		p.Swing = swingTicks
	}
	if in.Throw && p.Reload == 0 {
		p.Reload, p.Throws = reloadTicks, p.Throws+1
	}
}

func (p *Player) knock(direction float64) {
	p.VX, p.VY = 1.5*direction, -2.5
	p.Stun = 20
	p.Hits++
}

func countDown(ticks uint8) uint8 { return max(ticks, 1) - 1 }

// Ball rolls, bounces and is pushed. X, Y is its centre.
type Ball struct {
	X, Y   float64 `net:"position"`
	VX, VY float64
}

func (b Ball) box() netserver.Box {
	return netserver.Box{X: b.X - BallRadius, Y: b.Y - BallRadius, Width: 2 * BallRadius, Height: 2 * BallRadius}
}

// Step moves a ball by one tick.
func (b Ball) Step() Ball {
	b.VX, b.VY = b.VX*0.98, b.VY+gravity
	box, stoppedX, stoppedY := slide(b.box(), b.VX, b.VY)
	if b.X, b.Y = box.X+BallRadius, box.Y+BallRadius; stoppedX {
		b.VX = -b.VX
	}
	if stoppedY {
		b.VY = min(0, 0.5-0.7*b.VY)
	}
	return b
}

// push stops a player at a ball, and sets that rolling. Pushes add up, so it does
// not matter that a client takes the players in another order than the server.
func push(p *Player, b *Ball) {
	const apart = PlayerWidth/2 + BallRadius
	if math.Abs(b.X-p.X) >= apart || b.Y-BallRadius >= p.Y || b.Y+BallRadius <= p.Y-PlayerHeight {
		return
	}
	side := math.Copysign(1, b.X-p.X)
	p.X, b.VX = b.X-side*apart, b.VX+0.6*side
}

// Star is what a player throws. Owner and Throw tell it from every other.
type Star struct {
	X, Y   float64 `net:"position"`
	VX, VY float64
	Owner  netclient.ID `net:"key"`
	Throw  uint8        `net:"key"`
}

func throw(id netclient.ID, p Player) Star {
	return Star{X: p.X + 4*float64(p.Facing), Y: p.Y - 8, VX: starSpeed * float64(p.Facing), VY: -1, Owner: id, Throw: p.Throws}
}

func (s Star) box() netserver.Box { return netserver.Box{X: s.X - 1, Y: s.Y - 1, Width: 2, Height: 2} }

// Step moves a star by one tick, and reports whether it is still in flight.
func (s Star) Step() (Star, bool) {
	s.VY += gravity / 8
	s.X, s.Y = s.X+s.VX, s.Y+s.VY
	return s, !solid(s.box())
}
