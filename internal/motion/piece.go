package motion

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/components"
)

const (
	forever = time.Duration(math.MaxInt64)
	// longestStepped is the longest gap between two samples that is filled by the game's step.
	longestStepped = time.Second
)

// shape is movement as a function of the seconds since it began. The zero value stands still.
type shape struct {
	velocity, square, cube Vec // the coefficients of a cubic
	// A guess slows down, and its acceleration wears off. Both are rates, for each second.
	drag, wear float64
}

func (s *shape) at(d float64) Vec {
	if s.wear == 0 {
		return s.velocity.add(s.square.add(s.cube.scale(d)).scale(d)).scale(d)
	}
	slowed := d
	if s.drag > 0 {
		slowed /= 1 + times(d, s.drag)
	}
	return s.velocity.scale(slowed).add(s.square.scale(slowed * slowed / (1 + times(d, s.wear))))
}

// piece is how an entity moves on from one sample of its ring: on a curve to
// the next, by a guess, or not at all. It is fitted again whenever the ring or the gap changes.
type piece[S any] struct {
	origin     time.Duration // the time of that sample
	ends       time.Duration // that of the next, or forever
	began      time.Duration // when its run did, if a teleport or bad data came before
	teleports  uint8
	guessed    bool
	lone       bool // the run has no other sample, and so no velocity
	stepped    bool // the game's step moves it, and shape is added to that
	start      Vec  // the sample's position
	shape      shape
	from       S   // the sample's state
	step, pace Vec // the last step of the run, and its velocity
	walk       walk[S]
}

// fit makes p the piece that holds at time t, in a ring that is not empty. For ahead, see [Moment].
func (s *Sampler[S]) fit(p *piece[S], ring *components.InterpolationBuffer[S], t time.Duration, ahead bool, m *Moment) {
	r, i := &s.reading, s.read(ring, t)
	if i < 0 {
		s.runAround(0, 0, 0)
		p.hold(r, 0)
		p.origin, p.ends, p.began = t, p.origin, t
		return
	}
	first, last := max(0, i-history), i+1
	switch {
	case last == r.count:
		first, last = m.Model.oldest(i), i
	case ahead && last+1 < r.count:
		first, last = max(0, i-history+1), i+2
	}
	for first < i && r.points[first].time <= m.MadeUp {
		first++
	}
	points, start := s.runAround(i, first, last)
	p.hold(r, i)
	if p.measure(points); start > first {
		p.began = r.points[start].time
	}
	stepped := m.Model >= Stepped && s.Physics.Step != nil && p.origin > m.MadeUp
	p.guessed = p.ends == forever && m.Guess
	curved := start+len(points) > i+1 // and not if the next sample is beyond a teleport, or yet to come
	switch {
	case p.guessed && stepped && s.guessByStep(p):
	case p.guessed:
		points.guess(&p.shape, m.Model, &s.parabolas[m.Model%Stepped])
	case curved && stepped && p.ends-p.origin <= longestStepped && s.curveByStep(p, r.state(i+1)):
	case curved:
		points.curve(&p.shape, i-start)
	}
}

// hold makes p stand at sample i of a reading, until the next.
func (p *piece[S]) hold(r *reading[S], i int) {
	p.origin, p.ends = r.points[i].time, forever
	if i+1 < r.count {
		p.ends = r.points[i+1].time
	}
	p.began = r.arrival(i)
	p.teleports = r.teleports[i]
	p.guessed, p.stepped = false, false
	p.start = r.start
	p.step, p.pace = Vec{}, Vec{}
	p.shape = shape{}
	p.from = *r.state(i)
}

// holds reports whether a piece is still the one for a moment.
func (p *piece[S]) holds(m *Moment) bool {
	return p.origin <= m.Time && m.Time < p.ends && (p.ends != forever || p.guessed == m.Guess)
}

// measure notes how a piece's run was last moving.
func (p *piece[S]) measure(points run) {
	if p.lone = len(points) == 1; !p.lone {
		last := &points[len(points)-2]
		p.step, p.pace = last.step, last.velocity
	}
}

// place returns where a piece is at time t.
func (s *Sampler[S]) place(p *piece[S], t time.Duration) Vec {
	by := p.shape.at(seconds(t - p.origin))
	switch {
	case p.stepped:
		by = by.add(s.walkTo(p, t))
		return s.slide(&p.walk.state, s.Position.Get(&p.walk.state), by)
	case s.Physics.Slide != nil:
		return s.slide(&p.from, p.start, by)
	}
	return p.start.add(by)
}
