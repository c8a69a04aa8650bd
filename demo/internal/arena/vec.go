package arena

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y float32 }

// Toward is the unit vector at an angle, in radians.
func Toward(angle float32) Vec {
	sin, cos := math.Sincos(float64(angle))
	return Vec{float32(cos), float32(sin)}
}

// Add is v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub is v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Times is v scaled by k.
func (v Vec) Times(k float32) Vec { return Vec{v.X * k, v.Y * k} }

// Len is the length of v.
func (v Vec) Len() float32 { return float32(math.Hypot(float64(v.X), float64(v.Y))) }

// Angle is the direction of v, in radians.
func (v Vec) Angle() float32 { return float32(math.Atan2(float64(v.Y), float64(v.X))) }

// Along splits v into how far it goes ahead in a direction, and how far to either side.
func (v Vec) Along(angle float32) (ahead, aside float32) {
	d := Toward(angle)
	aside = v.X*d.Y - v.Y*d.X
	return v.X*d.X + v.Y*d.Y, max(aside, -aside)
}
