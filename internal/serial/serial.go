// Package serial compares sequence numbers that wrap.
package serial

// After reports whether a comes after b, by less than half of all numbers.
func After(a, b uint32) bool { return int32(a-b) > 0 }

// Diff is how far a is after b, which is negative if it is before.
func Diff(a, b uint32) int { return int(int32(a - b)) }
