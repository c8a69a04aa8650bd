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
)

// course is what the playhead steers by in one frame. An age is now less the view.
type course struct {
	now, step, period time.Duration // the frame clock, in scaled time

	goal   time.Duration // the age to ease towards
	most   time.Duration // the greatest age to keep after a stall,
	least  time.Duration // unless the link now needs this one
	keep   time.Duration // the extra age that is cheaper to drain than to skip
	limit  time.Duration // the view to hold at
	saved  time.Duration // how much of the goal was cut by the phase of the frames
	steady bool          // small errors can wait
	brake  bool          // slow down, whatever the goal
	creep  bool          // wait at half speed, for to stand would last too long in slow motion
}

// playhead follows a goal by changing speed. It holds when starved, and skips
// only what would take too long to drain.
type playhead struct {
	started  bool
	hurry    bool // in the next frame, skip to the goal if it is ahead
	wait     bool // and hold for it if it is behind
	position time.Duration
	floor    time.Duration // shown until the position reaches it, for the view never goes back
	unheld   time.Duration // where the position would be but for the present stall
	speed    float64       // in the last frame

	stalled     bool
	recovering  time.Duration // time left
	beforeStall time.Duration // age
	skipped     bool          // in this recovery
}

func (p *playhead) view() time.Duration { return max(p.position, p.floor) }

func (p *playhead) advance(c course, n *counts) {
	if !p.started {
		at := min(c.now-c.goal, c.limit)
		*p = playhead{started: true, position: at, unheld: at, floor: p.floor, speed: 1}
		return
	}
	from := p.view()
	age := c.now - (p.position + c.step)
	if p.wait {
		age = max(age, c.goal)
	}
	age = p.skip(age, c, n)
	p.hurry, p.wait = false, false
	wanted := c.now - age - ease(age, c)
	next := min(wanted, c.limit)

	stalled := next < wanted && next-p.position < c.step-c.step/20
	if stalled && p.stalled {
		p.unheld += c.step
	} else {
		p.unheld = wanted
	}
	if stalled && !p.stalled {
		p.beforeStall, p.skipped = age, false
	}
	if p.recovering = max(0, p.recovering-c.step); stalled {
		p.recovering = recovery
	}
	p.floor, p.position, p.stalled = from, next, stalled
	if c.creep && !stalled {
		p.floor += c.step / 2
	}
	p.speed = float64(p.view()-from) / float64(max(c.step, 1))
}

// passOver moves on to a position with no skip, because nothing changed on the way.
func (p *playhead) passOver(to time.Duration) {
	if p.stalled {
		p.position = max(p.position, to)
		p.unheld, p.stalled, p.recovering = p.position, false, 0
	}
}

// skip returns the age to go on from.
func (p *playhead) skip(age time.Duration, c course, n *counts) time.Duration {
	to := age
	if p.recovering > 0 {
		to = min(max(p.beforeStall, c.least)+c.keep, max(c.most, c.least))
	} else {
		p.skipped = false
	}
	if needed := max(c.goal, c.least); age > needed+farBehind {
		to = min(to, needed+c.keep)
	}
	if p.hurry {
		to, p.beforeStall = min(to, c.goal), c.goal
	}
	if to = max(to, c.now-c.limit); to >= age {
		return age
	}
	p.countSkip(c, n)
	return to
}

// countSkip counts a backlog once, though it is skipped over several frames as it comes.
func (p *playhead) countSkip(c course, n *counts) {
	if !p.skipped {
		n[Skips]++
	}
	if p.recovering == 0 {
		p.beforeStall = c.goal
	}
	p.skipped, p.recovering = true, recovery
}

// ease returns the change of age over a frame.
func ease(age time.Duration, c course) time.Duration {
	off, most := c.goal-age, scale(c.step, warp)
	if c.brake && c.step < 2*c.period {
		return min(most, max(c.most-age, 0))
	}
	// The phase moves the goal by up to a frame, which is no reason to hurry.
	if spare := off + c.saved; c.steady && spare > -steadyJitter && spare < c.period+steadyJitter {
		most = scale(c.step, gentleWarp)
	}
	// The microsecond lets the approach end.
	most = min(most, scale(off.Abs(), float64(c.step)/float64(settling))+time.Microsecond)
	return min(max(off, -most), most)
}
