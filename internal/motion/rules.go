package motion

import (
	"cmp"
	"math"
	"time"
)

// Rules are what a game has said of how one type of state moves.
type Rules[S any] struct {
	Blend    func(a, b S, t float64) S
	Position *Position[S] // nil without curves and guesses
	Physics  Physics[S]
	HalfLife time.Duration // of a correction, where there is no position
}

// Physics converts to and from netclient.Physics.
type Physics[S any] struct {
	Slide func(from, to S) S
	Step  func(S) S
	Rate  float64
}

// ticks is how many of Step's ticks pass in a time.
func (p *Physics[S]) ticks(d time.Duration) float64 { return times(seconds(d), cmp.Or(p.Rate, 60)) }

// Blender returns blend or, for nil, a function that steps from sample to sample.
func Blender[S any](blend func(a, b S, t float64) S) func(a, b S, t float64) S {
	if blend == nil {
		return func(a, _ S, _ float64) S { return a }
	}
	return blend
}

// MaxGuess returns how far past the newest sample a position may be drawn, given a game's setting.
func MaxGuess(setting time.Duration) time.Duration { return max(cmp.Or(setting, time.Second), 0) }

// Position reads and writes the position of a state.
type Position[S any] struct {
	Get func(s *S) Vec
	Set func(s *S, to Vec)
}

// NewPosition wraps a game's function, or returns nil for nil.
func NewPosition[S any, F ~float32 | ~float64](fields func(s *S) (x, y *F)) *Position[S] {
	if fields == nil {
		return nil
	}
	return &Position[S]{
		Get: func(s *S) Vec {
			x, y := fields(s)
			return Vec{float64(*x), float64(*y)}
		},
		Set: func(s *S, to Vec) {
			x, y := fields(s)
			*x, *y = F(to.X), F(to.Y)
		},
	}
}

// way returns the movement from one state to another, the way round that the
// blend function takes. That differs from the straight way at the seam of a map that wraps.
func (s *Sampler[S]) way(from, to *S) Vec {
	a, middle, b := s.Position.Get(from), s.blendedPosition(from, to, 0.5), s.Position.Get(to)
	if first, second := middle.sub(a), b.sub(middle); first.X*second.X < 0 || first.Y*second.Y < 0 {
		a, b = s.blendedPosition(from, from, 0), s.blendedPosition(to, to, 0) // a guess may have left the map
	}
	return Vec{wayThrough(a.X, middle.X, b.X), wayThrough(a.Y, middle.Y, b.Y)}
}

func (s *Sampler[S]) blendedPosition(a, b *S, t float64) Vec {
	s.scratch = s.Blend(*a, *b, t)
	return s.Position.Get(&s.scratch)
}

// wayThrough is b − a, unless the middle lies outside the two. One half of the
// way then has the seam in it, and the other, shorter half tells the distance.
func wayThrough(a, middle, b float64) float64 {
	first, second := middle-a, b-middle
	switch {
	case !(first*second < 0):
		return b - a
	case math.Abs(first) < math.Abs(second):
		return first + first
	}
	return second + second
}

// Distance is the length of the way from one state to another.
func (s *Sampler[S]) Distance(from, to *S) float64 { return s.way(from, to).length() }

// slide moves a body, which is at a free place, as far as the level lets it go.
// A place that is not a number is not asked for, and not taken for an answer.
func (s *Sampler[S]) slide(body *S, by Vec) {
	if by == (Vec{}) {
		return
	}
	from, to := *body, s.Position.Get(body).add(by)
	s.Position.Set(body, to)
	if s.Physics.Slide == nil || !to.usable() {
		return
	}
	s.scratch = s.Physics.Slide(from, *body)
	if reached := s.Position.Get(&s.scratch); reached.usable() {
		s.Position.Set(body, reached)
	}
}
