package game

import (
	"iter"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// These functions are one tick of the world. The server runs them on everything,
// and a client on what it predicts.

// A Puff is a burst of specks. Its keys tell a replay that it is the same one,
// though a correction may have moved it.
type Puff struct {
	X, Y  float64
	Cause Cause        `net:"key"`
	By    netclient.ID `net:"key"`
	Throw uint8        `net:"key"`
}

// A Cause is what makes a puff.
type Cause uint8

// The causes.
const (
	Jumped  Cause = iota
	Struck        // by a star or a sword
	Fizzled       // the server did not let the player throw
)

// play moves a player by their controls.
func play(w netlerp.World, p *Player, in Controls) {
	before, id := *p, Players.ID(w, p)
	walk(w, p, in)
	if before.Standing && p.VY < 0 && p.Stun == 0 {
		Puffs.Announce(w, Puff{X: before.X, Y: before.Y, Cause: Jumped, By: id})
	}
	if p.Throws != before.Throws {
		Stars.Add(w, throw(id, *p))
	}
	if s, ok := w.(*netlerp.Server); ok && p.Swing == swingTicks {
		swing(s, p)
	}
}

func walk(w netlerp.World, p *Player, in Controls) {
	*p = p.Step(in, theLift(w))
	for ball := range Balls.All(w) {
		push(p, ball)
	}
}

// moveUnsteered moves a player whose controls this end does not have.
func moveUnsteered(w netlerp.World, p *Player) bool {
	if s, onServer := w.(*netlerp.Server); !onServer {
		walk(w, p, Controls{Move: p.Move}) // a guess that the rival keeps going
	} else if p.Bot {
		play(s, p, botControls(s, p))
	}
	return true
}

func moveLift(w netlerp.World, lift *Lift) bool {
	*lift = lift.At(w.Time())
	return true
}

func moveBall(_ netlerp.World, ball *Ball) bool {
	*ball = ball.Step()
	return true
}

// moveStar flies a star until it meets a wall, or a player where its thrower sees them.
func moveStar(w netlerp.World, star *Star) (flying bool) {
	type point = struct{ X, Y float64 }
	from := point{star.X, star.Y}
	*star, flying = star.Step()

	thrower, _ := Players.Find(w, star.Owner)
	target, hit := Players.Hit(w, from, point{star.X, star.Y}, thrower)
	hit = hit && !inPresent(*target, theBall(w))
	for p := range touchedInPresent(w, star.box(), star.Owner) {
		target, hit = p, true
	}
	if hit {
		Puffs.Announce(w, Puff{X: star.X, Y: star.Y, Cause: Struck, By: star.Owner, Throw: star.Throw})
		if _, onServer := w.(*netlerp.Server); onServer {
			target.knock(star.VX / starSpeed)
		}
	}
	return flying && !hit
}

// touchedInPresent yields the players in an area whom clients predict. They are
// not seen in the past, and so are not rewound.
func touchedInPresent(w netlerp.World, area netserver.Box, except netclient.ID) iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for p := range Players.All(w) {
			if overlap(area, p.Box()) && inPresent(*p, theBall(w)) && Players.ID(w, p) != except && !yield(p) {
				return
			}
		}
	}
}

func theLift(w netlerp.World) Lift {
	for lift := range Lifts.All(w) {
		return *lift
	}
	return Lift{}
}

func theBall(w netlerp.World) Ball {
	for ball := range Balls.All(w) {
		return *ball
	}
	return Ball{}
}
