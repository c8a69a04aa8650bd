package panel

import (
	"image"
	"image/color"
	"math"
)

// The picture's units are pixels at a scale of 1.
const (
	// FontSize is that of a monospaced font whose letters are 0.6 of it wide.
	FontSize = 10
	// Width is the most that a picture takes across, with its margin.
	Width = 2*left + inner
	// Height is the most that it takes down.
	Height = 240

	letter  = 0.6 * FontSize
	line    = 13
	margin  = 10
	padding = 8
	left    = margin + padding
	inner   = columns // the width inside the padding
)

// The colours, with alpha premultiplied.
var (
	backdrop = color.RGBA{9, 12, 22, 232}
	well     = color.RGBA{26, 33, 52, 255}
	dim      = color.RGBA{146, 160, 188, 255}
	bright   = color.RGBA{240, 244, 255, 255}
	teal     = color.RGBA{64, 214, 186, 255}
	deepTeal = color.RGBA{28, 104, 104, 255}
	red      = color.RGBA{255, 96, 110, 255}
	amber    = color.RGBA{255, 196, 80, 255}
	violet   = color.RGBA{186, 146, 255, 255}
)

// Picture is what to draw: the boxes in order, and then the labels.
type Picture struct {
	Boxes  []Box
	Labels []Label
}

// Box is a filled rectangle.
type Box struct {
	X, Y, W, H float64
	Color      color.RGBA
}

// Label is a line of text, placed by its top left corner.
type Label struct {
	X, Y  float64
	Text  string
	Color color.RGBA
}

// Scale is how many pixels a unit takes on a screen of that size, which has
// density pixels to a device-independent one. The picture always fits.
func Scale(screen image.Point, density float64) float64 {
	w, h := float64(screen.X), float64(screen.Y)
	legible, fitting := max(1, 1.2*density, h/600), min(w/Width, h/Height)
	return min(math.Round(legible*FontSize), math.Floor(fitting*FontSize)) / FontSize // letters of whole pixels
}

func (p *Picture) box(x, y, w, h float64, c color.RGBA) {
	p.Boxes = append(p.Boxes, Box{x, y, w, h, c})
}

func (p *Picture) label(x, y float64, text string, c color.RGBA) {
	p.Labels = append(p.Labels, Label{x, y, text, c})
}

// labelTo adds a label that ends at x.
func (p *Picture) labelTo(x, y float64, text string, c color.RGBA) {
	p.label(x-width(text), y, text, c)
}

func width(ascii string) float64 { return letter * float64(len(ascii)) }
