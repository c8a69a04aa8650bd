package netclient

import "math"

// picture is what a stream needs to draw curves and guesses.
type picture[S any] struct {
	read func(s *S) (x, y float64) // nil without a position
	off  bool
}

// SetPosition tells a stream where its state keeps a position.
func SetPosition[S any, F ~float32 | ~float64](s *Stream[S], position func(s *S) (x, y *F)) {
	s.picture.read = func(state *S) (float64, float64) {
		x, y := position(state)
		return float64(*x), float64(*y)
	}
}

// UsePosition switches curves and guesses off or on, in play.
func (s *Stream[S]) UsePosition(on bool) { s.picture.off = !on }

// distance is how far apart two states are, or false if the stream has no position.
func (s *Stream[S]) distance(a, b S) (float64, bool) {
	if s.picture.read == nil {
		return 0, false
	}
	ax, ay := s.picture.read(&a)
	bx, by := s.picture.read(&b)
	return math.Hypot(bx-ax, by-ay), true
}
