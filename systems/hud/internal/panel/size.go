package panel

import (
	"image"
	"math"
	"sync"
)

// A style is the measures of the HUD in one font, in pixels before scaling.
type style struct {
	font
	line        int // from one row of text to the next
	padding     int
	inner       int // the width inside the padding
	graphHeight int
}

var (
	small   = sync.OnceValue(func() *style { return &style{smallFont(), 6, 2, 104, 16} })
	regular = sync.OnceValue(func() *style { return &style{regularFont(), 12, 4, 200, 30} })
)

// largest is the size of the full HUD when it has every figure to show.
func (s *style) largest() image.Point {
	const rows = 15 // of text, with what the ticks, the slots and the gaps come to
	return image.Pt(s.inner+2*s.padding, rows*s.line+s.graphHeight)
}

// Screen is what the HUD is drawn on.
type Screen struct {
	Size image.Point
	// Density is how many of its pixels make a device-independent one. It is
	// under 1 for a small screen that the window enlarges.
	Density float64
}

// style returns the style and whole scale that read best on the screen, of those
// that cover at most a fifth of it. If none does, it returns the smallest.
func (s Screen) style() (*style, int) {
	if s.Density <= 0.5 { // enlarged, the small font is as tall as the regular one
		return small(), 1
	}
	const rowsAtScale1 = 720 // a screen with many more is seen from further away
	shortSide := float64(min(s.Size.X, s.Size.Y))
	for scale := int(math.Round(max(1, s.Density, shortSide/rowsAtScale1))); scale > 0; scale-- {
		size := regular().largest().Mul(scale)
		if s.holds(size) && 5*size.X*size.Y <= s.Size.X*s.Size.Y {
			return regular(), scale
		}
	}
	return small(), 1
}

func (s Screen) holds(size image.Point) bool { return size.X < s.Size.X && size.Y < s.Size.Y }
