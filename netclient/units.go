package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
)

const (
	// A period of the check is at least this long and this many snapshots.
	unitsPeriod, unitsSnapshots = time.Second, 5
	// These catch 20 ticks a second taken for 30, and 30 for 20.
	tooSlow, tooFast = 0.7, 1.4
	// strikes is how many periods must agree: a link that is filling or draining a queue does not last.
	strikes = 3
)

// unitsCheck catches a Snapshot.Time that is unset, in the wrong unit or from
// the wrong tick rate. Such a mistake is there from the start, so one sound
// period ends the check. So does one warning of a pace that the timeline can
// follow, for the game may have begun in slow motion.
type unitsCheck struct {
	sound     bool
	stamp, at time.Duration // at the start of the period
	snapshots int
	side, run int // -1 for too slow or 1 for too fast, and for how many periods
}

func (u *unitsCheck) observe(stamp, at time.Duration) error {
	if u.snapshots++; u.snapshots == 1 {
		u.stamp, u.at = stamp, at
	}
	moved, passed := stamp-u.stamp, at-u.at
	if u.sound || passed < unitsPeriod || u.snapshots <= unitsSnapshots {
		return nil
	}
	u.stamp, u.at, u.snapshots = stamp, at, 1
	rate := moved.Seconds() / passed.Seconds()
	if rate < 0 || rate == 0 && stamp != 0 { // a wild stamp or a paused server proves nothing
		return nil
	}
	side := cmp.Compare(rate, min(max(rate, tooSlow), tooFast))
	if side != u.side {
		u.side, u.run = side, 0
	}
	switch u.run++; {
	case side == 0 || u.run < strikes:
		u.sound = side == 0
		return nil
	case moved == 0:
		return errors.New("its Time is never set; give it the server's clock, TickTime of its tick, or Client.NextTickTime")
	}
	u.sound = timeline.Follows(rate)
	return fmt.Errorf("its Time moved by %v in %v; check its unit, or the rate given to TickTime", moved, passed.Round(time.Millisecond))
}
