package netclient

import (
	"errors"
	"fmt"
	"time"
)

const (
	// A period of the check is at least this long and this many snapshots.
	unitsPeriod, unitsSnapshots = time.Second, 5
	// No link slows or speeds the stamps by these factors for two periods running.
	tooSlow, tooFast = 1.0 / 500, 10
)

// unitsCheck catches a Snapshot.Time that is unset or in the wrong unit, which
// would otherwise show only as a picture that jerks or stands still.
type unitsCheck struct {
	stamp, at time.Duration // at the start of the period
	snapshots int
	fault     int // of the last period: -1 too slow, 1 too fast
}

func (u *unitsCheck) observe(stamp, at time.Duration) error {
	if u.snapshots++; u.snapshots == 1 {
		u.stamp, u.at = stamp, at
	}
	moved, passed := stamp-u.stamp, at-u.at
	if passed < unitsPeriod || u.snapshots <= unitsSnapshots {
		return nil
	}
	last := u.fault
	*u = unitsCheck{stamp: stamp, at: at, snapshots: 1}
	switch rate := moved.Seconds() / passed.Seconds(); {
	case rate > tooFast:
		u.fault = 1
	case rate > 0 && rate < tooSlow, rate == 0 && stamp == 0: // a paused server repeats some other time
		u.fault = -1
	}
	switch {
	case u.fault == 0 || u.fault != last:
		return nil
	case moved == 0:
		return errors.New("its Time is never set; give it the server's clock, or TickTime of its tick")
	}
	return fmt.Errorf("its Time moved by %v in %v; it must be a time.Duration on the server's clock (for ticks, use TickTime)",
		moved, passed.Round(time.Millisecond))
}
