package main

import (
	"os"
	"slices"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/controls"
	"github.com/netlerp/netlerp/demo/internal/player"
)

const reportKey = "P"

func (g *game) usesKey(key string) bool {
	return key == reportKey || controls.Steers(key) || g.toggleFor(key) >= 0
}

func (g *game) toggleFor(key string) int {
	return slices.IndexFunc(g.toggles, func(t toggle) bool { return t.key == key })
}

// handle gives an event to the bar, if it is the bar's, and otherwise to the ship's controls.
func (g *game) handle(e controls.Event) error {
	switch {
	case e.Kind == controls.KeyDown && e.Key == reportKey:
		return g.report(os.Stderr)
	case e.Kind == controls.KeyDown && g.toggleFor(e.Key) >= 0:
		return g.flip(g.toggleFor(e.Key))
	case e.Kind == controls.PointerDown:
		return g.press(e)
	case e.Kind == controls.KeyDown && controls.Steers(e.Key):
		g.keyboard = true
	}
	g.controls.Handle(e)
	return nil
}

func (g *game) press(e controls.Event) error {
	g.touch = e.Finger
	pixel := e.At.Times(density())
	switch button := slices.IndexFunc(g.layout.buttons, func(r rect) bool { return r.contains(e.At) }); {
	case button >= 0:
		return g.flip(button)
	case e.Finger && g.layout.dashButton().contains(e.At):
		g.controls.Dash()
	case g.layout.field.contains(e.At):
		e.OnHUD = e.Finger && g.hud.Contains(int(pixel.X), int(pixel.Y))
		g.controls.Handle(e)
	}
	return nil
}

// input turns what the player wants, in the window's terms, into a tick's input.
func (g *game) input() arena.Input {
	own, _ := g.player.Own.State()
	intent := g.controls.Tick(own.Loaded() || !own.Alive())
	if intent.TappedHUD {
		g.hud.Compact = !g.hud.Compact
	}
	input := arena.Input{
		Move: g.canvas.directionInArena(intent.Move), Aim: own.Aim, Fire: intent.Fire, Dash: intent.Dash,
		Uncompensated: !g.settings.compensation,
	}
	switch {
	case intent.Aiming:
		input.Aim = g.canvas.inArena(intent.Aim).Sub(own.Pos).Angle()
	case input.Move != (arena.Vec{}) && own.Loaded():
		input.Aim = input.Move.Angle()
	}
	if input.Dash && own.Recharged() && input.Move == (arena.Vec{}) {
		input.Move = arena.Toward(input.Aim)
	}
	if !input.Fire {
		return input
	}
	if target, ok := g.inSights(own.Pos, input.Aim); ok {
		input.Target = target.ID
		g.hud.Watch(target.ID)
	}
	return input
}

// inSights returns the first ship in a line of fire or, failing that, the one nearest to it.
func (g *game) inSights(from arena.Vec, aim float32) (target player.Remote, ok bool) {
	var best, bestAhead float32
	for _, r := range g.player.Remotes() {
		ahead, aside := r.Pos.Sub(from).Along(aim)
		miss := max(aside-arena.Radius, 0)
		if ahead > 0 && ahead < arena.Range && (!ok || miss < best || miss == best && ahead < bestAhead) {
			target, ok, best, bestAhead = r, true, miss, ahead
		}
	}
	return target, ok
}
