package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/transform"

	"github.com/netlerp/netlerp/examples/donburi/gems"
)

var (
	floors = []color.RGBA{{16, 22, 44, 255}, {40, 18, 40, 255}, {12, 38, 34, 255}}
	green  = color.RGBA{110, 235, 160, 255}
	blue   = color.RGBA{120, 190, 255, 255}
	gold   = color.RGBA{255, 205, 80, 255}
)

func (g *game) drawField(_ *ecs.ECS, screen *ebiten.Image) {
	screen.Fill(floors[g.number%len(floors)])
	help := fmt.Sprintf("Level %d. Arrows: steer the gold ship. %d gems: next level. F3: HUD.", g.number+1, gemsPerLevel)
	ebitenutil.DebugPrintAt(screen, help, 12, gems.Height-24)
}

func drawGems(e *ecs.ECS, screen *ebiten.Image) {
	for entry := range gems.GemState.Iter(e.World) {
		outline(screen, green, gems.GemState.Get(entry).Pos, 0, []gmath.Vec{{X: 7}, {Y: 11}, {X: -7}, {Y: -11}})
	}
}

func drawShips(e *ecs.ECS, screen *ebiten.Image) {
	for entry := range gems.ShipState.Iter(e.World) {
		ship, colour := gems.ShipState.Get(entry), blue
		if entry.HasComponent(gems.LocalPlayer) {
			colour = gold
		}
		outline(screen, colour, ship.Pos, ship.Aim, []gmath.Vec{{X: 16}, {X: -11, Y: 11}, {X: -5}, {X: -11, Y: -11}})
	}
}

func drawFlags(e *ecs.ECS, screen *ebiten.Image) {
	for flag := range gems.Flag.Iter(e.World) {
		if ship, ok := transform.GetParent(flag); ok {
			at := transform.WorldPosition(flag)
			ebitenutil.DebugPrintAt(screen, fmt.Sprint(gems.ShipState.Get(ship).Score), int(at.X)-4, int(at.Y))
		}
	}
}

func outline(screen *ebiten.Image, colour color.Color, at gmath.Vec, turn gmath.Rad, corners []gmath.Vec) {
	place := func(i int) gmath.Vec32 { return corners[i%len(corners)].Rotated(turn).Add(at).AsVec32() }
	for i := range corners {
		from, to := place(i), place(i+1)
		vector.StrokeLine(screen, from.X, from.Y, to.X, to.Y, 2, colour, true)
	}
}
