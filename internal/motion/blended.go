package motion

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/ease"
)

// blended is the memory of a state with no position. Only the blend function
// can move that, so it is guessed in a straight line and corrected as a whole.
type blended[S any] struct {
	state     S // as last drawn
	teleports uint8
	guessed   bool
	offset    ease.Offset[S]
}

// Blended reports how an entity with no position was last drawn: by a guess, and with a correction.
func (e *Memory[S]) Blended(m *Moment) (guessed, easing bool) {
	return e.blended.guessed, e.blended.offset.Active(m.Now)
}

func (s *Sampler[S]) drawBlended(e *Memory[S], ring *components.InterpolationBuffer[S], m *Moment) S {
	b := &e.blended
	state, status, teleports := s.sample(ring, m.Time, m)
	switch {
	case teleports != b.teleports:
		b.offset = ease.Offset[S]{}
	case b.guessed && (e.news || !m.Guess):
		// The truth is where it should have been in the last frame, given what is known in this one.
		truth, _, then := s.sample(ring, m.Time-m.Step, m)
		if then != teleports {
			truth = state
		}
		b.offset = ease.Start(truth, b.state, m.Now-m.Elapsed, s.HalfLife)
	}
	b.state = b.offset.Apply(s.Blend, state, m.Now)
	b.teleports = teleports
	b.guessed = status == components.Extrapolated
	e.news = false
	return b.state
}

// sample also returns the count of teleports at time t.
func (s *Sampler[S]) sample(ring *components.InterpolationBuffer[S], t time.Duration, m *Moment) (S, components.Status, uint8) {
	r, i := &s.reading, s.read(ring, t)
	state, status := ring.At(t, s.Blend)
	if m.Guess && i > 0 && i == r.count-1 && r.points[i-1].time > m.MadeUp {
		state, status = ring.Extrapolate(t, s.Blend)
	}
	return state, status, r.teleports[max(i, 0)]
}
