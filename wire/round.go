package wire

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"unsafe"
)

// maxSteps bounds a rounded float, well within what a float64 counts exactly.
const maxSteps = 1 << 48

// A step is what a float is rounded to a multiple of. As a fraction, it makes three steps of
// 0.1 come out as 0.3.
type step struct{ numerator, denominator float64 }

func parseStep(text string) (step, error) {
	const mostBits = 30
	r, ok := new(big.Rat).SetString(text)
	if !ok || r.Sign() <= 0 || max(r.Num().BitLen(), r.Denom().BitLen()) > mostBits {
		return step{}, errors.New("the step must be positive and of at most nine digits, as in 0.01 or 1/16")
	}
	return step{float64(r.Num().Int64()), float64(r.Denom().Int64())}, nil
}

func (s step) String() string { return fmt.Sprintf("%.0f/%.0f", s.numerator, s.denominator) }

// count returns the number of steps nearest to f, or false if they are too many or f is NaN.
func (s step) count(f float64) (int64, bool) {
	n := math.RoundToEven(f * s.denominator / s.numerator)
	return int64(n), math.Abs(n) <= maxSteps
}

func (s step) times(n int64) float64 { return float64(n) * s.numerator / s.denominator }

// round rounds the floats of a value that have a step. One that cannot be encoded stays as it is.
func (n *node) round(p unsafe.Pointer) {
	switch {
	case !n.rounds:
	case n.kind == reflect.Float64:
		if steps, ok := n.step.count(n.float(n.load(p))); ok {
			n.storeFloat(p, n.step.times(steps))
		}
	default:
		for i := range n.size {
			part, at := n.part(i, p)
			part.round(at)
		}
	}
}
