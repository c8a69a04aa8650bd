package main

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/player"
)

// input reads the ship's controls.
func (g *game) input() arena.Input {
	own, _ := g.player.Own.State()
	input := arena.Input{
		Move: arena.Vec{
			X: pressed(ebiten.KeyD, ebiten.KeyArrowRight) - pressed(ebiten.KeyA, ebiten.KeyArrowLeft),
			Y: pressed(ebiten.KeyS, ebiten.KeyArrowDown) - pressed(ebiten.KeyW, ebiten.KeyArrowUp),
		},
		Aim:           g.canvas.cursor().Sub(own.Pos).Angle(),
		Fire:          ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
		Dash:          ebiten.IsKeyPressed(ebiten.KeySpace),
		Uncompensated: !g.settings.compensation,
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

func pressed(keys ...ebiten.Key) float32 {
	if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
		return 1
	}
	return 0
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
