package main

import (
	"image"
	"image/color"
	"image/gif"
	"time"

	"github.com/netlerp/netlerp/components/blend"
)

// palette is transparency, and then ramps from the dark to each colour of the picture.
var palette = func() color.Palette {
	p := color.Palette{color.Transparent, night}
	ramp := func(to color.RGBA, steps int) {
		for i := range steps {
			p = append(p, mix(night, to, float64(i+1)/float64(steps)))
		}
	}
	ramp(color.RGBA{26, 36, 70, 255}, 14) // the floor
	ramp(color.RGBA{70, 160, 255, 255}, 12)
	ramp(white, 8)
	for i := range ships {
		ramp(tint(i), 8)
	}
	return p
}()

func mix(a, b color.RGBA, t float64) color.RGBA {
	part := func(a, b uint8) uint8 { return uint8(blend.Float(float64(a), float64(b), t)) }
	return color.RGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}

// film is a GIF whose frames hold only the pixels that have changed.
type film struct {
	gif.GIF
	last *image.RGBA
}

func (f *film) add(img *image.RGBA) {
	changes := image.NewPaletted(img.Rect, palette)
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if c := img.RGBAAt(x, y); f.last == nil || c != f.last.RGBAAt(x, y) {
				changes.Set(x, y, c)
			}
		}
	}
	f.last = img
	f.Config = image.Config{ColorModel: palette, Width: img.Rect.Dx(), Height: img.Rect.Dy()}
	f.Image = append(f.Image, changes)
	f.Delay = append(f.Delay, int(frameTime/(10*time.Millisecond)))
	f.Disposal = append(f.Disposal, gif.DisposalNone)
}
