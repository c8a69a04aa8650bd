package motion

import (
	"cmp"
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
