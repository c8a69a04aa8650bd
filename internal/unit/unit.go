// Package unit catches a time.Duration that was written as a bare number.
package unit

import (
	"fmt"
	"time"
)

// Check returns an error for a setting that is positive but under 10 µs, which nobody means.
func Check(name string, d time.Duration) error {
	if d > 0 && d < 10*time.Microsecond {
		return fmt.Errorf("%s is %v; a time.Duration needs a unit, as in %d * time.Millisecond or time.Second / %d", name, d, d, d)
	}
	return nil
}
