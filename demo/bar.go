package main

import (
	"fmt"
	"strings"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/online"
)

const (
	barHeight = 60
	barMargin = 12
	keysRow   = arena.Height + 17
	helpRow   = arena.Height + 44
	barFont   = 14
)

// drawBar lists the keys beneath the arena, with what each has chosen.
func (g *game) drawBar(status online.Status) {
	c := g.canvas
	c.box(0, arena.Height, screenWidth, barHeight, night) // over any beams
	x := drawKey(c, barMargin, "F3", "HUD", onOrOff(g.hud.Visible))
	for _, t := range g.toggles {
		x = drawKey(c, x, strings.TrimPrefix(t.key.String(), "Digit"), t.name, t.value())
	}
	c.text("WASD to fly, mouse to aim and shoot, space to dash.   "+g.hint(), barMargin, helpRow, barFont, text.AlignStart, silver)

	own, _ := g.player.Own.State()
	kills := "kills"
	if own.Kills == 1 {
		kills = "kill"
	}
	score := fmt.Sprintf("%d %s   %d/%d hits   %s", own.Kills, kills, g.tally.hits, g.tally.shots, status.Kind)
	c.text(score, screenWidth-barMargin, helpRow, barFont, text.AlignEnd, white)
}

// drawKey returns the x of the next key.
func drawKey(c *canvas, x float32, key, name, value string) float32 {
	width := 12 + 8*float32(len(key))
	c.box(x, keysRow-10, width, 20, slate)
	c.text(key, x+width/2, keysRow, barFont-1, text.AlignCenter, white)
	x += width + 7
	x += c.text(name, x, keysRow, barFont, text.AlignStart, silver) + 6
	ink := mint
	if value == "off" {
		ink = coral
	}
	return x + max(c.text(shorten(value, 20), x, keysRow, barFont, text.AlignStart, ink), 20) + 22
}

func (g *game) hint() string {
	switch {
	case !g.player.Smoothing:
		return "These are the raw snapshots. Press 1 to smooth them."
	case g.settings.ghosts:
		return "The outlines are the raw snapshots. Press 1 to play with those."
	}
	return ""
}

// drawNotice says why the player has no ship, if so.
func (g *game) drawNotice(status online.Status) {
	const x, y = arena.Width / 2, arena.Height / 2
	own, known := g.player.Own.State()
	switch {
	case status.State == online.Closed:
		g.canvas.text("Disconnected", x, y, 30, text.AlignCenter, white)
	case status.State == online.Connecting:
		g.canvas.text("Connecting…", x, y, 30, text.AlignCenter, white)
	case known && !own.Alive():
		g.canvas.text("Respawning…", x, y, 30, text.AlignCenter, white)
	}
	if status.Err != nil {
		g.canvas.text(shorten(status.Err.Error(), 150), x, y+36, barFont, text.AlignCenter, coral)
	}
}

// shorten cuts the middle out of a line that has more than so many letters.
func shorten(s string, most int) string {
	letters := []rune(strings.ReplaceAll(s, "\n", " "))
	if len(letters) <= most {
		return string(letters)
	}
	return string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2+1:])
}
