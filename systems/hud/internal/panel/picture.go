package panel

import (
	"image"
	"image/color"
	"image/draw"
)

// The colours, with alpha premultiplied. The game shows through all but text and thin marks.
var (
	backdrop = color.RGBA{5, 7, 14, 150}
	well     = color.RGBA{22, 28, 46, 170}
	shadow   = color.RGBA{4, 6, 12, 220}
	deepTeal = color.RGBA{18, 80, 80, 190}
	deepBlue = color.RGBA{30, 58, 120, 190}
	dim      = color.RGBA{184, 196, 220, 255}
	bright   = color.RGBA{255, 255, 255, 255}
	teal     = color.RGBA{64, 214, 186, 255}
	blue     = color.RGBA{120, 176, 255, 255}
	red      = color.RGBA{255, 120, 130, 255}
	amber    = color.RGBA{255, 196, 80, 255}
	violet   = color.RGBA{200, 166, 255, 255}
)

// Picture is what to draw on the backdrop: the boxes in order, and then the labels.
type Picture struct {
	Size   image.Point
	Scale  int // how many of the screen's pixels each of the picture's is to take
	Boxes  []Box
	Labels []Label

	*style
}

// Box is a filled rectangle, which replaces what is under it.
type Box struct {
	image.Rectangle
	Color color.RGBA
}

// Label is a line of text, with the bounds of its capitals.
type Label struct {
	image.Rectangle
	Text  string
	Color color.RGBA
}

// Margin is the room to leave between the picture and the screen's edges, in the screen's pixels.
func (p *Picture) Margin() int { return p.padding / 2 * p.Scale }

// Paint draws the picture on an image of its size.
func (p *Picture) Paint(dst *image.RGBA) {
	ink := new(image.Uniform)
	ink.C = &backdrop
	draw.Draw(dst, dst.Rect, ink, image.Point{}, draw.Src)
	for i := range p.Boxes {
		ink.C = &p.Boxes[i].Color
		draw.Draw(dst, p.Boxes[i].Rectangle, ink, image.Point{}, draw.Src)
	}
	for i, label := range p.Labels {
		ink.C = &shadow // which keeps the text legible over a bright game
		p.write(dst, label.Text, label.Min.Add(image.Pt(1, 1)), ink)
		ink.C = &p.Labels[i].Color
		p.write(dst, label.Text, label.Min, ink)
	}
}

func (p *Picture) write(dst *image.RGBA, text string, at image.Point, ink image.Image) {
	for _, r := range text {
		glyph := p.glyphs[r]
		draw.DrawMask(dst, image.Rectangle{at, at.Add(glyph.Rect.Size())}, ink, image.Point{}, glyph, glyph.Rect.Min, draw.Over)
		at.X += glyph.Rect.Dx() + 1
	}
}

func (p *Picture) clear(screen Screen) {
	p.Boxes, p.Labels = p.Boxes[:0], p.Labels[:0]
	p.style, p.Scale = screen.style()
}

func (p *Picture) box(x, y, w, h int, c color.RGBA) {
	p.Boxes = append(p.Boxes, Box{image.Rect(x, y, x+w, y+h), c})
}

// label adds a label that starts at x, and returns where it ends.
func (p *Picture) label(x, y int, text string, c color.RGBA) int {
	end := x + p.width(text)
	p.Labels = append(p.Labels, Label{image.Rect(x, y, end, y+p.height), text, c})
	return end
}

// labelTo adds a label that ends at x.
func (p *Picture) labelTo(x, y int, text string, c color.RGBA) {
	p.label(x-p.width(text), y, text, c)
}

// labelAround adds a label whose middle is at x.
func (p *Picture) labelAround(x, y int, text string, c color.RGBA) {
	p.label(x-p.width(text)/2, y, text, c)
}
