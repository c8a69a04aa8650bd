package prediction

import "time"

const (
	// maxLag is how many ticks the picture may fall behind the simulation.
	maxLag = 4
	// cursorWarp is how much the cursor's speed may be off, as a divisor: 1%.
	cursorWarp = 100
	// lagPeriod is long enough to take in the beat of ticks against frames.
	lagPeriod = time.Second
	// steadyPeriods is how long the lag must hold still to show that ticks and frames are in step.
	steadyPeriods = 8
)

// cursor is the simulated time that is drawn, counted from tick 0. It moves
// evenly, while a game runs its ticks in clumps, none in one frame and two in
// the next. So it learns how far back it must stay.
type cursor struct {
	at      time.Duration
	started bool

	drawnAt, periodEnd time.Duration // local time
	closest, furthest  time.Duration // that the cursor was from the schedule's clock in this period
	surplus            time.Duration // lag to shed, or to gain if negative
	level              time.Duration // closest, when it last changed
	steady             int           // periods since then
}

// skip moves the cursor on by ticks that took no time.
func (c *cursor) skip(d time.Duration) { c.at += d }

// move brings the cursor to the frame at local time now, and returns it.
func (c *cursor) move(now time.Duration, s *schedule, newestTick int) time.Duration {
	newest := time.Duration(newestTick) * s.tick
	clock, margin := newest-s.short, s.tick/8 // for frames that come a little early
	elapsed := scale(now-c.drawnAt, s.speed)
	warp := max(-elapsed/cursorWarp, min(c.surplus, elapsed/cursorWarp))
	c.drawnAt, c.surplus = now, c.surplus-warp
	next := c.at + elapsed + warp
	if behind := clock - s.tick - margin; !c.started {
		next, c.started = behind, true
	} else if next > newest+s.tick { // ticks were dropped
		next = max(c.at, behind)
	}
	c.at = max(clock-maxLag*s.tick, min(next, newest))

	distance := clock - c.at - c.surplus // as it will be
	c.closest, c.furthest = min(c.closest, distance), max(c.furthest, distance)
	if now >= c.periodEnd {
		c.shed(s.tick, margin)
		c.closest, c.furthest, c.periodEnd = maxLag*s.tick, 0, now+lagPeriod
	}
	return c.at
}

// shed gives up the lag that a period has not needed.
func (c *cursor) shed(tick, margin time.Duration) {
	if c.steady++; (c.closest - c.level).Abs() > tick/64 {
		c.level, c.steady = c.closest, 0
	}
	spare := c.closest - margin
	if c.steady < steadyPeriods {
		// On a display a little faster than the ticks, the distance grows for
		// many seconds, until a frame has no tick. Up to a tick of it is not spare.
		spare = min(spare, max(c.furthest-tick-margin, 0))
	}
	c.surplus += spare
}
