package timeline

import (
	"math"
	"time"
)

const (
	// A fit counts missed refreshes after roughFrames, may lock after minFrames,
	// and forgets frames after about gridMemory.
	roughFrames, minFrames, gridMemory = 8, 32, 512
	// errorMemory, in frames, is how long the predictions are compared over.
	errorMemory = 48
	// If calls scatter about a grid, its squared error is half that of a prediction from
	// the last call. At these ratios the clock locks, lets go, and fits a new grid.
	lockBelow, unlockAbove, refitAbove = 0.7, 1.3, 2
	// clockGrain is the error that a clock which counts whole milliseconds can cause.
	clockGrain = float64(450 * time.Microsecond)
	// evenEnough is an error, in periods, that is not worth smoothing.
	evenEnough = 0.002
	// minUneven is how many calls must be uneven before that is the game's habit.
	minUneven = 4
	// earlyMargin, in periods, is how much earlier than any before it a call may come.
	earlyMargin = 0.1
)

// grid fits evenly spaced moments to the calls of Render, by recursive least
// squares. Its times are in nanoseconds.
type grid struct {
	frames   float64 // in the fit
	period   float64
	late     float64 // how far after its moment the last call came
	earliest float64 // the least recent value of late
	meanGap  float64 // over the last few calls
	uneven   int     // calls that were not whole periods after the one before
	locked   bool

	// Mean squared errors of three predictions of a call: the grid, the last call
	// plus whole periods, and the last call plus meanGap.
	gridError, periodsError, gapError float64
}

// observe takes the time between two calls, and returns how many periods it spans.
func (g *grid) observe(gap float64) (periods float64) {
	periods = 1
	if g.frames >= roughFrames {
		// Work only ever delays a call, so refreshes are counted from the earliest.
		periods = max(1, math.Floor((g.late+gap-g.earliest)/g.period+earlyMargin))
	}
	miss := g.late + gap - periods*g.period
	if g.frames == 0 || math.Abs(miss) > g.period && g.frames >= roughFrames || !g.compare(miss, gap) {
		*g = grid{frames: 2, period: gap, meanGap: gap}
		return 1
	}
	n := min(g.frames+1, gridMemory)
	g.frames, g.period = n, g.period+miss*6/(n*(n+1))/periods
	g.late = miss * (1 - (4*n-2)/(n*(n+1)))
	g.earliest = min(g.late, g.earliest*(1-1/n))
	return periods
}

// compare scores the predictions of a call, and locks or lets go. It reports
// false if the grid is too poor to go on with.
func (g *grid) compare(miss, gap float64) bool {
	offPeriods := gap - max(1, math.Round(gap/g.period))*g.period
	weight := 1 / min(g.frames, errorMemory)
	g.gridError += (miss*miss - g.gridError) * weight
	g.periodsError += (offPeriods*offPeriods - g.periodsError) * weight
	g.gapError += ((gap-g.meanGap)*(gap-g.meanGap) - g.gapError) * weight
	g.meanGap += (gap - g.meanGap) / min(g.frames, roughFrames)
	if math.Abs(offPeriods) > evenEnough*g.period {
		g.uneven++
	}
	if g.frames < minFrames {
		return g.period > 0
	}
	callError := min(g.periodsError, g.gapError)
	grain := min(clockGrain, g.period/8) // in shorter frames it would excuse any error
	ratio := g.gridError / max(callError, grain*grain)
	switch {
	case ratio > unlockAbove || math.Sqrt(callError) < evenEnough*g.period:
		g.locked = false
	case ratio < lockBelow && g.uneven >= minUneven:
		g.locked = true
	}
	return ratio < refitAbove
}
