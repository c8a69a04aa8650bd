// Package blend mixes the usual fields of a game's state. Each function
// returns a at t = 0 and b at t = 1, and carries on beyond both.
//
// The type parameters admit gmath's and donburi's types with no conversion.
package blend

import "math"

// Float blends along a straight line.
func Float[F ~float32 | ~float64](a, b F, t float64) F {
	return a + F(float64(b-a)*t)
}

// Vec blends any struct of exactly X and Y, such as gmath.Vec, gmath.Vec32 or
// donburi's Vec2. A struct with field tags does not fit: use [Float] on each field.
func Vec[V ~struct{ X, Y F }, F ~float32 | ~float64](a, b V, t float64) V {
	from, to := struct{ X, Y F }(a), struct{ X, Y F }(b)
	return V{Float(from.X, to.X, t), Float(from.Y, to.Y, t)}
}

// Radians turns the short way round; exactly opposite angles turn in the
// positive direction. The result is within half a turn of a for t from 0 to 1,
// and is not brought into any range, so it suits either convention.
func Radians[F ~float32 | ~float64](a, b F, t float64) F {
	return a + F(shortest(float64(b-a), 2*math.Pi)*t)
}

// Degrees turns like [Radians]. The result is at least 0 and less than 360.
func Degrees[F ~float32 | ~float64](a, b F, t float64) F {
	return Wrap(a, b, 360, t)
}

// Wrap blends a value that starts again at period, such as a coordinate on a
// map without edges, the short way round. The result is at least 0 and less
// than period. A period that is not positive means no wrapping.
func Wrap[F ~float32 | ~float64](a, b, period F, t float64) F {
	if period <= 0 {
		return Float(a, b, t)
	}
	p := float64(period)
	x := float64(a) + shortest(float64(b-a), p)*t
	wrapped := F(x - p*math.Floor(x/p))
	if wrapped < 0 || wrapped >= period { // rounding took it across the seam
		return 0
	}
	return wrapped
}

// shortest brings a difference to within half a period, and an exact half to the positive side.
func shortest(d, period float64) float64 {
	return d - period*math.Ceil(d/period-0.5)
}
