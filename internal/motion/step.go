package motion

import "time"

// walk is how far the game's step has taken a piece's sample. Keeping it saves
// stepping from the sample again in each frame.
type walk[S any] struct {
	ticks       int
	state, next S   // after that many ticks, and after one more
	stride      Vec // from state to next
}

// startWalk puts a piece's walk back at its sample.
func (s *Sampler[S]) startWalk(p *piece[S]) {
	p.walk.ticks, p.walk.next = -1, p.from
	s.tick(&p.walk)
}

// tick takes a walk one step on. A step to a place that is not a number is not taken.
func (s *Sampler[S]) tick(w *walk[S]) {
	w.ticks++
	w.state = w.next
	w.next = s.Physics.Step(w.state)
	if w.stride = s.way(&w.state, &w.next); !w.stride.usable() {
		w.next, w.stride = w.state, Vec{}
	}
}

// walkTo steps to the last tick at or before t, and returns the movement since that tick.
func (s *Sampler[S]) walkTo(p *piece[S], t time.Duration) Vec {
	// A time that is a rounding error short of a tick counts as that tick.
	const slack = 1e-6
	ticks := s.Physics.ticks(t - p.origin)
	whole := int(ticks + slack)
	if whole < p.walk.ticks {
		s.startWalk(p)
	}
	for p.walk.ticks < whole {
		s.tick(&p.walk)
	}
	return p.walk.stride.scale(ticks - float64(whole))
}

// guessByStep has the game's step move a piece, unless its first tick leads
// nowhere that the entity could be. It reports whether it does.
func (s *Sampler[S]) guessByStep(p *piece[S]) bool {
	s.startWalk(p)
	speed, usual := p.walk.stride.length()*s.Physics.ticks(time.Second), p.pace.length()
	p.stepped = usual == 0 || speed < wildRatio*usual
	return p.stepped
}

// curveByStep is like guessByStep, for a gap that ends at a known state. What
// the step misses that by, as when a key changed on the way, is spread over the gap.
func (s *Sampler[S]) curveByStep(p *piece[S], end *S) bool {
	if !s.guessByStep(p) {
		return false
	}
	p.shape.velocity = s.wayBetween(p, s.place(p, p.ends), s.Position.Get(end)).scale(1 / seconds(p.ends-p.origin))
	return true
}
