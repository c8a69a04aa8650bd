package main

import "github.com/netlerp/netlerp/demo/internal/arena"

// The measures around the arena are in points, which are device-independent
// pixels. They stay legible on a phone, where only the arena shrinks.
const (
	windowWidth, windowHeight = arena.Width, 750 // at first

	margin       = 8
	fontSize     = 13
	lineHeight   = 17
	buttonHeight = 44 // a fingertip
	buttonGap    = 4
)

type rect struct{ x, y, width, height float32 }

func (r rect) contains(p arena.Vec) bool {
	return p.X >= r.x && p.X < r.x+r.width && p.Y >= r.y && p.Y < r.y+r.height
}

func (r rect) centre() arena.Vec { return arena.Vec{X: r.x + r.width/2, Y: r.y + r.height/2} }

// layout is where things are in a window of one size, from the top down.
type layout struct {
	size    arena.Vec
	keys    bool // the buttons name them
	heading rect
	field   rect   // the arena is fitted into it
	buttons []rect // one for each toggle
	hint    rect
}

// arrange leaves room for the longest text that each part can have, so that nothing moves in play.
func (g *game) arrange(size arena.Vec) layout {
	l, width := layout{size: size, keys: g.showsKeys(size)}, size.X-2*margin
	height := func(texts ...string) (most float32) {
		for _, text := range texts {
			most = max(most, lineHeight*float32(len(g.canvas.wrap(text, fontSize, width))))
		}
		return most
	}
	var hints []string
	var widths []float32
	for _, t := range g.toggles {
		hints, widths = append(hints, t.hint, t.hintWhenOff), append(widths, g.buttonWidth(t, l.keys))
	}

	l.heading = rect{margin, margin / 2, width, height(heading(g.flags.Link), heading("perfect"))}
	hintHeight := height(hints...) + height(keyboardHelp, touchHelp)
	l.hint = rect{margin, size.Y - hintHeight - margin/2, width, hintHeight}
	l.buttons = flow(widths, margin, l.hint.y-margin/2, width)
	top := l.heading.height + margin
	l.field = rect{0, top, size.X, max(l.buttons[0].y-margin/2-top, 1)}
	return l
}

// flow sets buttons of at least the given widths in rows, which they fill, and which end at bottom.
func flow(widths []float32, left, bottom, room float32) (buttons []rect) {
	var y float32
	for len(widths) > 0 {
		n, used := 1, widths[0]
		for ; n < len(widths) && used+buttonGap+widths[n] <= room; n++ {
			used += buttonGap + widths[n]
		}
		x, extra := left, (room-used)/float32(n)
		for _, width := range widths[:n] {
			buttons = append(buttons, rect{x, y, width + extra, buttonHeight})
			x += width + extra + buttonGap
		}
		widths, y = widths[n:], y+buttonHeight+buttonGap
	}
	for i := range buttons {
		buttons[i].y += bottom - (y - buttonGap)
	}
	return buttons
}

// showsKeys reports whether the buttons name their keys. With no keyboard, they do only if there is room to spare.
func (g *game) showsKeys(size arena.Vec) bool { return g.keyboard || size.X >= 880 }

// dashButton is under a right thumb.
func (l layout) dashButton() rect {
	const side = 64
	return rect{l.field.width - side - 2*margin, l.field.y + l.field.height - side - 2*margin, side, side}
}
