package delay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

const (
	meanWeight      = 0.1
	deviationWeight = 0.2
	floorSlope      = 0.2 // of the shortfall, added to the floor
	maxAwaited      = 64  // overdue snapshots that can still turn from lost to late
)

// AverageConfig tunes an [Average]. A zero field takes its default.
type AverageConfig struct {
	Floor   time.Duration // default 90 ms, or Ceiling if that is less
	Ceiling time.Duration // default 500 ms, or Floor if that is more
	Restart time.Duration // a latency over this restarts the estimate; default 1 s
}

// Average is mean latency plus its deviation plus half an interval. A packet's
// latency is measured against the newest stamp before it, carried forward by
// the local clock. A result below the floor gives the floor plus a fifth of
// the shortfall. The zero value has the defaults.
type Average struct {
	mu                        sync.Mutex
	config                    AverageConfig
	newest                    Arrival
	started, measured         bool
	mean, deviation, previous time.Duration
	interval                  time.Duration
	awaited                   []time.Duration // the stamps expected of snapshots counted lost
	lost, late                int
}

// NewAverage returns an error if a setting is negative or the floor is above the ceiling.
func NewAverage(c AverageConfig) (*Average, error) {
	if min(c.Floor, c.Ceiling, c.Restart) < 0 {
		return nil, fmt.Errorf("delay: Floor, Ceiling and Restart are %v, %v and %v, want 0 or more", c.Floor, c.Ceiling, c.Restart)
	}
	if err := errors.Join(unit.Check("Floor", c.Floor), unit.Check("Ceiling", c.Ceiling), unit.Check("Restart", c.Restart)); err != nil {
		return nil, fmt.Errorf("delay: %w", err)
	}
	c = c.withDefaults()
	if c.Floor > c.Ceiling {
		return nil, fmt.Errorf("delay: Floor %v is above Ceiling %v", c.Floor, c.Ceiling)
	}
	return &Average{config: c}, nil
}

func (c AverageConfig) withDefaults() AverageConfig {
	c.Ceiling = cmp.Or(c.Ceiling, max(500*time.Millisecond, c.Floor))
	c.Floor = cmp.Or(c.Floor, min(90*time.Millisecond, c.Ceiling))
	c.Restart = cmp.Or(c.Restart, time.Second)
	return c
}

// lock takes the lock, and sets up on first use.
func (v *Average) lock() {
	v.mu.Lock()
	if v.awaited == nil {
		v.config, v.awaited = v.config.withDefaults(), make([]time.Duration, 0, maxAwaited)
	}
}

// Observe updates the averages and the counts.
func (v *Average) Observe(a Arrival) {
	v.lock()
	defer v.mu.Unlock()
	v.interval = a.Interval
	if !v.started {
		v.newest, v.started = a, true
		return
	}
	latency := (a.At - v.newest.At) - (a.Stamp - v.newest.Stamp)
	v.count(a, latency)
	if a.Stamp > v.newest.Stamp {
		v.newest = a
	}
	if !v.measured || latency > v.config.Restart {
		v.mean, v.deviation, v.previous, v.measured = latency, 0, latency, true
		return
	}
	v.mean += scale(latency-v.mean, meanWeight)
	v.deviation += scale((latency-v.previous).Abs()-v.deviation, deviationWeight)
	v.previous = latency
}

// count takes the snapshots that a passes over as lost, and a itself as late
// if it was taken as lost or is overdue by more than half an interval.
func (v *Average) count(a Arrival, latency time.Duration) {
	if a.Interval == 0 {
		return
	}
	if a.Stamp < v.newest.Stamp {
		near := func(stamp time.Duration) bool { return (stamp - a.Stamp).Abs() <= a.Interval/2 }
		if i := slices.IndexFunc(v.awaited, near); i >= 0 {
			v.awaited = slices.Delete(v.awaited, i, i+1)
			v.lost--
			v.late++
		}
		return
	}
	if latency > a.Interval/2 {
		v.late++
	}
	missing := max(0, int((a.Stamp-v.newest.Stamp+a.Interval/2)/a.Interval)-1)
	v.lost += missing
	for back := min(missing, maxAwaited); back > 0; back-- {
		if len(v.awaited) == maxAwaited {
			v.awaited = slices.Delete(v.awaited, 0, 1)
		}
		v.awaited = append(v.awaited, a.Stamp-time.Duration(back)*a.Interval)
	}
}

func (v *Average) unbounded() time.Duration {
	raw := v.mean + v.deviation + intervalOr(v.interval)/2
	if raw < v.config.Floor {
		return v.config.Floor + scale(v.config.Floor-raw, floorSlope)
	}
	return raw
}

// Delay lies between the floor and the ceiling.
func (v *Average) Delay() time.Duration {
	v.lock()
	defer v.mu.Unlock()
	return min(v.unbounded(), v.config.Ceiling)
}

// AtCeiling reports whether the link asks for the ceiling or more.
func (v *Average) AtCeiling() bool {
	v.lock()
	defer v.mu.Unlock()
	return v.unbounded() >= v.config.Ceiling
}

// Lost counts the snapshots that a later one has passed and that have not come since.
func (v *Average) Lost() int {
	v.lock()
	defer v.mu.Unlock()
	return v.lost
}

// Late counts the snapshots that came after a later one, or more than half an
// interval after they were expected.
func (v *Average) Late() int {
	v.lock()
	defer v.mu.Unlock()
	return v.late
}

// Reset restarts the estimate and keeps the counts.
func (v *Average) Reset() {
	v.lock()
	defer v.mu.Unlock()
	v.started, v.measured, v.awaited = false, false, v.awaited[:0]
	v.mean, v.deviation, v.interval = 0, 0, 0
}
