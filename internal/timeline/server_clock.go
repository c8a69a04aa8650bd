package timeline

import "time"

// pauseRepeats is how many times the newest stamp must come again, an interval
// apart, before the server is taken to be paused.
const pauseRepeats = 2

// change says how an arrival moved the estimate of the server's clock.
type change int

const (
	unchanged change = iota
	joined           // all that came before it was a backlog
	shifted          // the offset or the pace has changed, by an amount that can be eased away
	leapt            // it has changed by more
	quickened        // neither has, but the server sends far more often, as when a match follows a lobby
)

// serverClock estimates the server's clock, as a pace and an offset. It turns
// local time into scaled time, which runs at the server's pace, so that the
// rest of the timeline need not know of slow motion.
type serverClock struct {
	transit

	pace              float64
	localAt, scaledAt time.Duration // one moment, at which the pace last changed
	meter             paceMeter
	step              step
	queue             queue
	slowdown          slowdown

	newest  arrival
	joining bool // every arrival so far has caught up on the one before

	// A step may prove to have been the link's doing, so the base before it is remembered.
	baseBefore, baseBeforeUntil time.Duration

	repeats    int // of the newest stamp
	repeatedAt time.Duration
}

// restart forgets the server. Scaled time goes on from a local time without a jump.
func (c *serverClock) restart(local time.Duration) {
	*c = serverClock{pace: 1, localAt: local, scaledAt: c.scaled(local), joining: true}
}

func (c *serverClock) scaled(local time.Duration) time.Duration {
	return c.scaledAt + scale(local-c.localAt, c.pace)
}

func (c *serverClock) local(scaled time.Duration) time.Duration {
	return c.localAt + scale(scaled-c.scaledAt, 1/c.pace)
}

// present is the stamp that the quickest packet would bear if it came at a local time.
func (c *serverClock) present(local time.Duration) time.Duration { return c.scaled(local) - c.base }

// leastTransit is the least that a sound stamp could have had lately.
func (c *serverClock) leastTransit(now time.Duration) time.Duration {
	if now < c.baseBeforeUntil {
		return min(c.base, c.baseBefore)
	}
	return c.base
}

// advance takes a new newest stamp, and the local time at which it came.
func (c *serverClock) advance(stamp, local time.Duration) change {
	a := arrival{stamp, c.scaled(local)}
	c.joining = c.joining && (c.count == 0 || a.catchesUp(c.newest))
	wasPaused := c.repeats >= pauseRepeats
	c.slowdown.observe(c.newest, a)
	c.skip(a)

	if change := c.followPace(arrival{stamp, local}); change != unchanged {
		return change
	}
	if c.joining {
		c.transit = transit{}
		c.observe(a, true)
		return joined
	}
	return c.followOffset(a, local, wasPaused)
}

// followPace takes an arrival in local time.
func (c *serverClock) followPace(a arrival) change {
	was, jitter := c.pace, scale(c.jitter, 1/c.pace)
	if c.queue.drained(a) {
		c.meter.n = 0
		c.setPace(1, a.at)
	}
	s, changed := c.meter.observe(a, c.pace, jitter)
	if !changed {
		c.setPace(s.pace, a.at)
		return unchanged
	}
	if was == 1 && s.pace < 1 {
		c.queue.rose(c.meter.leastTransit(), a.at)
	}
	if c.queue.open && s.pace > 1 || c.queue.explains(a) { // the queue is draining, or filling
		c.setPace(1, a.at)
		return unchanged
	}
	c.setPace(c.meter.adopt(s, jitter), a.at)
	c.transit, c.step, c.slowdown = transit{}, step{}, slowdown{}
	c.joining = false
	for _, m := range c.meter.arrivals[:c.meter.n] {
		c.observe(arrival{m.stamp, c.scaled(m.at)}, true)
	}
	return changeOf(max(c.pace/was, was/c.pace) > 1+2*warp)
}

func (c *serverClock) setPace(pace float64, local time.Duration) {
	if pace != c.pace {
		c.pace, c.localAt, c.scaledAt = pace, local, c.scaled(local)
	}
}

// followOffset moves the transit estimate, all at once if the server has lost time.
func (c *serverClock) followOffset(a arrival, local time.Duration, wasPaused bool) change {
	if a.at < c.baseBeforeUntil && a.transit() < min(c.typical-tolerance, c.baseBefore+tolerance) {
		c.moveTo(a) // the last step is undone
		return unchanged
	}
	if c.step.observe(a, &c.transit) || wasPaused && c.step.after.count > 0 {
		if c.pace == 1 {
			c.queue.rose(c.meter.leastTransit(), local)
		}
		if wasPaused || !c.queue.explains(arrival{a.stamp, local}) {
			c.baseBefore, c.baseBeforeUntil = c.leastTransit(a.at), a.at+lingering
			before := c.step.before.typical
			c.transit = c.step.take()
			return changeOf(c.typical-before > maxKept)
		}
	}
	c.observe(a, true)
	return unchanged
}

func changeOf(large bool) change {
	if large {
		return leapt
	}
	return shifted
}

// skip takes a new newest stamp whose time of arrival says nothing.
func (c *serverClock) skip(a arrival) { c.newest, c.repeats, c.repeatedAt = a, 0, a.at }

// repeat notes that the newest stamp has come again.
func (c *serverClock) repeat(at, interval time.Duration) {
	if interval > 0 && at-c.repeatedAt > interval*3/4 {
		c.repeats, c.repeatedAt = c.repeats+1, at
	}
}

// paused reports whether the server keeps sending, but with its clock stopped.
func (c *serverClock) paused(now time.Duration) bool {
	if c.repeats < pauseRepeats {
		return false
	}
	usual := (c.repeatedAt - c.newest.at) / time.Duration(c.repeats)
	return now-c.repeatedAt < 3*usual+tolerance
}
