package hud

import (
	"bytes"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomonobold"

	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

var font = sync.OnceValue(func() *text.GoTextFaceSource {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(gomonobold.TTF))
	if err != nil {
		panic(err) // the font is compiled in
	}
	return source
})

// paint draws a picture on whole pixels, which keeps small text and thin lines sharp.
func paint(screen *ebiten.Image, picture *panel.Picture) {
	bounds := screen.Bounds()
	scale := panel.Scale(bounds.Size(), density(bounds.Dy()))
	pixel := func(x, y float64) (float64, float64) {
		return float64(bounds.Min.X) + math.Round(x*scale), float64(bounds.Min.Y) + math.Round(y*scale)
	}
	for _, box := range picture.Boxes {
		left, top := pixel(box.X, box.Y)
		right, bottom := pixel(box.X+box.W, box.Y+box.H)
		vector.DrawFilledRect(screen, float32(left), float32(top), float32(right-left), float32(bottom-top), box.Color, false)
	}
	face := &text.GoTextFace{Source: font(), Size: panel.FontSize * scale}
	for _, label := range picture.Labels {
		var options text.DrawOptions
		options.GeoM.Translate(pixel(label.X, label.Y))
		options.ColorScale.ScaleWithColor(label.Color)
		text.Draw(screen, label.Text, face, &options)
	}
}

// density is how many of the screen's pixels make one device-independent pixel.
func density(screenHeight int) float64 {
	_, height := ebiten.WindowSize()
	if monitor := ebiten.Monitor(); monitor != nil && (height == 0 || ebiten.IsFullscreen()) {
		_, height = monitor.Size() // in a browser, that of the page
	}
	if height <= 0 {
		return 1
	}
	return float64(screenHeight) / float64(height)
}
