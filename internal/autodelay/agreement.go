package autodelay

import (
	"time"

	"github.com/netlerp/netlerp/internal/motion"
)

// Advice is what a stream asks of the client's playhead, and how its guesses have fared.
type Advice struct {
	Plan   Plan
	Graded bool // all of Plan is known, and not only its model

	Guessed  float64 // the share of recent frames
	Guesses  int     // that recent snapshots have replaced
	Distance float64 // the sum of their distances from what replaced them
}

// Agreement joins the advice of a client's streams, which share one playhead.
// The stream that wants the most delay has its way. The least predictable chooses
// the estimator for all, so that one stream's claim holds for the rest.
type Agreement struct {
	Streams int
	Graded  bool
	Delay   time.Duration
	Model   motion.Model // with [motion.Stepped] if any stream's step has won
	Guessed float64

	cost     float64 // of the plan that chose the estimator
	guesses  int
	distance float64
}

// Add takes one stream's advice.
func (a *Agreement) Add(advice Advice) {
	a.Streams++
	if advice.Graded {
		a.Graded, a.Delay = true, max(a.Delay, advice.Plan.Delay)
	}
	if advice.Plan.Model == motion.Stepped {
		a.Model |= motion.Stepped
	} else if advice.Plan.Cost >= a.cost {
		a.Model, a.cost = a.Model&motion.Stepped|advice.Plan.Model, advice.Plan.Cost
	}
	a.Guessed = max(a.Guessed, advice.Guessed)
	a.guesses += advice.Guesses
	a.distance += advice.Distance
}

// GuessError is the mean distance by which recent guesses were wrong.
func (a *Agreement) GuessError() float64 { return a.distance / float64(max(a.guesses, 1)) }
