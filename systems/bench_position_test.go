package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
)

// circling is a crowd with a position, whose entities all move.
type circling struct {
	*crowd
	places [64]vec // once round
	turn   int

	rendering time.Duration // spent in Render, by frames
}

// newCircling returns one that is drawn by guesses, with wrong ones still fading, or else on curves.
func newCircling(tb testing.TB, n int, guessed bool) *circling {
	tb.Helper()
	c := &circling{crowd: newCrowd(tb, n, stored)}
	for i := range c.places {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(c.places)))
		c.places[i] = vec{100 * cos, 100 * sin}
	}
	netclient.SetPosition(c.stream, func(v *vec) (x, y *float64) { return &v.X, &v.Y })
	if guessed {
		c.client.SetPolicy(nil)
	}
	for i := range 2 * len(c.places) {
		if c.frames(); !guessed && i == 20 {
			break
		}
	}
	testkit.Equal(tb, "guessing", c.client.Stats().Guessed > 0.4, guessed)
	return c
}

// frames is one snapshot, and the two frames that a display of 60 Hz shows of it.
func (c *circling) frames() {
	c.turn++
	for i := range c.snapshot.Entities {
		c.snapshot.Entities[i].State = c.places[(c.turn+i)%len(c.places)]
	}
	c.clock.Elapsed = c.snapshot.Time
	c.push()
	for _, wait := range [...]time.Duration{benchInterval / 4, benchInterval / 2} {
		c.clock.Elapsed += wait
		c.sys.Network()
		start := time.Now()
		c.sys.Render()
		c.rendering += time.Since(start)
	}
}

func circles(b *testing.B, op func(*circling)) {
	b.Helper()
	for _, name := range []string{"curves", "guesses"} {
		b.Run(name, func(b *testing.B) {
			sizes(b, func(b *testing.B, n int) func() {
				b.Helper()
				c := newCircling(b, n, name == "guesses")
				c.rendering = 0
				b.Cleanup(func() {
					if c.rendering > 0 {
						b.ReportMetric(float64(c.rendering)/float64(2*b.N*n), "render-ns/entity")
					}
				})
				return func() { op(c) }
			})
		})
	}
}

// BenchmarkPositionRender is a frame with no new snapshot, as BenchmarkRender is.
func BenchmarkPositionRender(b *testing.B) { circles(b, func(c *circling) { c.render() }) }

// BenchmarkPositionSnapshot is all the work of one snapshot: Push, grading, and two frames.
// It also reports the mean of their Renders, which fit whatever curve or guess the view has reached.
func BenchmarkPositionSnapshot(b *testing.B) { circles(b, (*circling).frames) }

func TestCurvesAndGuessesAllocateNothing(t *testing.T) {
	for _, guessed := range []bool{false, true} {
		c := newCircling(t, 100, guessed)
		testkit.Equal(t, "allocations", testing.AllocsPerRun(100, c.frames), 0)
	}
}
