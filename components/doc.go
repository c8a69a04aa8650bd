// Package components holds [InterpolationBuffer], the ring of samples that
// each remote entity carries. Package systems fills it and reads it.
//
// # Blend functions
//
// The game says how two of its states mix with a function
//
//	func(a, b S, t float64) S
//
// that returns a at t = 0 and b at t = 1. It must
//
//   - take from a every field that steps instead of blending, such as health;
//   - not clamp t: extrapolation and easing pass values outside 0 to 1;
//   - leave a and b alone, with any maps and slices that they hold.
//
// Package blend has helpers for the usual fields.
package components
