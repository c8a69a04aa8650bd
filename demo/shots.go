package main

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/player"
)

// showOwnShot draws the player's beam at once. Whether it hit is for the server to say.
func (g *game) showOwnShot(ship arena.Ship) {
	reach := float32(arena.Range)
	if target, ok := g.inSights(ship.Pos, ship.Aim); ok {
		if ahead, aside := target.Pos.Sub(ship.Pos).Along(ship.Aim); aside <= arena.Radius {
			reach = ahead
		}
	}
	g.effects.beam(ship.Pos, ship.Pos.Add(arena.Toward(ship.Aim).Times(reach)), white)
}

// showShot is called when the playhead reaches a shot, so it fits the ships as they are drawn.
func (g *game) showShot(shot arena.Shot) {
	own := shot.Shooter == g.player.ID()
	if shot.Victim != 0 {
		at, tint, ok := g.look(shot.Victim)
		if ok {
			shot.To = at
		}
		g.effects.burst(shot.To, tint, shot.Fatal)
	}
	if !own {
		g.effects.beam(shot.From, shot.To, arena.Color(shot.Shooter))
		return
	}
	g.tally.shots++
	if shot.Fatal {
		g.tally.kills++
	}
	if shot.Victim != 0 {
		g.tally.hits++
		g.effects.add(600*time.Millisecond, func(c *canvas, t float32) {
			c.label("hit", shot.To, -30-22*t, faded(white, 3*(1-t)))
		})
	}
}

// showRuling marks where the server judged the target to be, and where it had been drawn.
func (g *game) showRuling(ruling arena.Ruling, aim player.Aim) {
	g.hud.Rewind = ruling.Rewind
	if !g.settings.rulings || !ruling.Found || !aim.Shown {
		return
	}
	caption := fmt.Sprintf("server: %.0f px off", ruling.Target.Sub(aim.Target).Len())
	g.lastRuling = ruling.Input
	g.effects.add(1500*time.Millisecond, func(c *canvas, t float32) {
		opacity := 4 * (1 - t)
		c.disc(c.sight, aim.Target, 12, faded(white, opacity))
		c.line(aim.Target, ruling.Target, 0.5, faded(gold, opacity))
		c.disc(c.ring, ruling.Target, arena.Radius+2, faded(gold, opacity))
		if ruling.Input != g.lastRuling {
			return // or the captions would pile up
		}
		c.label("you saw", aim.Target, -arena.Radius-4, faded(white, opacity))
		c.label(caption, ruling.Target, arena.Radius+4, faded(gold, opacity))
	})
}
