package prediction

import (
	"math"

	"github.com/netlerp/netlerp/internal/ease"
	"github.com/netlerp/netlerp/internal/motion"
)

// Shift returns state + (to − from) × weight. It does that by the blend function,
// which must be linear for it. Where a position shows that it is not, only the position is shifted.
func (s *Stream[S]) Shift(state, from, to S, weight float64) S {
	shifted := ease.Shift(s.Blend, state, from, to, weight)
	if s.Position == nil {
		return shifted
	}
	at, a, b := s.place(state), s.place(from), s.place(to)
	want := motion.Vec{X: at.X + (b.X-a.X)*weight, Y: at.Y + (b.Y-a.Y)*weight}
	const rounding = 1e-5 // of a float32, with room to spare
	if distance(s.place(shifted), want) <= rounding*(1+math.Abs(want.X)+math.Abs(want.Y)) {
		return shifted
	}
	s.scratch = state
	s.Position.Set(&s.scratch, want)
	return s.scratch
}

// place is a state's position. The stream must have one.
func (s *Stream[S]) place(state S) motion.Vec {
	s.scratch = state
	return s.Position.Get(&s.scratch)
}

func distance(a, b motion.Vec) float64 {
	dx, dy := b.X-a.X, b.Y-a.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// Teleported applies the game's teleport rule, if it has one.
func (s *Stream[S]) Teleported(from, to S) bool {
	return s.TeleportRule != nil && s.TeleportRule(from, to)
}

// slide returns as much of the way from a free place to another as the level allows.
func (s *Stream[S]) slide(from, to S) S {
	if s.Slide == nil {
		return to
	}
	slid := s.Slide(from, to)
	if same, ok := equal(slid, slid); ok && !same { // the game's function gave a NaN
		return from
	}
	return slid
}

// Over returns what to draw of a predicted entity, given its delayed state.
func (s *Stream[S]) Over(p *Predicted[S], delayed S) S {
	switch p.Weight {
	case 0:
		return delayed
	case 1:
		return p.State
	}
	nearer := delayed
	if p.Weight > 0.5 {
		nearer = p.State
	}
	return s.slide(nearer, s.Blend(p.State, delayed, 1-p.Weight))
}

// equal is a == b for a type that may not allow it, such as one with a slice.
func equal[T any](a, b T) (same, ok bool) {
	defer func() { ok = recover() == nil }()
	return any(a) == any(b), true
}
