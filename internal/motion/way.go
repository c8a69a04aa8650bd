package motion

import "math"

// way returns the movement from one state to another, the way round that the
// blend function takes. That differs from the straight way at the seam of a map that wraps.
func (s *Sampler[S]) way(from, to *S) Vec {
	a, middle, b := s.Position.Get(from), s.blendedPosition(from, to, 0.5), s.Position.Get(to)
	if isBetween(a.X, middle.X, b.X) && isBetween(a.Y, middle.Y, b.Y) || !s.blendsPosition(from) {
		return b.sub(a)
	}
	return Vec{wayThrough(a.X, middle.X, b.X), wayThrough(a.Y, middle.Y, b.Y)}
}

func (s *Sampler[S]) blendedPosition(a, b *S, t float64) Vec {
	s.scratch = s.Blend(*a, *b, t)
	return s.Position.Get(&s.scratch)
}

// blendsPosition reports false of a blend function that leaves the position to the library.
func (s *Sampler[S]) blendsPosition(state *S) bool {
	s.scratch = *state
	at := s.Position.Get(state)
	s.Position.Set(&s.scratch, at.add(Vec{1, 1}))
	got := s.blendedPosition(state, &s.scratch, 0.5)
	return got.X != at.X && got.Y != at.Y
}

func isBetween(a, middle, b float64) bool { return a == b || (middle-a)*(b-middle) > 0 }

// wayThrough is b − a, unless the middle lies outside the two. One half of the
// way then has the seam in it, and the other, shorter half tells the distance.
func wayThrough(a, middle, b float64) float64 {
	first, second := middle-a, b-middle
	switch {
	case isBetween(a, middle, b) || math.IsNaN(first+second):
		return b - a
	case math.Abs(first) < math.Abs(second):
		return first + first
	}
	return second + second
}

// Distance is the length of the way from one state to another.
func (s *Sampler[S]) Distance(from, to *S) float64 { return s.way(from, to).length() }

// wayBetween is like way, for two places of a piece's body.
func (s *Sampler[S]) wayBetween(p *piece[S], from, to Vec) Vec {
	if straight := to.sub(from); straight.dot(straight) <= p.step.dot(p.step) {
		return straight // one step between samples is less than half of any map
	}
	s.setEnds(&p.from, from, to)
	for i, end := range s.ends { // a guess may have left the map
		s.ends[i] = s.Blend(end, end, 0)
	}
	return s.way(&s.ends[0], &s.ends[1])
}

func (s *Sampler[S]) setEnds(body *S, from, to Vec) {
	s.ends[0], s.ends[1] = *body, *body
	s.Position.Set(&s.ends[0], from)
	s.Position.Set(&s.ends[1], to)
}
