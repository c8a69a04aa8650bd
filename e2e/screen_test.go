package e2e_test

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"time"
)

// A screen is the running demo, in a window or in a browser.
type screen struct {
	capture func() image.Image
	key     func(name string, down bool)
	printed *output // its standard error, or the console
}

var (
	hudText    = color.RGBA{184, 196, 220, 255}
	firstDrone = color.RGBA{255, 92, 138, 255}
)

// find counts the pixels of a colour, and returns their centre.
func (s screen) find(c color.RGBA) (n int, centre image.Point) {
	img := s.capture()
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if color.RGBAModel.Convert(img.At(x, y)) == c {
				n, centre = n+1, centre.Add(image.Pt(x, y))
			}
		}
	}
	return n, centre.Div(max(n, 1))
}

// press holds a key until it has had its effect. The game reads keys once a
// frame, so a slow one can miss a release; then the key is pressed again.
func (s screen) press(t *testing.T, key, effect string, condition func() bool) {
	t.Helper()
	await(t, key+" to "+effect, func() bool {
		s.key(key, true)
		done := within(5*time.Second, condition)
		s.key(key, false)
		time.Sleep(300 * time.Millisecond)
		return done
	})
}

// figures asks the demo for its figures.
func (s screen) figures(t *testing.T) figures {
	t.Helper()
	seen := len(s.printed.String())
	var report string
	s.press(t, "P", "print the figures", func() bool {
		for line := range strings.Lines(s.printed.String()[seen:]) {
			if strings.HasPrefix(line, "{") && strings.HasSuffix(line, "}\n") {
				report = line
			}
		}
		return report != ""
	})
	return parseFigures(t, report)
}

// seeMotion waits until the first drone has been drawn in several places.
func (s screen) seeMotion(t *testing.T) {
	t.Helper()
	var places int
	var last image.Point
	await(t, "a remote ship to move", func() bool {
		n, at := s.find(firstDrone)
		if step := at.Sub(last); n >= 30 && step.X*step.X+step.Y*step.Y > 20*20 {
			places, last = places+1, at
		}
		return places >= 4
	})
}

// toggleHUD checks in the pixels that F3 brings the HUD, and takes it away.
func (s screen) toggleHUD(t *testing.T) {
	t.Helper()
	shown := func() bool {
		n, at := s.find(hudText)
		return n > 500 && at.X < 300 && at.Y < 300
	}
	if shown() {
		t.Fatal("the HUD is there before F3")
	}
	s.press(t, "F3", "show the HUD", shown)
	s.press(t, "F3", "hide the HUD", func() bool { return !shown() })
	s.seeMotion(t) // so it was the HUD that went, and not the game
}
