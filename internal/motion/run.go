package motion

import "time"

const (
	// wildRatio is how many times longer than the next a step must be to count as bad data.
	wildRatio = 1000
	// history is how many samples before its own a curve or a short guess depends on.
	history = 3
	// History is how many the other fields may be drawn from. Every ring holds so many.
	History = 4
)

// point is where an entity was at one server time.
type point struct {
	time  time.Duration
	place Vec

	gap, perGap    float64 // the seconds to the next point, and one over that
	perMeanGap     float64 // one over the mean of the gaps on both sides
	step, velocity Vec     // to the next point of its run
}

// run is unbroken movement: points in time order, with no teleport, seam or bad data between them.
type run []point

// measure works out the steps from the places. It reports whether each is much
// like the one before, and so neither a seam nor bad data.
func (s run) measure() (smooth bool) {
	smooth = len(s) != 2
	var before Vec
	for i := 1; i < len(s); i++ {
		from, step := &s[i-1], s[i].place.sub(s[i-1].place)
		from.step, from.velocity = step, step.scale(from.perGap)
		if change := step.sub(before); i > 1 && change.dot(change) > before.dot(step) {
			smooth = false
		}
		before = step
	}
	return smooth
}

// acceleration is that of the parabola through point i and its two neighbours.
func (s run) acceleration(i int) Vec {
	return s[i].velocity.sub(s[i-1].velocity).scale(s[i].perMeanGap)
}

// wild reports whether the step after point i came back from a wild position:
// it dwarfs the next step. So does the last step before a stop, but that one
// does not end where the step before it began.
func (s run) wild(i int) bool {
	if i+2 >= len(s) {
		return false
	}
	step, next := s[i].step, s[i+1].step
	small := step.dot(step) / (wildRatio * wildRatio)
	switch {
	case !(next.dot(next) < small):
		return false
	case next != Vec{}:
		return true
	case i == 0:
		return false
	}
	net := s[i+1].place.sub(s[i-1].place)
	return net.dot(net) < small
}
