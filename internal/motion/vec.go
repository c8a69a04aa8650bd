package motion

import (
	"math"
	"time"
)

// farthest bounds a usable coordinate, so that its square is finite.
const farthest = 1e100

// Vec is a position, or its rate of change.
type Vec struct{ X, Y float64 }

func (v Vec) add(w Vec) Vec       { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) sub(w Vec) Vec       { return Vec{v.X - w.X, v.Y - w.Y} }
func (v Vec) scale(k float64) Vec { return Vec{times(v.X, k), times(v.Y, k)} }
func (v Vec) dot(w Vec) float64   { return times(v.X, w.X) + times(v.Y, w.Y) }
func (v Vec) length() float64     { return math.Sqrt(v.dot(v)) }
func (v Vec) usable() bool        { return v.dot(v) < farthest*farthest }

// towards returns the point that is a share of the way to another.
func (v Vec) towards(w Vec, share float64) Vec { return v.add(w.sub(v).scale(share)) }

// within shortens v, if need be, to a length whose square is given.
func (v Vec) within(squared float64) Vec {
	if own := v.dot(v); own > squared {
		return v.scale(math.Sqrt(squared / own))
	}
	return v
}

// times is a product that is never fused with the sum that it feeds.
func times(a, b float64) float64 { return float64(a * b) }

// seconds is quicker than [time.Duration.Seconds], which divides twice.
func seconds(d time.Duration) float64 { return times(float64(d), 1e-9) }

// minmod is what two estimates agree on: the smaller, or zero if their signs differ.
func minmod(a, b float64) float64 {
	switch {
	case a*b <= 0:
		return 0
	case a*a < b*b:
		return a
	}
	return b
}

func clamp(x, least, most float64) float64 {
	switch {
	case x < least:
		return least
	case x > most:
		return most
	}
	return x
}
