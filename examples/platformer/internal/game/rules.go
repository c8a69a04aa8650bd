package game

import (
	"math"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// The server and the client both run these functions, in the same order.

const (
	runSpeed, jumpSpeed, starSpeed = 2, 5, 4
	swingTicks, reloadTicks        = 12, 20
)

// Controls are what the player is holding down.
type Controls struct {
	Move               int8 // -1 is left, and 1 right
	Jump, Throw, Swing bool
}

// Player is a character. X, Y is the middle of its feet.
type Player struct {
	X, Y, VX, VY        float64
	Move, Facing        int8
	Standing, Riding    bool
	Swing, Reload, Stun uint8 // ticks left
	Throws, Hits        uint8 // made, and taken
	JumpHeld            bool  `wire:"-"`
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
	p.JumpHeld = in.Jump

	if p.Riding {
		p.X += lift.VX
	}
	p.X = max(PlayerWidth/2, min(p.X+p.VX, Width-PlayerWidth/2))
	from := p.Y
	p.VY += gravity
	p.Y += p.VY
	p.Riding = lift.ledge().catches(p.X, PlayerWidth/2, from, p.Y)
	if p.Standing = p.Riding; p.Riding {
		p.Y, p.VY = LiftY, 0
	}
	for _, l := range &Ledges {
		if l.catches(p.X, PlayerWidth/2, from, p.Y) {
			p.Y, p.VY, p.Standing = l.Y, 0, true
		}
	}
	return p
}

func (p *Player) act(in Controls) {
	if p.VX = runSpeed * float64(p.Move); p.Move != 0 {
		p.Facing = p.Move
	}
	if in.Jump && !p.JumpHeld && p.Standing {
		p.VY = -jumpSpeed
	}
	if in.Swing && p.Swing == 0 {
		p.Swing = swingTicks
	}
	if in.Throw && p.Reload == 0 {
		p.Reload, p.Throws = reloadTicks, p.Throws+1
	}
}

func countDown(ticks uint8) uint8 { return max(ticks, 1) - 1 }

// Ball rolls, bounces and is pushed. X, Y is its centre.
type Ball struct{ X, Y, VX, VY float64 }

// Step moves a ball by one tick.
func (b Ball) Step() Ball {
	from := b.Y + BallRadius
	b.VX, b.VY = b.VX*0.98, b.VY+gravity
	b.X, b.Y = b.X+b.VX, b.Y+b.VY
	if x := max(BallRadius, min(b.X, Width-BallRadius)); x != b.X {
		b.X, b.VX = x, -b.VX
	}
	for _, l := range &Ledges {
		if l.catches(b.X, 0, from, b.Y+BallRadius) {
			b.Y, b.VY = l.Y-BallRadius, min(0, 0.5-0.7*b.VY)
		}
	}
	return b
}

// push moves a ball out of a player's way, or the player if the ball is against a wall.
func push(p *Player, b *Ball) {
	const apart = PlayerWidth/2 + BallRadius
	if math.Abs(b.X-p.X) >= apart || b.Y-BallRadius >= p.Y || b.Y+BallRadius <= p.Y-PlayerHeight {
		return
	}
	side := math.Copysign(1, b.X-p.X)
	b.X, b.VX = max(BallRadius, min(p.X+side*apart, Width-BallRadius)), side*(runSpeed+0.3)
	p.X = b.X - side*apart
}

// Star is what a player throws. Owner and Throw tell it from every other.
type Star struct {
	X, Y, VX, VY float64
	Owner        netclient.ID
	Throw        uint8
}

func throw(id netclient.ID, p Player) Star {
	return Star{X: p.X + 4*float64(p.Facing), Y: p.Y - 8, VX: starSpeed * float64(p.Facing), VY: -1, Owner: id, Throw: p.Throws}
}

// Step moves a star by one tick, and reports whether it is still in flight.
func (s Star) Step() (Star, bool) {
	s.VY += gravity / 8
	s.X, s.Y = s.X+s.VX, s.Y+s.VY
	return s, s.X > 0 && s.X < Width && s.Y < FloorY
}
