package netclient

import "time"

// lingering is how long messages from an abandoned clock may still turn up.
const lingering = 10 * time.Second

// era places the server's clock against the local one, and remembers the clock
// before it, so as to know that one's stragglers.
type era struct {
	heardAt time.Duration // local time of the newest stamp
	offset  time.Duration // local time less server time, then

	formerOffset, formerUntil time.Duration
}

func (e *era) hear(stamp, at time.Duration) { e.heardAt, e.offset = at, at-stamp }

func (e *era) leave(at time.Duration) { e.formerOffset, e.formerUntil = e.offset, at+lingering }

// straggler reports whether something stamped t fitted the former clock when it arrived, and not this one.
func (e *era) straggler(t, arrived time.Duration) bool {
	return arrived < e.formerUntil && sameEra(t, arrived-e.formerOffset) && !sameEra(t, arrived-e.offset)
}

// sameEra reports whether two server times are close enough to be of one
// moment on one clock, allowing for the few snapshots that confirm a leap.
func sameEra(a, b time.Duration) bool { return (a - b).Abs() <= 2*time.Second }
