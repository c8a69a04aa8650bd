package panel_test

import (
	"image"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

func TestTheSizeSuitsTheScreen(t *testing.T) {
	for name, c := range map[string]struct {
		width, height int
		density       float64
		capitals      int // their height, in the screen's pixels
	}{
		"pixel art":                {320, 180, 0.25, 5},
		"a small screen, enlarged": {640, 360, 0.5, 5},
		"a small window":           {640, 360, 1, 9},
		"the default window":       {640, 480, 1, 9},
		"an ordinary window":       {1280, 720, 1, 9},
		"a high-DPI window":        {2560, 1440, 2, 18},
		"a phone":                  {1170, 2532, 3, 27},
		"a phone on its side":      {2532, 1170, 3, 27},
		"a 4K screen with no zoom": {3840, 2160, 1, 27},
	} {
		picture := new(panel.Panel).Next(busy(panel.Screen{Size: image.Pt(c.width, c.height), Density: c.density}))
		testkit.Equal(t, name, picture.Labels[0].Dy()*picture.Scale, c.capitals)
		size := picture.Size.Mul(picture.Scale)
		if 5*size.X*size.Y > c.width*c.height || 2*size.X > c.width && 2*size.Y > c.height {
			t.Errorf("on %s it takes %v", name, size)
		}
	}
}

func TestRowsStayLegibleOnAPhone(t *testing.T) {
	for _, phone := range []struct{ width, height, density float64 }{
		{375, 553, 2}, {667, 331, 2}, {390, 664, 3}, {412, 732, 2.625}, {400, 560, 1.33},
	} {
		for _, share := range []float64{1, 0.5, 0.25} { // of the height, which the game gives the HUD
			size := image.Pt(int(phone.width*phone.density), int(share*phone.height*phone.density))
			for _, compact := range []bool{false, true} {
				frame := busy(panel.Screen{Size: size, Density: phone.density})
				frame.Compact = compact
				picture := new(panel.Panel).Next(frame)
				const rowsToCapitals = 12.0 / 9
				row := rowsToCapitals * float64(picture.Labels[0].Dy()*picture.Scale) / phone.density
				if row < 11 || picture.Size.Y*picture.Scale > size.Y {
					t.Errorf("on %v of %v, rows are %.1f px, and it takes %v", size, phone, row, picture.Size.Mul(picture.Scale))
				}
			}
		}
	}
}

func TestAShortScreenKeepsTheGraphAndTheTellingFigures(t *testing.T) {
	picture := new(panel.Panel).Next(busy(panel.Screen{Size: image.Pt(1334, 300), Density: 2}))
	for text, want := range map[string]bool{"delay": true, "loss": true, "ping": true, "headroom": true, "entities": false, "entity 7": false} {
		testkit.Equal(t, "shows "+text, find(picture, text) >= 0, want)
	}
}

func TestAPartOfALargeScreenIsNotTakenForPixelArt(t *testing.T) {
	for _, part := range []image.Rectangle{
		image.Rect(880, 0, 1280, 400), image.Rect(0, 0, 400, 400), image.Rect(500, 0, 720, 220), image.Rect(0, 560, 320, 720),
	} {
		density := max(float64(part.Max.X)/1920, float64(part.Max.Y)/1080)
		picture := new(panel.Panel).Next(busy(panel.Screen{Size: part.Size(), Origin: part.Min, Density: density}))
		testkit.Equal(t, "width in "+part.String(), picture.Size.X, 208)
	}
}

func TestNoFigureOverflowsOrOverlaps(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		duration := func() time.Duration { return time.Duration(rapid.Int64Range(-1<<61, 1<<61).Draw(t, "duration")) }
		count := func() int { return rapid.IntRange(0, math.MaxInt32).Draw(t, "count") }
		upTo := func(most float64) float64 { return rapid.Float64Range(0, most).Draw(t, "number") }
		frame := panel.Frame{
			Screen:  panel.Screen{Size: image.Pt(rapid.IntRange(128, 1500).Draw(t, "width"), rapid.IntRange(64, 1500).Draw(t, "height")), Density: upTo(4)},
			Compact: rapid.Bool().Draw(t, "compact"), Now: time.Unix(1, 0),
			Stats: netclient.Stats{
				Delay: duration(), Target: duration().Abs(), Jitter: duration(), Headroom: duration(), Interval: duration().Abs(),
				Silence: duration(), Loss: upTo(1), Pace: upTo(1e3), Speed: upTo(1e9), Guessed: upTo(1), GuessError: upTo(math.Inf(1)), CorrectionSize: upTo(1e15),
				Snapshots: count(), Late: count(), Entities: count(), PendingInputs: count(), Corrections: count(),
				NoPosition: count() % 2, StallsLost: count(), StallsLate: count(), StallsHitch: count(),
			},
			Ring:      systems.Ring{ID: math.MaxUint64, View: duration(), Times: [8]time.Duration{0, 1, 2, 3, 4, 5, 6, 7}, Len: 8},
			RoundTrip: duration(), Rewind: duration(),
		}
		var p panel.Panel
		p.Next(frame)
		frame.Now, frame.BytesSent, frame.BytesReceived = time.Unix(2, 0), uint64(count()), uint64(count())
		picture := p.Next(frame)

		bounds := image.Rectangle{Max: picture.Size}
		if size := picture.Size.Mul(picture.Scale); size.X > frame.Screen.Size.X || size.Y > frame.Screen.Size.Y {
			t.Fatalf("it takes %v", size)
		}
		for i, label := range picture.Labels {
			if !label.In(bounds) {
				t.Fatalf("%q overflows", label.Text)
			}
			for _, before := range picture.Labels[:i] {
				if before.Overlaps(label.Rectangle) {
					t.Fatalf("%q overlaps %q", before.Text, label.Text)
				}
			}
		}
		for _, box := range picture.Boxes {
			if !box.In(bounds) {
				t.Fatalf("%+v overflows", box)
			}
		}
	})
}

// pixelArt paints the HUD of a 320×180 game that has so many entities.
func pixelArt(entities int) *image.RGBA {
	frame := busy(panel.Screen{Size: image.Pt(320, 180)})
	frame.Stats.Entities = entities
	picture := new(panel.Panel).Next(frame)
	pixels := image.NewRGBA(image.Rectangle{Max: picture.Size})
	picture.Paint(pixels)
	return pixels
}

func TestTheGameShowsThroughMostOfIt(t *testing.T) {
	pixels, seeThrough := pixelArt(9), 0
	for i := 3; i < len(pixels.Pix); i += 4 {
		if pixels.Pix[i] < 180 {
			seeThrough++
		}
	}
	if all := len(pixels.Pix) / 4; seeThrough < all/2 {
		t.Errorf("the game shows through %d pixels of %d", seeThrough, all)
	}
}

func TestAZeroDoesNotLookLikeAnEight(t *testing.T) {
	zero, eight, differing := pixelArt(0), pixelArt(8), 0
	for i := 0; i < len(zero.Pix); i += 4 {
		if (zero.Pix[i] == 255) != (eight.Pix[i] == 255) {
			differing++
		}
	}
	testkit.Equal(t, "pixels that differ, of 15", differing, 5)
}
