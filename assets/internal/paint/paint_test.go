package main

import (
	"image"
	"testing"

	"github.com/netlerp/netlerp/assets"
	"github.com/netlerp/netlerp/internal/testkit"
)

func TestTheEmbeddedArtIsWhatPaintMakes(t *testing.T) {
	for name, picture := range pictures {
		embedded, err := assets.Load(name)
		testkit.Must(t, err)
		painted := picture()
		testkit.Equal(t, name+" bounds", embedded.Bounds(), painted.Bounds())
		if at, found := difference(embedded, painted); found {
			t.Errorf("%s differs at %v: run go generate ./assets", name, at)
		}
	}
}

// difference allows for processors that round differently.
func difference(a, b image.Image) (image.Point, bool) {
	far := func(u, v uint32) bool { return max(u, v)-min(u, v) > 2*0x101 }
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			r1, g1, b1, a1 := a.At(x, y).RGBA()
			r2, g2, b2, a2 := b.At(x, y).RGBA()
			if far(r1, r2) || far(g1, g2) || far(b1, b2) || far(a1, a2) {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}
