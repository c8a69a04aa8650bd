package main

import (
	"fmt"
	"image/color"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
)

const (
	haloRadius = 32   // of the ring that tells a player from a drone
	ghostScale = 1.35 // so that an outline shows even where a good guess puts the ship inside it
)

// drawField draws the floor, what is in the arena, and the score over that.
func (g *game) drawField(status online.Status) {
	c, score := g.canvas, g.score(status)
	c.drawFloor()
	c.clearCaptions()
	insideWall := arena.Vec{X: 2*margin + c.width(score, fontSize)/2, Y: -2.5 * margin}
	scoreArea := c.place(score, c.bottomLeft().Add(insideWall)) // first, so that the captions make way
	c.within(c.bounds(), g.drawArena)
	c.caption(score, scoreArea.centre(), 0, white)
}

func (g *game) drawArena() {
	c, id, remotes := g.canvas, g.player.ID(), g.player.Remotes()
	g.effects.greet(remotes)
	for _, r := range remotes {
		if g.settings.ghosts && r.Ghost.Alive() {
			c.sprite(c.ghost, r.Ghost.Pos, r.Ghost.Aim, ghostScale, ghostScale, faded(arena.Color(r.ID), 0.8))
		}
	}
	var players []namedShip
	for _, r := range remotes {
		drawShip(c, r.Ship, arena.Color(r.ID))
		if r.ID > host.Drones && id != 0 { // while disconnected, one of these is the player's own
			players = append(players, namedShip{r.Pos, playerName(r.ID), cream})
		}
	}
	if own, ok := g.player.Own.Drawn(); ok && own.Alive() && id != 0 {
		drawShip(c, own, white)
		c.keepClear(own.Pos, arena.Radius)
		players = append(players, namedShip{own.Pos, "you, " + playerName(id), silver})
	}
	for _, p := range players {
		c.disc(c.ring, p.at, haloRadius, lit(p.fill, 0.5))
	}
	for _, p := range players { // last, so that no ship covers a name
		drawNameTag(c, p)
	}
	g.effects.draw(c)
}

func playerName(id netclient.ID) string { return fmt.Sprint("player ", id-host.Drones) }

// A namedShip is a player's, which has a ring and a name tag.
type namedShip struct {
	at   arena.Vec
	name string
	fill color.RGBA
}

// drawNameTag hangs a name under a ship or, at the bottom wall, over it.
func drawNameTag(c *canvas, ship namedShip) {
	middle := c.beside(ship.at, haloRadius)
	if middle.Y+lineHeight > c.bottomLeft().Y {
		middle = c.beside(ship.at, -haloRadius)
	}
	tag := c.place(ship.name, middle)
	c.box(tag, ship.fill)
	c.caption(ship.name, tag.centre(), 0, night)
}

func drawShip(c *canvas, ship arena.Ship, tint color.RGBA) {
	const tail, flameLength = 15, 48
	c.disc(c.glow, ship.Pos, 50, lit(tint, 0.35))
	if ship.Dashing() {
		for i := float32(1); i <= 3; i++ {
			c.sprite(c.ship, ship.Pos.Sub(ship.Vel.Times(i*0.02)), ship.Aim, 1, 1, lit(tint, 0.4/i))
		}
	}
	thrust := 0.2 + 0.55*ship.Vel.Len()/arena.Speed
	nozzle := ship.Pos.Sub(arena.Toward(ship.Aim).Times(tail + thrust*flameLength/2))
	c.sprite(c.flame, nozzle, ship.Aim, thrust, 1, lit(tint, 0.8))
	c.sprite(c.flame, nozzle, ship.Aim, thrust, 0.4, lit(white, 0.7))
	c.sprite(c.ship, ship.Pos, ship.Aim, 1, 1, tint)

	if ship.Health < arena.FullHealth {
		drawHealth(c, ship, tint)
	}
}

func drawHealth(c *canvas, ship arena.Ship, tint color.RGBA) {
	at, pip := c.inPoints(ship.Pos), 8*c.scale
	for i := range uint8(arena.FullHealth) {
		if i == ship.Health {
			tint = slate
		}
		c.box(rect{at.X + pip*(float32(i)-arena.FullHealth/2), at.Y - 4*pip, 0.75 * pip, 0.4 * pip}, tint)
	}
}

// look returns where a ship was last drawn, and in what colour.
func (g *game) look(id netclient.ID) (at arena.Vec, tint color.RGBA, ok bool) {
	if id == g.player.ID() {
		own, ok := g.player.Own.State()
		return own.Pos, white, ok
	}
	for _, r := range g.player.Remotes() {
		if r.ID == id {
			return r.Pos, arena.Color(id), true
		}
	}
	return at, arena.Color(id), false
}
