package timeline

import (
	"math"
	"time"
)

const (
	// A frame is the game's own hitch if it is this long, and hitchRatio times the usual.
	minHitch   = 40 * time.Millisecond
	hitchRatio = 2.5

	// A grid needs minFrames before its period is good enough to count missed
	// refreshes by, and it forgets frames after about gridMemory.
	minFrames, gridMemory = 24, 512
	// errorMemory, in frames, is how long the two predictions are compared over.
	errorMemory = 32
	// The clock locks once the grid's error is under lockBelow times the error of
	// predicting from the last call alone, and lets go above unlockAbove.
	lockBelow, unlockAbove = 0.9, 1.25
	// evenEnough is an error, in periods, that is not worth smoothing.
	evenEnough = 0.002
	// minUneven is how many calls must be off the grid before they are a habit.
	minUneven = 4
	// earlyMargin, in periods, is how much earlier than any before it a call may come.
	earlyMargin = 0.1
)

// frameClock turns the moments at which Render is called into the moments at
// which frames are shown. A display refreshes evenly, but the call comes after
// zero or more Updates. While an even grid predicts the calls better than the
// last call does, the clock steps by whole periods. Otherwise frames really
// are irregular, as with variable refresh, and it keeps real time.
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

// grid fits evenly spaced moments to the calls, by recursive least squares.
// Its times are in nanoseconds.
type grid struct {
	frames   float64 // in the fit
	period   float64
	late     float64 // how far after its moment the last call came
	earliest float64 // the least recent value of late

	gridError, callError float64 // means, predicting from the grid and from the last call
	uneven               int     // calls that were off the grid
	locked               bool
}

// observe takes the time between two calls, and returns how many periods it spans.
func (g *grid) observe(gap float64) (periods float64) {
	periods = 1
	if g.frames >= minFrames {
		// Work only ever delays a call, so a refresh is counted from the earliest.
		periods = math.Floor((g.late+gap-g.earliest)/g.period + earlyMargin)
		periods = max(periods, 1)
	}
	miss := g.late + gap - periods*g.period
	if g.frames == 0 || math.Abs(miss) > g.tolerance() {
		*g = grid{frames: 2, period: gap}
		return 1
	}
	g.compare(math.Abs(miss), math.Abs(gap-periods*g.period))

	n := min(g.frames+1, gridMemory)
	g.frames, g.period = n, g.period+miss*6/(n*(n+1))/periods
	g.late = miss * (1 - (4*n-2)/(n*(n+1)))
	g.earliest = min(g.late, g.earliest*(1-1/n))
	if !g.locked && n >= minFrames && g.gridError > 2*g.callError+evenEnough*g.period {
		*g = grid{frames: 2, period: gap} // the display has changed
	}
	return periods
}

// tolerance is the miss beyond which the fit begins again. A young fit is rough.
func (g *grid) tolerance() float64 {
	if g.frames < minFrames {
		return 1.5 * g.period
	}
	return 0.95 * g.period
}

// compare takes the errors of the two predictions, and locks or lets go.
func (g *grid) compare(gridError, callError float64) {
	weight := 1 / min(g.frames, errorMemory)
	g.gridError += (gridError - g.gridError) * weight
	g.callError += (callError - g.callError) * weight
	if callError > evenEnough*g.period {
		g.uneven++
	}
	switch {
	case g.gridError > unlockAbove*g.callError || g.callError < evenEnough*g.period:
		g.locked = false
	case g.gridError < lockBelow*g.callError && g.frames >= minFrames && g.uneven >= minUneven:
		g.locked = true
	}
}
