package panel_test

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

const ms = time.Millisecond

func find(p *panel.Picture, text string) int {
	return slices.IndexFunc(p.Labels, func(l panel.Label) bool { return l.Text == text })
}

// figure is the value beside a name, or "" if the name is not shown.
func figure(p *panel.Picture, name string) string {
	if i := find(p, name); i >= 0 {
		return p.Labels[i+1].Text
	}
	return ""
}

func TestFiguresAreTheClients(t *testing.T) {
	picture := new(panel.Panel).Next(panel.Frame{
		Stats: netclient.Stats{
			Delay: 83400 * time.Microsecond, Target: 1500 * ms, Jitter: 12 * ms, Loss: 0.081, Late: 12345,
			Interval: time.Second / 30, Speed: 1.049, Entities: 9, PendingInputs: 6, Corrections: 2,
		},
		RoundTrip: 64 * ms, Rewind: 150 * ms,
	})
	for name, want := range map[string]string{
		"delay": "83 ms", "target": "1.5 s", "jitter": "12 ms", "loss": "8.1%", "late": "12k", "rate": "30 Hz",
		"speed": "1.05x", "entities": "9", "pending": "6", "corrections": "2", "round trip": "64 ms", "rewind": "150 ms",
	} {
		testkit.Equal(t, name, figure(picture, name), want)
	}
}

func TestWhatIsNotMeasuredIsNotShown(t *testing.T) {
	picture := new(panel.Panel).Next(panel.Frame{})
	for name, want := range map[string]string{
		"delay": "-", "jitter": "-", "loss": "-", "rate": "-", "pending": "", "corrections": "", "round trip": "", "rewind": "",
	} {
		testkit.Equal(t, name, figure(picture, name), want)
	}
}

func TestAPredictorsFiguresStayWhenNothingIsPending(t *testing.T) {
	var p panel.Panel
	p.Next(panel.Frame{Stats: netclient.Stats{PendingInputs: 1}})
	testkit.Equal(t, "pending", figure(p.Next(panel.Frame{}), "pending"), "0")
}

func TestThePlayheadLiesAmongTheSamples(t *testing.T) {
	ring := systems.Ring{ID: 7, Times: [8]time.Duration{1000 * ms, 1050 * ms, 1150 * ms}, Len: 3}
	for view, want := range map[time.Duration]float64{900 * ms: 0, 1025 * ms: 0.5, 1075 * ms: 1.25, 1150 * ms: 2, 1900 * ms: 2} {
		ring.View = view
		picture := new(panel.Panel).Next(panel.Frame{Ring: ring})
		boxes := picture.Boxes[len(picture.Boxes)-10:] // eight slots, and the playhead's two marks
		centre := func(b panel.Box) float64 { return b.X + b.W/2 }
		testkit.Near(t, "slots to the playhead", (centre(boxes[8])-centre(boxes[0]))/(boxes[1].X-boxes[0].X), want, 1e-9)
	}

	ring.View = 1075 * ms
	picture := new(panel.Panel).Next(panel.Frame{Ring: ring})
	var texts []string
	for _, label := range picture.Labels[len(picture.Labels)-4:] {
		texts = append(texts, label.Text)
	}
	if want := []string{"75", "25", "75", "samples of entity 7"}; !slices.Equal(texts, want) {
		t.Errorf("labels = %q, want %q", texts, want)
	}
}

func TestNoFigureOverflowsOrOverlaps(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		duration := func() time.Duration { return time.Duration(rapid.Int64Range(-1<<61, 1<<61).Draw(t, "duration")) }
		count := func() int { return rapid.IntRange(0, math.MaxInt32).Draw(t, "count") }
		picture := new(panel.Panel).Next(panel.Frame{
			Stats: netclient.Stats{
				Delay: duration(), Target: duration(), Jitter: duration(), Headroom: duration(), Interval: duration().Abs(),
				Loss: rapid.Float64Range(0, 1).Draw(t, "loss"), Speed: rapid.Float64Range(0, 1e9).Draw(t, "speed"),
				Late: count(), Entities: count(), PendingInputs: count(), Corrections: count(),
				StallsLost: count(), StallsLate: count(), StallsHitch: count(),
			},
			Ring:      systems.Ring{ID: math.MaxUint64, View: duration(), Times: [8]time.Duration{0, 1, 2, 3, 4, 5, 6, 7}, Len: 8},
			RoundTrip: duration(), Rewind: duration(),
		})
		backdrop := picture.Boxes[0]
		if backdrop.X+backdrop.W > panel.Width || backdrop.Y+backdrop.H > panel.Height {
			t.Fatalf("the backdrop is %+v", backdrop)
		}
		end := func(l panel.Label) float64 { return l.X + 0.6*panel.FontSize*float64(len(l.Text)) }
		for i, label := range picture.Labels {
			if label.X < backdrop.X || end(label) > backdrop.X+backdrop.W {
				t.Fatalf("%q overflows", label.Text)
			}
			if before := picture.Labels[max(i-1, 0)]; i > 0 && before.Y == label.Y && end(before) > label.X {
				t.Fatalf("%q overlaps %q", before.Text, label.Text)
			}
		}
		for _, box := range picture.Boxes {
			if box.Y < backdrop.Y || box.Y+box.H > backdrop.Y+backdrop.H {
				t.Fatalf("%+v overflows", box)
			}
		}
	})
}

func TestTheScaleSuitsTheScreen(t *testing.T) {
	for name, c := range map[string]struct {
		screen        image.Point
		density, want float64
	}{
		"a small screen, enlarged":   {image.Pt(640, 360), 0.5, 1},
		"an ordinary window":         {image.Pt(1280, 720), 1, 1.2},
		"a high-DPI window":          {image.Pt(1600, 900), 2, 2.4},
		"a 4K screen with no zoom":   {image.Pt(3840, 2160), 1, 3.6},
		"a screen with too few rows": {image.Pt(320, 180), 1, 0.7},
	} {
		testkit.Near(t, name, panel.Scale(c.screen, c.density), c.want, 1e-9)
	}
}
