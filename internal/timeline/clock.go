package timeline

import "time"

// clock estimates the server's clock from the quickest recent arrivals.
type clock struct {
	base, jitter      time.Duration
	previous, current time.Duration
	since, transit    time.Duration
	started           bool
}

func (c *clock) observe(stamp, at time.Duration) {
	transit := at - stamp
	if !c.started {
		*c = clock{previous: transit, current: transit, since: at, transit: transit, started: true}
	}
	if at-c.since > time.Second {
		c.previous, c.current, c.since = c.current, transit, at
	}
	c.current = min(c.current, transit)
	c.base = min(c.previous, c.current)
	c.jitter += ((transit - c.transit).Abs() - c.jitter) / 16
	c.transit = transit
}
