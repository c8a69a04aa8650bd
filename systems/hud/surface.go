package hud

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

// Corner is a corner of the screen.
type Corner int

// The corners. Any other value is taken as TopLeft.
const (
	TopLeft Corner = iota
	TopRight
	BottomLeft
	BottomRight
)

// place returns a rectangle of a size in that corner of an area.
func (c Corner) place(size image.Point, area image.Rectangle) image.Rectangle {
	at := area.Min
	if c == TopRight || c == BottomRight {
		at.X = area.Max.X - size.X
	}
	if c == BottomLeft || c == BottomRight {
		at.Y = area.Max.Y - size.Y
	}
	return image.Rectangle{at, at.Add(size)}
}

// fingertip is the least that a tap can be aimed at, in device-independent pixels.
const fingertip = 44

// A surface puts pictures on the screen: one image, enlarged by a whole number.
type surface struct {
	pixels  *image.RGBA
	texture *ebiten.Image
	target  image.Rectangle // where a tap counts as on the last picture
}

func (s *surface) draw(screen *ebiten.Image, density float64, corner Corner, picture *panel.Picture) {
	if s.pixels == nil || s.pixels.Rect.Size() != picture.Size {
		if s.texture != nil {
			s.texture.Deallocate()
		}
		s.pixels = image.NewRGBA(image.Rectangle{Max: picture.Size})
		s.texture = ebiten.NewImage(picture.Size.X, picture.Size.Y)
	}
	picture.Paint(s.pixels)
	s.texture.WritePixels(s.pixels.Pix)

	bounds := corner.place(picture.Size.Mul(picture.Scale), screen.Bounds().Inset(picture.Margin()))
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(float64(picture.Scale), float64(picture.Scale))
	options.GeoM.Translate(float64(bounds.Min.X), float64(bounds.Min.Y))
	screen.DrawImage(s.texture, &options)

	reach := int(fingertip * density)
	s.target = bounds.Union(corner.place(image.Pt(reach, reach), screen.Bounds()))
}

// measure takes the screen to be fitted into the window, as Ebitengine does.
// Of a sub-image's screen, it knows only the part up to the far corner.
func measure(screen *ebiten.Image) panel.Screen {
	bounds := screen.Bounds()
	measured := panel.Screen{Size: bounds.Size(), Origin: bounds.Min, Density: 1}
	if width, height := windowSize(); width > 0 && height > 0 {
		measured.Density = max(float64(bounds.Max.X)/float64(width), float64(bounds.Max.Y)/float64(height))
	}
	return measured
}
