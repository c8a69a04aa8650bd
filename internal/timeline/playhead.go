package timeline

import "time"

const (
	// warp is the change of speed that goes unnoticed: just inside 5%.
	warp = 0.0495
	// gentleWarp, just inside 1%, makes the small corrections of a steady link.
	gentleWarp = 0.009
	// steadyJitter is the jitter below which a link is steady.
	steadyJitter = 2500 * time.Microsecond
	// settling is the time constant with which the speed returns to normal near the goal.
	settling = 100 * time.Millisecond
	// maxKept is the most lag that a stall leaves behind: just inside a quarter second.
	maxKept = 240 * time.Millisecond
	// recovery is how long after a stall or skip the backlog may still be coming in.
	recovery = time.Second
	// farBehind is a distance from the goal that would take ten seconds to ease away.
	farBehind = 500 * time.Millisecond
	// A frame is the game's own hitch if it is this long, and hitchRatio times the usual.
	minHitch   = 40 * time.Millisecond
	hitchRatio = 2.5
)

// course is what the playhead steers by. An age is local time less the view.
type course struct {
	goal   time.Duration // the age to ease towards
	most   time.Duration // the greatest age to keep after a stall,
	least  time.Duration // unless the link now needs this one
	keep   time.Duration // the extra age that is cheaper to drain than to skip
	limit  time.Duration // the view to hold at
	saved  time.Duration // how much of the goal was cut by the phase of the frames
	steady bool          // small errors can wait
	brake  bool          // slow down, whatever the goal
}

// playhead follows a goal by changing speed. It holds when starved, and skips
// only what would take too long to drain.
type playhead struct {
	started  bool
	now      time.Duration // of the last frame
	position time.Duration
	floor    time.Duration // shown until the position reaches it
	unheld   time.Duration // where the position would be but for the present stall
	frame    time.Duration // length of the last frame
	period   time.Duration // usual length of a frame; 0 until known

	stalled     bool
	recovering  time.Duration // time left
	beforeStall time.Duration // age
	skipped     bool          // in this recovery
}

func (p *playhead) view() time.Duration { return max(p.position, p.floor) }

func (p *playhead) advance(now time.Duration, c course, stats *Stats) {
	if !p.started {
		p.started, p.now, p.position, stats.Speed = true, now, min(now-c.goal, c.limit), 1
		p.unheld = p.position
		return
	}
	dt, from := now-p.now, p.view()
	p.timeFrame(dt, stats)
	age := p.skip(p.now-p.position, now, c, stats)
	wanted := now - age - p.ease(age, dt, c)
	next := min(wanted, c.limit)

	stalled := next < wanted && next-p.position < dt-dt/20
	if stalled && p.stalled {
		p.unheld += dt
	} else {
		p.unheld = wanted
	}
	if stalled && !p.stalled {
		p.beforeStall, p.skipped = age, false
	}
	if p.recovering = max(0, p.recovering-dt); stalled {
		p.recovering = recovery
	}
	p.now, p.position, p.stalled = now, next, stalled
	stats.Speed = float64(p.view()-from) / float64(dt)
}

// skip returns the age to go on from. A backlog that comes in over several
// frames is skipped as it comes, which counts once.
func (p *playhead) skip(age, now time.Duration, c course, stats *Stats) time.Duration {
	to := age
	if p.recovering > 0 {
		to = min(max(p.beforeStall, c.least)+c.keep, max(c.most, c.least))
	} else {
		p.skipped = false
	}
	if needed := max(c.goal, c.least); age > needed+farBehind {
		to = min(to, needed+c.keep)
	}
	if to = max(to, now-c.limit); to >= age {
		return age
	}
	if !p.skipped {
		stats.Skips++
	}
	if p.recovering == 0 {
		p.beforeStall = c.goal
	}
	p.skipped, p.recovering = true, recovery
	return to
}

// ease returns the change of age over a frame.
func (p *playhead) ease(age, dt time.Duration, c course) time.Duration {
	off, most := c.goal-age, scale(dt, warp)
	if c.brake && dt < 2*p.period {
		return min(most, max(c.most-age, 0))
	}
	// The phase moves the goal by up to a frame, which is no reason to hurry.
	if spare := off + c.saved; c.steady && spare > -steadyJitter && spare < p.period+steadyJitter {
		most = scale(dt, gentleWarp)
	}
	// The microsecond lets the approach end.
	most = min(most, scale(off.Abs(), float64(dt)/float64(settling))+time.Microsecond)
	return min(max(off, -most), most)
}

// timeFrame tracks the frame period, and counts a run of long frames as one hitch.
func (p *playhead) timeFrame(dt time.Duration, stats *Stats) {
	if p.period == 0 {
		p.period = dt
	}
	if dt > max(minHitch, scale(max(p.period, p.frame), hitchRatio)) {
		stats.StallsHitch++
	}
	p.frame = dt
	p.period += min(dt-p.period, p.period/4) / 16
}
