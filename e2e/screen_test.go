package e2e_test

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"
)

// A screen is the running demo, in a window or in a browser.
type screen struct {
	capture func(t *testing.T) image.Image
	key     func(t *testing.T, name string, down bool)
	printed *output // its standard error, or the console
}

var (
	hudText    = color.RGBA{184, 196, 220, 255}
	hudAlarm   = color.RGBA{255, 120, 130, 255}
	button     = color.RGBA{22, 29, 50, 255}
	keyCap     = color.RGBA{44, 54, 82, 255}
	nameTag    = color.RGBA{255, 240, 200, 255}
	alarm      = color.RGBA{112, 32, 48, 255}
	firstDrone = color.RGBA{255, 92, 138, 255}
)

// find counts the pixels of a colour, and returns their centre.
func (s screen) find(t *testing.T, c color.RGBA) (n int, centre image.Point) {
	t.Helper()
	img := s.capture(t)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if color.RGBAModel.Convert(img.At(x, y)) == c {
				n, centre = n+1, centre.Add(image.Pt(x, y))
			}
		}
	}
	return n, centre.Div(max(n, 1))
}

// shows reports whether the screen has more than so many pixels of a colour.
func (s screen) shows(t *testing.T, c color.RGBA, pixels int) bool {
	t.Helper()
	n, _ := s.find(t, c)
	return n > pixels
}

// buttons returns the bounds of those in the bar, in reading order.
func (s screen) buttons(t *testing.T) (all []image.Rectangle) {
	t.Helper()
	img := s.capture(t)
	on := func(x, y int) bool { return color.RGBAModel.Convert(img.At(x, y)) == button }
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if !on(x, y) || slices.ContainsFunc(all, image.Pt(x, y).In) {
				continue
			}
			r := image.Rect(x, y, x, y)
			for on(r.Max.X, y) {
				r.Max.X++
			}
			for on(x, r.Max.Y) {
				r.Max.Y++
			}
			if r.Dx() > 20 && r.Dy() > 20 {
				all = append(all, r)
			}
		}
	}
	return all
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// press holds a key until it has had its effect. In a window, the game reads keys
// once a frame, so a slow one can miss a release; then the key is pressed again.
func (s screen) press(t *testing.T, key, effect string, condition func() bool) {
	t.Helper()
	await(t, key+" to "+effect, func() bool {
		s.key(t, key, true)
		done := within(5*time.Second, condition)
		s.key(t, key, false)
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

// until asks for the figures until they meet a condition, and returns them.
func (s screen) until(t *testing.T, what string, condition func(figures) bool) (f figures) {
	t.Helper()
	if !within(patience, func() bool {
		f = s.figures(t)
		return condition(f)
	}) {
		t.Fatalf("waited %v for %s: %v", patience, what, f)
	}
	return f
}

// afterASecond returns the figures once the game has run for a second and,
// as a slow machine may run one tick a frame, for as many frames as a reload takes.
func (s screen) afterASecond(t *testing.T) figures {
	t.Helper()
	start := s.figures(t)
	return s.until(t, "a second of play", func(f figures) bool {
		return f.number(t, "snapshots") > start.number(t, "snapshots")+30 && f.number(t, "frames") > start.number(t, "frames")+16
	})
}

// seeMotion waits until the first drone has been drawn in several places.
func (s screen) seeMotion(t *testing.T) {
	t.Helper()
	var places int
	var last image.Point
	await(t, "a remote ship to move", func() bool {
		n, at := s.find(t, firstDrone)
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
		n, at := s.find(t, hudText)
		return n > 500 && at.X < 300 && at.Y < 300
	}
	if shown() {
		t.Fatal("the HUD is there before F3")
	}
	s.press(t, "F3", "show the HUD", shown)
	s.press(t, "F3", "hide the HUD", func() bool { return !shown() })
	s.seeMotion(t) // so it was the HUD that went, and not the game
}
