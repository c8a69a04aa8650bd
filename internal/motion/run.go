package motion

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

const (
	// wildRatio is how many times longer than the next a step must be to count as bad data.
	wildRatio = 1000
	// CurveHistory is how many samples before its gap a curve depends on.
	CurveHistory = 4
)

// point is where an entity was at one server time.
type point struct {
	time  time.Duration
	place Vec
}

// run is unbroken movement: points in time order, with no teleport, seam or bad data between them.
type run []point

// step is the movement from point i to the next.
func (s run) step(i int) Vec { return s[i+1].place.sub(s[i].place) }

// gap is the seconds from point i to the next.
func (s run) gap(i int) float64 { return seconds(s[i+1].time - s[i].time) }

// velocity is the mean from point i to the next.
func (s run) velocity(i int) Vec { return s.step(i).scale(1 / s.gap(i)) }

// lastVelocity is that of the last step, or zero if there is none.
func (s run) lastVelocity() Vec {
	if len(s) < 2 {
		return Vec{}
	}
	return s.velocity(len(s) - 2)
}

// acceleration is that of the parabola through point i and its two neighbours.
func (s run) acceleration(i int) Vec {
	before, after := s.gap(i-1), s.gap(i)
	return s.step(i).scale(before).sub(s.step(i - 1).scale(after)).scale(2 / (before * after * (before + after)))
}

// wild reports whether the step after point i came back from a wild position:
// it dwarfs the next step. So does the last step before a stop, but that one
// does not end where the step before it began.
func (s run) wild(i int) bool {
	if i+2 >= len(s) {
		return false
	}
	step, next := s.step(i), s.step(i+1)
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

// reading is a ring laid out in time order, while a piece is fitted to it.
type reading[S any] struct {
	count     int
	points    [components.Capacity]point
	teleports [components.Capacity]uint8
	states    [components.Capacity]S
}

// read lays out a ring, and returns the index of its last sample at or before t, or -1.
func (s *Sampler[S]) read(ring *components.InterpolationBuffer[S], t time.Duration) (current int) {
	r, n := &s.reading, 0
	current = -1
	for sample := range ring.All() {
		r.points[n].time = sample.Time
		r.teleports[n] = sample.Teleports
		r.states[n] = sample.State
		if sample.Time <= t {
			current = n
		}
		n++
	}
	r.count = n
	return current
}

// runAround returns the run that holds sample i of the reading, from among the
// samples first to last, and the index of the sample with which it starts.
func (s *Sampler[S]) runAround(i, first, last int) (points run, start int) {
	r := &s.reading
	joins := func(k int) bool {
		r.points[k].place = s.Position.Get(&r.states[k])
		return r.teleports[k] == r.teleports[i] && r.points[k].place.usable()
	}
	if !joins(i) {
		return r.points[i : i+1], i
	}
	start = i
	for start > first && joins(start-1) {
		start--
	}
	end := i + 1
	for end <= last && joins(end) {
		end++
	}
	points = r.points[start:end]
	s.unwrap(points, r.states[start:end])
	for k := i - start - 1; k >= 0; k-- {
		if points[:min(i-start+2, len(points))].wild(k) {
			return points[k+1:], start + k + 1
		}
	}
	return points, start
}

// unwrap takes the seams out of a run on a map that wraps. A seam would be its
// longest step, so the blend function is asked about the others only if that is one.
func (s *Sampler[S]) unwrap(points run, states []S) {
	longest, most := 0, 0.0
	for k := range len(points) - 1 {
		if step := points.step(k); step.dot(step) > most {
			longest, most = k, step.dot(step)
		}
	}
	if most == 0 || s.way(&states[longest], &states[longest+1]) == points.step(longest) {
		return
	}
	for k := range len(points) - 1 {
		points[k+1].place = points[k].place.add(s.way(&states[k], &states[k+1]))
	}
}
