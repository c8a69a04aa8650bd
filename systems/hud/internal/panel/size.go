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

// Screen is what the HUD is drawn on: the game's screen, or a part of it.
type Screen struct {
	Size   image.Point
	Origin image.Point // of a part
	// Density is how many of its pixels make a device-independent one. It is
	// under 1 for a small screen that the window enlarges.
	Density float64
}

const (
	// legibleRow is the least height of a row of text, in device-independent pixels.
	legibleRow = 11
	// rowsAtScale1 is how many rows of pixels a usual screen has. One with many more is seen from further away.
	rowsAtScale1 = 720
)

// style returns the style and whole scale to draw in. The rows are legible
// unless the screen is too narrow for that, and larger where the HUD then covers
// at most a fifth of it. A screen that is short gets fewer rows, not smaller ones.
func (s Screen) style() (*style, int) {
	if s.isPixelArt() {
		return small(), 1
	}
	legible := int(math.Ceil(s.Density * legibleRow / float64(regular().line)))
	shortSide := float64(min(s.Size.X, s.Size.Y))
	preferred := int(math.Round(max(1, s.Density, shortSide/rowsAtScale1)))
	for scale := max(preferred, legible); scale > 0; scale-- {
		size := regular().largest().Mul(scale)
		fits := size.X < s.Size.X && 2*regular().line*scale < s.Size.Y
		modest := size.Y < s.Size.Y && 5*size.X*size.Y <= s.Size.X*s.Size.Y
		if fits && (modest || scale <= max(legible, 1)) {
			return regular(), scale
		}
	}
	return small(), 1
}

// isPixelArt reports whether the screen has as few pixels as pixel art. Density
// alone cannot tell, for it is too low in a part at the top left of a large screen.
func (s Screen) isPixelArt() bool {
	corner := s.Origin.Add(s.Size)
	within := func(long, short int) bool { return max(corner.X, corner.Y) <= long && min(corner.X, corner.Y) <= short }
	return within(480, 270) && s.Density < 1.5 || within(640, 360) && s.Density <= 0.5
}
