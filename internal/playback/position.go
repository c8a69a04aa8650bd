package playback

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// maxFieldGuess is how far the blend function may carry the fields other than
// the position. Nothing damps them, so they stop sooner.
const maxFieldGuess = 250 * time.Millisecond

// Position reads and writes the position of a state.
type Position[S any] struct {
	Get func(s *S) motion.Vec
	Set func(s *S, to motion.Vec)
}

// NewPosition wraps a game's function, or returns nil for nil.
func NewPosition[S any, F ~float32 | ~float64](fields func(s *S) (x, y *F)) *Position[S] {
	if fields == nil {
		return nil
	}
	return &Position[S]{
		Get: func(s *S) motion.Vec {
			x, y := fields(s)
			return motion.Vec{X: float64(*x), Y: float64(*y)}
		},
		Set: func(s *S, to motion.Vec) {
			x, y := fields(s)
			*x, *y = F(to.X), F(to.Y)
		},
	}
}

// Draw writes what an entity shows at server time t: its segment's position, and
// its ring's other fields. Those are extrapolated while the position is guessed,
// and fade across when a snapshot replaces that guess. It reports false if the
// ring is empty. The client and the rewind both draw with it.
func (p *Position[S]) Draw(state *S, segment *motion.Segment, buffer *components.InterpolationBuffer[S], t time.Duration, blend func(a, b S, t float64) S) bool {
	var status components.Status
	if newest, guessed := segment.Guess(); guessed {
		*state, status = buffer.Extrapolate(min(t, newest+maxFieldGuess), blend)
	} else {
		*state, status = buffer.At(t, blend)
	}
	if status == components.Absent {
		return false
	}
	if earlier, later, weight := segment.Replaced(t); weight > 0 {
		a, _ := buffer.At(later, blend)
		b, _ := buffer.At(earlier, blend)
		*state = blend(*state, blend(a, b, float64(min(t-later, maxFieldGuess))/float64(earlier-later)), weight)
	}
	p.Set(state, segment.At(t))
	return true
}
