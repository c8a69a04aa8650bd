package delay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

// FixedConfig gives the delay in one of two ways. The zero value means two
// intervals, which hides one lost snapshot.
type FixedConfig struct {
	Intervals float64 // at most 1,000
	Duration  time.Duration
}

// Fixed is a delay that ignores the state of the link. The zero value is two intervals.
type Fixed struct {
	config   FixedConfig
	interval time.Duration
}

// NewFixed returns an error if a setting is out of range, or if both are set.
func NewFixed(c FixedConfig) (*Fixed, error) {
	switch err := unit.Check("Duration", c.Duration); {
	case err != nil:
		return nil, fmt.Errorf("delay: %w", err)
	case !(c.Intervals >= 0 && c.Intervals <= maxIntervals):
		return nil, fmt.Errorf("delay: Intervals is %v, want 0 to %d", c.Intervals, maxIntervals)
	case c.Duration < 0:
		return nil, fmt.Errorf("delay: Duration is %v, want 0 or more", c.Duration)
	case c.Intervals > 0 && c.Duration > 0:
		return nil, errors.New("delay: set Intervals or Duration, not both")
	}
	return &Fixed{config: c}, nil
}

// Observe notes the interval.
func (f *Fixed) Observe(a Arrival) { f.interval = a.Interval }

// Delay is the duration, or that many intervals.
func (f *Fixed) Delay() time.Duration {
	return cmp.Or(f.config.Duration, scale(intervalOr(f.interval), cmp.Or(f.config.Intervals, 2)))
}

// Reset forgets the interval.
func (f *Fixed) Reset() { f.interval = 0 }
