package timeline

import "time"

const (
	// baseWindow is half the time for which the base remembers a quick arrival.
	baseWindow = time.Second
	// jitterMemory is in arrivals.
	jitterMemory = 24
	// typicalMemory is short, in arrivals, so that the typical transit follows a queue as it fills.
	typicalMemory = 10
	// typicalNoise lengthens that memory on a noisy link, until the mean is about this good.
	typicalNoise = 2 * time.Millisecond
	// outlier, plus a few times the jitter, is the most that one arrival may pull an estimate.
	outlier = 50 * time.Millisecond
)

// arrival pairs a server time with the local time at which it came.
type arrival struct{ stamp, at time.Duration }

// transit is the latency plus the unknown offset between the clocks. Every
// "age" in this package is local time less server time in the same way.
func (a arrival) transit() time.Duration { return a.at - a.stamp }

// clock estimates the server's clock, as transit times. Having short memories,
// it follows drift and changes of route with no special case for either.
type clock struct {
	base    time.Duration // the least recent transit
	typical time.Duration // the mean recent transit
	jitter  time.Duration // the mean change of transit from one arrival to the next

	previous time.Duration // transit of the last arrival
	least    time.Duration // transit since the window began
	since    time.Duration
	count    int
}

// observe takes an arrival. One that does not advance the newest stamp is of
// no help to the picture, so it has no say in what is typical.
func (c *clock) observe(a arrival, advances bool) {
	transit := a.transit()
	if c.count == 0 {
		*c = clock{base: transit, typical: transit, previous: transit, least: transit, since: a.at, count: 1}
		return
	}
	pull := outlier + 3*c.jitter
	change := (transit - c.previous).Abs()
	believed := transit
	if transit < min(c.base, c.previous)-pull { // far too early: wait for a second like it
		believed = c.base
	}
	if a.at-c.since > baseWindow {
		c.base, c.least, c.since = c.least, believed, a.at
	}
	c.base, c.least, c.previous = min(c.base, believed), min(c.least, believed), transit

	c.jitter += (min(change, pull) - c.jitter) / time.Duration(min(c.count, jitterMemory))
	c.count++
	if advances {
		noise := float64(c.jitter) / float64(typicalNoise)
		memory := min(float64(c.count), typicalMemory+noise*noise)
		c.typical = max(c.base, c.typical+scale(min(believed-c.typical, pull), 1/memory))
	}
}

// overdue is a transit that few arrivals exceed unless something is wrong.
func (c *clock) overdue() time.Duration { return c.typical + max(c.jitter, 2*steadyJitter) }

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
