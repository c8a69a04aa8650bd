package timeline

import "time"

const (
	// firstDelay serves until the second snapshot: it hides one loss at 20 Hz.
	firstDelay = 100 * time.Millisecond
	// saveEvery is longer than a change of the server's clock takes to notice.
	saveEvery = time.Second
)

// goal is the adaptive policy. It learns from one figure, the need: the age
// that the picture had to have just before a newer snapshot came. Jitter, loss
// and reordering all show in it. A height is a need less the routine one.
type goal struct {
	price  time.Duration
	risk   risk
	spikes spikes
	phase  phase

	saved   [2]risk // as it was at the last two saves, older first
	savedAt time.Duration

	at       time.Duration // of the last arrival
	primed   bool          // routine is known
	routine  time.Duration // the need of a snapshot that comes as expected
	leftOver time.Duration // the age still left from earlier stalls
	worth    time.Duration // the greatest need worth covering
	foreseen time.Duration // the height that a coming spike asks for
}

// start takes the first arrival of a clock. What was learnt of the link is kept.
func (g *goal) start(a arrival) {
	g.spikes, g.phase, g.foreseen = spikes{}, phase{}, 0
	g.at, g.primed, g.worth = a.at, false, a.transit()+firstDelay
}

// observe takes an arrival's time, the stamp that was newest until then, and
// the need to expect of the next.
func (g *goal) observe(superseded, at, routine time.Duration) {
	if !g.primed {
		g.routine, g.leftOver, g.primed = routine, routine, true
	}
	if at-g.savedAt >= saveEvery {
		g.saved[0], g.saved[1], g.savedAt = g.saved[1], g.risk, at
	}
	need, elapsed := at-superseded, at-g.at
	g.leftOver = max(g.leftOver-scale(elapsed, warp), g.routine)
	covered := max(g.leftOver, g.worth)
	if need > covered+minSpike {
		g.spikes.observe(superseded, need-g.routine)
	}
	// One stall, however long, must not raise the goal, blur and all, by more than maxKept.
	need = min(need, covered+maxKept*2/3)
	g.risk.observe(need-g.routine, g.leftOver-g.routine, elapsed, g.price)
	g.leftOver = max(g.leftOver, need)
	g.expect(at, routine)
}

// unlearn takes back the last second or two, whose needs were caused by a
// change of the server's clock and say nothing of the link.
func (g *goal) unlearn(at, routine time.Duration) {
	g.risk, g.saved[1], g.savedAt = g.saved[0], g.saved[0], at
	g.spikes.forget(at - routine - 2*saveEvery)
	g.phase, g.leftOver, g.primed = phase{}, routine, true
	g.expect(at, routine)
}

func (g *goal) expect(at, routine time.Duration) {
	g.at, g.routine, g.worth = at, routine, routine+g.risk.worthCovering(g.price)
}

// frame brings the goal up to date.
func (g *goal) frame(now, newest, period, jitter time.Duration) {
	g.phase.observe(arrival{newest, now}, period, g.worth, jitter)
	g.foreseen = g.spikes.expected(now-g.routine, g.worth-g.routine, g.price)
}

// raised reports whether the goal is raised to meet a spike.
func (g *goal) raised() bool { return g.foreseen > 0 && g.routine+g.foreseen > g.worth-g.phase.saving }

// age is the age to draw at.
func (g *goal) age() time.Duration {
	if g.raised() {
		return g.routine + g.foreseen
	}
	return g.worth - g.phase.saving
}
