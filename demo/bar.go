package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/netlerp/netlerp/demo/internal/controls"
	"github.com/netlerp/netlerp/online"
)

const (
	keyboardHelp = "WASD to fly, mouse to aim and shoot, space to dash."
	touchHelp    = "Drag to fly. Tap to shoot, or hold a second finger."

	keyWidth   = 24 // of the key's name on a button
	valueWidth = 56 // that any setting fits in
)

// heading says what the demo shows.
func heading(link string) string {
	return "netlerp moves the other ships smoothly from the server's snapshots, which cross a simulated " + linkName(link) + " link."
}

// linkName is a preset's name, or as much of a trace's as fits a button.
func linkName(link string) string {
	const most = 9
	name := []rune(filepath.Base(link))
	if len(name) > most {
		return string(name[:most-1]) + "…"
	}
	return string(name)
}

// drawBars draws all that is above and below the arena.
func (g *game) drawBars() {
	p, l := g.canvas.pen, g.layout
	p.paragraph(heading(g.settings.link), l.heading, fontSize, white)
	for i, t := range g.toggles {
		g.drawButton(t, l.buttons[i])
	}
	help := keyboardHelp
	if g.touch {
		help = touchHelp
	}
	p.paragraph(help, p.paragraph(g.toggles[g.explained].explain(), l.hint, fontSize, white), fontSize, silver)
}

func (g *game) buttonWidth(t toggle, withKey bool) float32 {
	width := max(g.canvas.width(t.name, fontSize), valueWidth) + margin
	if withKey {
		width += keyWidth + margin
	}
	return width
}

func (g *game) drawButton(t toggle, r rect) {
	p := g.canvas.pen
	p.box(r, navy)
	if g.layout.keys {
		key := rect{r.x + margin, r.centre().Y - keyWidth/2, keyWidth, keyWidth}
		p.box(key, slate)
		p.caption(strings.TrimPrefix(t.key, "Digit"), key.centre(), 0, white)
		r.x, r.width = r.x+keyWidth+margin, r.width-keyWidth-margin
	}
	ink := mint
	if t.value() == off {
		ink = coral
	}
	p.caption(t.name, r.centre(), -lineHeight/2, silver)
	p.caption(t.value(), r.centre(), lineHeight/2, ink)
}

func (g *game) score(status online.Status) string {
	kills := "kills"
	if g.tally.kills == 1 {
		kills = "kill"
	}
	return fmt.Sprintf("%d %s   %d/%d hits   %s", g.tally.kills, kills, g.tally.hits, g.tally.shots, status.Kind)
}

// drawControls draws the sight and, for fingers, the stick and the dash button.
func (g *game) drawControls() {
	c := g.canvas
	if stick, ok := g.controls.Stick(); ok {
		c.mark(c.ring, stick.From, controls.StickReach, faded(white, 0.4))
		c.mark(c.ring, stick.At, 16, white)
	}
	if g.touch {
		button := g.layout.dashButton()
		c.mark(c.ring, button.centre(), button.width/2, faded(white, 0.5))
		g.canvas.caption("dash", button.centre(), 0, white)
	}
	if at, ok := g.controls.Sight(); ok {
		c.mark(c.sight, at, 16, white)
	}
}
