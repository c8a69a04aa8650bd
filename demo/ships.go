package main

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
)

func (g *game) drawArena() {
	c, remotes := g.canvas, g.player.Remotes()
	g.effects.greet(remotes)
	if g.settings.ghosts && g.player.Smoothing {
		for _, r := range remotes {
			if r.Latest.Alive() {
				c.sprite(c.ghost, r.Latest.Pos, r.Latest.Aim, 1, 1, faded(arena.Color(r.ID), 0.8))
			}
		}
	}
	for _, r := range remotes {
		drawShip(c, r.Ship, arena.Color(r.ID))
	}
	if own, ok := g.player.Own.Drawn(); ok && own.Alive() {
		c.disc(c.ring, own.Pos, 32, lit(white, 0.25))
		drawShip(c, own, white)
		c.text("you", own.Pos.X, own.Pos.Y+42, 13, text.AlignCenter, silver)
	}
	g.effects.draw(c)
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
	const pip = 8
	for i := range uint8(arena.FullHealth) {
		if i == ship.Health {
			tint = slate
		}
		c.box(ship.Pos.X+pip*(float32(i)-arena.FullHealth/2), ship.Pos.Y-31, pip-2, 3, tint)
	}
}

func (g *game) drawSight() {
	g.canvas.disc(g.canvas.sight, g.canvas.cursor(), 16, white)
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
