package prediction

import "time"

// Rules are what the tracks of one state type share.
type Rules[S any] struct {
	Tick, HalfLife time.Duration
	Blend          func(a, b S, t float64) S
	// Shift returns s + (to − from) × weight.
	Shift func(s, from, to S, weight float64) S
	Same  func(a, b S) bool
	// Keep fills in the fields that the server does not send. It may be nil.
	Keep func(server, predicted S) S
}

// hasNaN reports whether a state differs from itself.
func (r *Rules[S]) hasNaN(s S) bool {
	if equal, ok := Equal(s, s); ok {
		return !equal
	}
	return !r.Same(s, s)
}

// Unusable reports whether a state has a NaN in a field that the game compares.
func (r *Rules[S]) Unusable(s *S) bool { return !r.Same(*s, *s) && r.hasNaN(*s) }

// Equal is a == b for a type that may not allow it, such as one with a slice.
func Equal[T any](a, b T) (equal, ok bool) {
	defer func() { ok = recover() == nil }()
	return any(a) == any(b), true
}
