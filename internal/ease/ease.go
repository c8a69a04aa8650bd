// Package ease hides a jump in a state by drawing it with an offset that
// fades. It needs only the game's blend function.
package ease

import (
	"math"
	"time"
)

// halfLives is how long an offset lasts. A thousandth of it is left by then.
const halfLives = 10

// Shift returns s + (to − from) × weight, with the stepped fields of s.
func Shift[S any](blend func(a, b S, t float64) S, s, from, to S, weight float64) S {
	// Mirroring from in the midpoint of s and to completes the parallelogram.
	return blend(s, blend(from, blend(s, to, 0.5), 2), weight)
}

// Offset is the fading difference between what was drawn and what was true.
// The zero value is no offset.
type Offset[S any] struct {
	truth, drawn    S
	start, halfLife time.Duration
}

// Start begins an offset at local time now. A half-life that is not positive gives none.
func Start[S any](truth, drawn S, now, halfLife time.Duration) Offset[S] {
	return Offset[S]{truth, drawn, now, halfLife}
}

// Active reports whether anything is left of the offset.
func (o *Offset[S]) Active(now time.Duration) bool {
	return o.halfLife > 0 && (now-o.start)/halfLives < o.halfLife
}

// Apply returns s as it is to be drawn.
func (o *Offset[S]) Apply(blend func(a, b S, t float64) S, s S, now time.Duration) S {
	return o.ApplyBy(func(s, from, to S, weight float64) S { return Shift(blend, s, from, to, weight) }, s, now)
}

// ApplyBy is Apply with another function in place of [Shift].
func (o *Offset[S]) ApplyBy(shift func(s, from, to S, weight float64) S, s S, now time.Duration) S {
	if !o.Active(now) {
		return s
	}
	return shift(s, o.truth, o.drawn, o.weight(now))
}

func (o *Offset[S]) weight(now time.Duration) float64 {
	return math.Exp2(-float64(max(now-o.start, 0)) / float64(o.halfLife))
}
