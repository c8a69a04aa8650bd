package netserver

import (
	"math"
	"time"
)

const (
	defaultCushion = 200 * time.Millisecond
	// cushionPeriod is how long a cushion must go unused before it is shed.
	cushionPeriod = 2 * time.Second
	// ticksPerGift is how many ticks pass for each one of its grace that a client is given.
	ticksPerGift = 40
)

// tickClock turns readings of the server's clock into whole ticks.
type tickClock struct {
	started bool
	counted time.Duration // the server time up to which ticks are counted
}

// advance returns how many ticks have passed since the last call, up to the backlog.
func (c *tickClock) advance(now time.Duration, config *InputConfig) int {
	if !c.started || now < c.counted-config.Tick { // or the clock has begun again
		c.started, c.counted = true, now-config.Tick
	}
	// Rounding gives a tick that runs a little early its input.
	elapsed := max(0, (now - c.counted).Round(config.Tick))
	c.counted += elapsed
	return config.ticks(min(elapsed, config.Backlog))
}

// lowWater finds the fewest inputs that were waiting in each cushionPeriod.
type lowWater struct{ least, ticksLeft int }

// observe notes how many are waiting. It returns the fewest at the end of a period, and otherwise 0.
func (w *lowWater) observe(waiting, ticks int, config *InputConfig) (least int) {
	w.least = min(w.least, waiting)
	if w.ticksLeft -= ticks; w.ticksLeft > 0 {
		return 0
	}
	least, *w = w.least, lowWater{math.MaxInt, config.ticks(cushionPeriod)}
	return least
}

// pacer decides how many inputs a tick may apply. Applied as they arrive, inputs
// would put their link's jitter into the snapshots, where no client can smooth it
// away. So they go one to a tick, and those that a late packet held up stay
// queued as a cushion against the next.
type pacer struct {
	saved    int // ticks that have passed with no input to pay for
	grace    int // ticks that the client gets on top of those, in all
	given    int // of the grace
	age      int // ticks that have counted towards the next gift
	unused   lowWater
	resynced bool // the client has given up some inputs since the last tick
}

// allowance returns how many of the inputs that are ready may apply, now that so
// many ticks have passed. Before those, it drops a backlog with no time saved to
// pay for it, which would be lag for good: one that has stood for a whole period,
// or that a resync has brought.
func (p *pacer) allowance(now time.Duration, ticks, ready int, config *InputConfig) (apply, drop int) {
	toCome := p.give(now, ticks, ready, config)
	standing := p.unused.observe(ready-ticks, ticks, config)
	wanted := ticks + max(standing-1, 0)
	if ready-wanted > config.ticks(config.Cushion) { // a stall, which no cushion would have covered
		wanted = ready
	}
	p.saved = min(p.saved+ticks, config.ticks(config.Backlog))
	if standing > max(config.ticks(max(config.Cushion, defaultCushion)), 1) {
		drop = max(0, ticks+standing-1-p.saved-toCome)
	}
	if p.resynced && ticks > 0 {
		drop, p.resynced = max(drop, ready-p.saved-toCome), false
	}
	return min(wanted, p.saved), drop
}

// give adds to the saved time what is due of the client's grace, and returns
// how much is still to come. A client with more inputs waiting than a predictor
// can have is given nothing.
func (p *pacer) give(now time.Duration, ticks, ready int, config *InputConfig) (toCome int) {
	if ready > config.ticks(config.Backlog) || p.given >= p.grace {
		return 0
	}
	p.age += ticks
	gift := p.age / ticksPerGift
	p.age %= ticksPerGift
	if now.Abs() < 2*config.Tick { // the server has just begun, so the client can have had no earlier connection
		gift = max(ready-ticks, 0)
	}
	gift = min(gift, p.grace-p.given)
	p.given += gift
	p.saved += gift
	return p.grace - p.given
}
