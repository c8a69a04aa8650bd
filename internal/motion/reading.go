package motion

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// reading is a ring laid out in time order, while a piece is fitted to it.
type reading[S any] struct {
	count     int
	start     Vec // the place of the sample that the last run was found around
	points    [components.Capacity]point
	teleports [components.Capacity]uint8
	ring      *components.InterpolationBuffer[S]
}

// read lays out a ring, and returns the index of its last sample at or before t, or -1.
func (s *Sampler[S]) read(ring *components.InterpolationBuffer[S], t time.Duration) (current int) {
	r := &s.reading
	r.ring, r.count = ring, ring.Len()
	retimed := false
	for i := range r.count {
		at, teleports, _ := ring.Peek(i)
		retimed = retimed || r.points[i].time != at
		r.points[i].time, r.teleports[i] = at, teleports
	}
	if retimed { // seldom, for the entities of a stream share their times
		r.measureGaps()
	}
	current = r.count - 1
	for current >= 0 && r.points[current].time > t {
		current--
	}
	return current
}

func (r *reading[S]) state(i int) *S {
	_, _, state := r.ring.Peek(i)
	return state
}

// joins reports whether sample k can be in the run of sample i.
func (r *reading[S]) joins(k, i int) bool {
	return r.teleports[k] == r.teleports[i] && r.points[k].place.usable()
}

func (r *reading[S]) measureGaps() {
	var before float64
	for i := range len(r.points) - 1 {
		p := &r.points[i]
		p.gap = seconds(r.points[i+1].time - p.time)
		p.perGap, p.perMeanGap = 1/p.gap, 2/(before+p.gap)
		before = p.gap
	}
}

// arrival returns the time of the first sample after the last teleport up to sample i, if the reading has one.
func (r *reading[S]) arrival(i int) time.Duration {
	for ; i > 0; i-- {
		if r.teleports[i-1] != r.teleports[i] {
			return r.points[i].time
		}
	}
	return -forever
}

// runAround returns the run that holds sample i of the reading, from among the
// samples first to last, and the index of the sample with which it starts.
func (s *Sampler[S]) runAround(i, first, last int) (points run, start int) {
	r := &s.reading
	for k := first; k <= last; k++ {
		r.points[k].place = s.Position.Get(r.state(k))
	}
	if r.start = r.points[i].place; !r.start.usable() {
		return r.points[i : i+1], i
	}
	start = i
	for start > first && r.joins(start-1, i) {
		start--
	}
	end := i + 1
	for end <= last && r.joins(end, i) {
		end++
	}
	points = r.points[start:end]
	if points.measure() {
		return points, start
	}
	s.unwrap(points, start)
	for k := i - start - 1; k >= 0; k-- {
		if points[:min(i-start+2, len(points))].wild(k) {
			return points[k+1:], start + k + 1
		}
	}
	return points, start
}

// unwrap takes the seams out of a run on a map that wraps. start is its index in the reading.
func (s *Sampler[S]) unwrap(points run, start int) {
	var seams Vec
	for k := 1; k < len(points); k++ {
		way := points[k-1].step
		if way != (Vec{}) {
			way = s.way(s.reading.state(start+k-1), s.reading.state(start+k))
		}
		seams = seams.add(way.sub(points[k-1].step))
		points[k].place = points[k].place.add(seams)
	}
	points.measure()
}
