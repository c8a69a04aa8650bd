package main

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/netlerp/netlerp/examples/platformer/internal/game"
)

// Draw treats all entities alike, whether they are delayed, predicted or on the way between.
func (w *window) Draw(screen *ebiten.Image) {
	c := w.client
	c.Render()

	w.drawLevel(screen)
	for lift := range game.Lifts.All(c) {
		tile(screen, w.art.girder, lift.X, lift.Y, game.LiftWidth)
	}
	for ball := range game.Balls.All(c) {
		centre(screen, w.art.ball, ball.X, ball.Y, 1, math.Pi/2*math.Floor(ball.X/8))
	}
	me, playing := game.Players.Me(c)
	for p := range game.Players.All(c) {
		if p != me {
			w.drawPlayer(screen, w.art.rival, *p)
		}
	}
	if playing {
		w.drawPlayer(screen, w.art.me, *me)
	}
	for star := range game.Stars.All(c) {
		centre(screen, w.art.star, star.X, star.Y, 1, 0)
	}
	for _, p := range w.puffs {
		for _, corner := range [...]image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
			screen.Set(int(p.X)+corner.X*p.age/2, int(p.Y)+corner.Y*p.age/2, palette[puffColors[p.Cause]])
		}
	}
	if !w.hud.Visible {
		ebitenutil.DebugPrintAt(screen, "Arrows: run, jump   X: throw   Z: swing   F3: HUD", 12, 2)
	}
	w.hud.Draw(screen)
}

func (w *window) drawLevel(screen *ebiten.Image) {
	screen.Fill(sky)
	for x := 0; x < game.Width; x += 4 {
		top := 118 + 14*math.Sin(float64(x)/37) + 7*math.Sin(float64(x)/13)
		screen.SubImage(image.Rect(x, int(top), x+4, game.FloorY)).(*ebiten.Image).Fill(hills)
	}
	for _, s := range game.Solids {
		screen.SubImage(image.Rect(int(s.X), int(s.Y), int(s.X+s.Width), int(s.Y+s.Height))).(*ebiten.Image).Fill(palette['d'])
		tile(screen, w.art.turf, s.X, s.Y, s.Width)
	}
}

func (w *window) drawPlayer(screen *ebiten.Image, poses [2]*ebiten.Image, p game.Player) {
	if p.Stun/3%2 == 1 { // blinks
		return
	}
	pose, facing := poses[0], float64(p.Facing)
	if !p.Standing || p.Move != 0 && int(p.X/10)%2 == 0 {
		pose = poses[1]
	}
	centre(screen, pose, p.X, p.Y-game.PlayerHeight/2, facing, 0)
	if p.Swing > 4 {
		centre(screen, w.art.sword, p.X+11*facing, p.Y-6, facing, 0)
	}
}

// centre draws a sprite about a point, on whole pixels.
func centre(screen, sprite *ebiten.Image, x, y, facing, angle float64) {
	var op ebiten.DrawImageOptions
	size := sprite.Bounds().Size()
	op.GeoM.Translate(float64(-size.X/2), float64(-size.Y/2))
	op.GeoM.Scale(facing, 1)
	op.GeoM.Rotate(angle)
	op.GeoM.Translate(math.Round(x), math.Round(y))
	screen.DrawImage(sprite, &op)
}

// tile repeats a sprite to the right of a point.
func tile(screen, sprite *ebiten.Image, x, y, width float64) {
	for offset := 0.0; offset < width; offset += float64(sprite.Bounds().Dx()) {
		var op ebiten.DrawImageOptions
		op.GeoM.Translate(math.Round(x)+offset, y)
		screen.DrawImage(sprite, &op)
	}
}

type puff struct {
	game.Puff
	age int // in ticks
}

var puffColors = map[game.Cause]rune{game.Jumped: 'w', game.Struck: 'r', game.Fizzled: 'y'}

func (w *window) addPuff(p game.Puff) { w.puffs = append(w.puffs, puff{Puff: p}) }

func (w *window) updatePuffs() {
	for i := range w.puffs {
		w.puffs[i].age++
	}
	w.puffs = slices.DeleteFunc(w.puffs, func(p puff) bool { return p.age > 12 })
}
