package delay

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

const (
	maxWindow = 4096 // each arrival scans the window
	maxSafety = 100
)

// SpreadConfig tunes a [Spread]. A zero field takes its default.
type SpreadConfig struct {
	Window int           // arrivals remembered; default 60, at most 4,096
	Safety float64       // multiplies the spread; default 2, at most 100
	Decay  time.Duration // the most that the delay falls at one arrival; default 1 ms

	// The bounds of the delay and its first value, at most 1,000 each.
	// The defaults are 2, 30 and 6, moved to fit those that are set.
	MinIntervals, MaxIntervals, InitialIntervals int
}

// Spread aims for a multiple of the range of recent latenesses. It rises at
// once, falls slowly, and answers in whole intervals. The zero value has the defaults.
type Spread struct {
	mu        sync.Mutex
	config    SpreadConfig
	window    []time.Duration // At - Stamp, which has the range of lateness and no moving base
	unrounded time.Duration
	interval  time.Duration
	lastAt    time.Duration
	lastGap   time.Duration
}

func (c SpreadConfig) withDefaults() SpreadConfig {
	c.Window = cmp.Or(c.Window, 60)
	c.Safety = cmp.Or(c.Safety, 2)
	c.Decay = cmp.Or(c.Decay, time.Millisecond)
	c.MaxIntervals = cmp.Or(c.MaxIntervals, max(30, c.MinIntervals, c.InitialIntervals))
	c.MinIntervals = cmp.Or(c.MinIntervals, min(2, c.MaxIntervals, cmp.Or(c.InitialIntervals, 2)))
	c.InitialIntervals = cmp.Or(c.InitialIntervals, min(max(6, c.MinIntervals), c.MaxIntervals))
	return c
}

// NewSpread returns an error if a setting is out of range.
func NewSpread(c SpreadConfig) (*Spread, error) {
	c = c.withDefaults()
	switch err := unit.Check("Decay", c.Decay); {
	case err != nil:
		return nil, fmt.Errorf("delay: %w", err)
	case c.Window < 2 || c.Window > maxWindow:
		return nil, fmt.Errorf("delay: Window is %d, want 2 to %d", c.Window, maxWindow)
	case !(c.Safety > 0 && c.Safety <= maxSafety):
		return nil, fmt.Errorf("delay: Safety is %v, want 0 to %d", c.Safety, maxSafety)
	case c.Decay < 0:
		return nil, fmt.Errorf("delay: Decay is %v, want 0 or more", c.Decay)
	case !slices.IsSorted([]int{1, c.MinIntervals, c.InitialIntervals, c.MaxIntervals, maxIntervals}):
		return nil, fmt.Errorf("delay: MinIntervals, InitialIntervals and MaxIntervals are %d, %d and %d, want them in order from 1 to %d",
			c.MinIntervals, c.InitialIntervals, c.MaxIntervals, maxIntervals)
	}
	return &Spread{config: c}, nil
}

// lock takes the lock, and sets up on first use.
func (s *Spread) lock() {
	s.mu.Lock()
	if s.window == nil {
		s.config = s.config.withDefaults()
		s.window = make([]time.Duration, 0, s.config.Window)
		s.unrounded = time.Duration(s.config.InitialIntervals) * assumedInterval
	}
}

// Observe adds the arrival to the window and moves the delay.
func (s *Spread) Observe(a Arrival) {
	s.lock()
	defer s.mu.Unlock()
	if len(s.window) > 0 {
		s.lastGap = a.At - s.lastAt
	}
	s.lastAt = a.At
	if len(s.window) == s.config.Window {
		s.window = slices.Delete(s.window, 0, 1)
	}
	s.window = append(s.window, a.At-a.Stamp)

	if a.Interval == 0 {
		return
	}
	if s.interval == 0 {
		s.unrounded = time.Duration(s.config.InitialIntervals) * a.Interval
	}
	s.interval = a.Interval
	target := scale(slices.Max(s.window)-slices.Min(s.window), s.config.Safety)
	s.unrounded = min(max(target, s.unrounded-s.config.Decay), time.Duration(s.config.MaxIntervals)*s.interval)
}

// Delay is [Spread.Intervals] as a duration.
func (s *Spread) Delay() time.Duration {
	s.lock()
	defer s.mu.Unlock()
	return time.Duration(s.intervals()) * intervalOr(s.interval)
}

// Intervals is the delay, rounded up to whole intervals and bounded.
func (s *Spread) Intervals() int {
	s.lock()
	defer s.mu.Unlock()
	return s.intervals()
}

func (s *Spread) intervals() int {
	interval := intervalOr(s.interval)
	return max(int((s.unrounded+interval-1)/interval), s.config.MinIntervals)
}

// Unrounded is the delay before it is rounded up and raised to the minimum.
func (s *Spread) Unrounded() time.Duration {
	s.lock()
	defer s.mu.Unlock()
	return s.unrounded
}

// LastGap is the local time between the last two arrivals.
func (s *Spread) LastGap() time.Duration {
	s.lock()
	defer s.mu.Unlock()
	return s.lastGap
}

// Reset empties the window and keeps the delay.
func (s *Spread) Reset() {
	s.lock()
	defer s.mu.Unlock()
	s.window, s.lastGap = s.window[:0], 0
}
