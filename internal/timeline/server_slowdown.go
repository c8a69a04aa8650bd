package timeline

import "math"

const (
	// A slowdown is slowGaps gaps in a row, in each of which the stamps gained
	// less than slowRatio of the time that passed, and all within evenRatio of each other.
	slowGaps             = 3
	slowRatio, evenRatio = 0.7, 0.15
)

// slowdown is the first sign of slow motion. The pace takes over half a second to
// measure, and by then a picture that is guessed would be far ahead of the server.
type slowdown struct {
	ratio float64 // of the last gap
	gaps  int     // in a row that were slow, and alike
}

func (s *slowdown) observe(before, a arrival) {
	ratio := float64(a.stamp-before.stamp) / float64(max(a.at-before.at, 1))
	switch {
	case ratio >= slowRatio:
		s.gaps = 0
	case math.Abs(ratio-s.ratio) > evenRatio*s.ratio:
		s.gaps = 1
	default:
		s.gaps++
	}
	s.ratio = ratio
}

// speed is the most at which a guessed picture should run, as a share of the pace.
func (s *slowdown) speed() (float64, bool) { return s.ratio, s.gaps >= slowGaps }
