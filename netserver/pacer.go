package netserver

import (
	"math"
	"time"
)

// cushionPeriod is how long a cushion must go unused before it is shed.
const cushionPeriod = 2 * time.Second

// pacer decides how many inputs a tick may apply. Applied as they arrive, inputs
// would put their link's jitter into the snapshots, where no client can smooth it
// away. So they go one to a tick, and those that a late packet held up stay
// queued as a cushion against the next.
type pacer struct {
	config InputConfig

	started   bool
	paced     time.Duration // the server time up to which ticks are counted
	spent     time.Duration // and up to which applied inputs are paid for
	least     int           // the smallest cushion of this period
	periodEnd time.Duration
}

// allowance returns how many of the inputs that are ready may apply at server time now.
func (p *pacer) allowance(now time.Duration, ready int) int {
	tick := p.config.Tick
	if !p.started || now < p.paced-tick { // or the clock has begun again
		*p = pacer{config: p.config, started: true, paced: now - tick, spent: now - p.config.Backlog, periodEnd: now}
	}
	// Rounding gives a tick that runs a little early its input.
	ticks := (now - p.paced).Round(tick)
	p.paced += ticks
	wanted := int(min(ticks, p.config.Backlog) / tick)

	if p.least = min(p.least, ready-wanted); now >= p.periodEnd {
		wanted += max(p.least-1, 0)
		p.least, p.periodEnd = math.MaxInt, now+cushionPeriod
	}
	if ready-wanted > int(max(p.config.Cushion, 0)/tick) { // a stall, which no cushion would have covered
		wanted = ready
	}

	p.spent = max(p.spent, p.paced-p.config.Backlog)
	return min(wanted, int((p.paced-p.spent)/tick))
}

func (p *pacer) spend() { p.spent += p.config.Tick }
