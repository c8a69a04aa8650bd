package timeline

import "time"

const (
	// baseWindow is half the time for which the base remembers a quick arrival.
	baseWindow = time.Second
	// jitterMemory is in arrivals.
	jitterMemory = 24
	// typicalMemory is short, in arrivals, so that the typical transit follows a queue as it fills.
	typicalMemory = 10
	// typicalNoise lengthens that memory on a noisy link, until the mean is about this good.
	typicalNoise = 2 * time.Millisecond
	// outlier, plus a few times the jitter, is the most that one arrival may pull an estimate.
	outlier = 50 * time.Millisecond
)

// transit estimates the offset of the server's clock, as transit times. Having
// short memories, it follows drift and small changes of route by itself.
type transit struct {
	base    time.Duration // the least recent transit
	typical time.Duration // the mean recent transit
	jitter  time.Duration // the mean change of transit from one arrival to the next

	previous time.Duration // transit of the last arrival
	least    time.Duration // transit since the window began
	since    time.Duration
	count    int
}

// observe takes an arrival. One that does not advance the newest stamp is of
// no help to the picture, so it has no say in what is typical.
func (t *transit) observe(a arrival, advances bool) {
	took := a.transit()
	if t.count == 0 {
		*t = transit{base: took, typical: took, previous: took, least: took, since: a.at, count: 1}
		return
	}
	pull := outlier + 3*t.jitter
	change := (took - t.previous).Abs()
	believed := took
	if took < min(t.base, t.previous)-pull { // far too early: wait for a second like it
		believed = t.base
	}
	if a.at-t.since > baseWindow {
		t.base, t.least, t.since = t.least, believed, a.at
	}
	t.base, t.least, t.previous = min(t.base, believed), min(t.least, believed), took

	t.jitter += (min(change, pull) - t.jitter) / time.Duration(min(t.count, jitterMemory))
	t.count++
	if advances {
		noise := float64(t.jitter) / float64(typicalNoise)
		memory := min(float64(t.count), typicalMemory+noise*noise)
		t.typical = max(t.base, t.typical+scale(min(believed-t.typical, pull), 1/memory))
	}
}

// moveTo puts the estimate at the level of one arrival.
func (t *transit) moveTo(a arrival) {
	took := a.transit()
	t.base, t.typical, t.previous, t.least, t.since = took, took, took, took, a.at
}

// overdue is a transit that few arrivals exceed unless something is wrong.
func (t *transit) overdue() time.Duration { return t.typical + max(t.jitter, 2*steadyJitter) }

const (
	// minStep, plus a few times the jitter, is the least rise of transit that is taken as a step.
	minStep = 30 * time.Millisecond
	// A step must last for this many snapshots, and this much server time.
	stepArrivals, stepSpan = 3, 60 * time.Millisecond
)

// step notices that the transit has risen to a new level and stays there: the
// server paused or dropped ticks, or the route changed. A stall on the link
// looks different, for what it held back comes in a lump.
type step struct {
	first  arrival
	before transit // the estimate until then
	after  transit // the estimate from then on
}

// observe takes an arrival that the estimate has yet to see, and reports whether it confirms a step.
func (s *step) observe(a arrival, current *transit) bool {
	if s.after.count == 0 {
		s.before = *current
	}
	noise := 3 * s.before.jitter
	switch {
	case a.transit()-s.before.typical < minStep+noise:
		s.after = transit{}
		return false
	case s.after.count == 0 || (a.transit()-s.first.transit()).Abs() > 2*steadyJitter+noise || a.catchesUp(s.first):
		s.first, s.before, s.after = a, *current, transit{}
	}
	s.after.observe(a, true)
	return s.after.count >= stepArrivals && a.stamp-s.first.stamp >= stepSpan
}

// take returns the estimate at the new level. A step does not change the jitter.
func (s *step) take() transit {
	t := s.after
	t.jitter, t.count, s.after = s.before.jitter, s.before.count, transit{}
	return t
}
