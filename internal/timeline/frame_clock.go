package timeline

import "time"

const (
	// A frame is the game's own hitch if it is this long, and hitchRatio times the usual.
	minHitch   = 40 * time.Millisecond
	hitchRatio = 2.5
)

// frameClock turns the moments at which Render is called into the moments at
// which frames are shown. A display refreshes evenly, but the call comes after
// zero or more Updates. While an even grid predicts the calls better than the
// last call does, the clock steps by whole periods. Otherwise frames really
// are irregular, as with variable refresh, and it keeps real time. A new
// display takes a second or two to learn.
type frameClock struct {
	now     time.Duration // of this frame
	step    time.Duration // how long the frame before was shown
	period  time.Duration // the usual step; 0 until known
	hitched bool          // this frame is the first of a run of long ones

	started bool
	called  time.Duration // the last call
	gap     time.Duration // between the last two calls
	grid    grid
}

// tick starts a frame, and reports false if no time has passed.
func (c *frameClock) tick(called time.Duration) bool {
	if !c.started {
		c.started, c.called, c.now = true, called, called
		return true
	}
	gap := called - c.called
	if gap <= 0 {
		return false
	}
	if c.period == 0 {
		c.period = gap
	}
	c.hitched = gap > max(c.longFrame(), scale(c.gap, hitchRatio))
	c.period += min(gap-c.period, c.period/4) / 16
	c.called, c.gap = called, gap

	now := called
	c.step = now - c.now
	if periods := c.grid.observe(float64(gap)); c.grid.locked {
		now -= time.Duration(c.grid.late)
		c.period = time.Duration(c.grid.period)
		c.step = time.Duration(periods * c.grid.period)
	}
	c.now, c.step = max(c.now, now), max(c.step, 0)
	return true
}

// longFrame is the longest that a frame can be without being a hitch.
func (c *frameClock) longFrame() time.Duration { return max(minHitch, scale(c.period, hitchRatio)) }
