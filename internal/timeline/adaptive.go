package timeline

import "time"

// firstDelay serves until the second snapshot: it hides one loss at 20 Hz.
const firstDelay = 100 * time.Millisecond

// adaptive is the default policy. It learns from one figure, the need: the age
// that the picture had to have just before a newer snapshot came. Jitter, loss
// and reordering all show in it. A height is a need less the routine one.
type adaptive struct {
	price  time.Duration
	risk   risk
	rhythm rhythm
	phase  phase

	at       time.Duration // of the last arrival
	primed   bool          // routine is known
	routine  time.Duration // the need of a snapshot that comes as expected
	cover    time.Duration // the age that holding for past needs would have left
	worth    time.Duration // the greatest need worth covering
	foreseen time.Duration // the height that the rhythm asks for
}

func (p *adaptive) start(a arrival) { p.at, p.worth = a.at, a.transit()+firstDelay }

// observe takes an arrival's time, the stamp that was newest until then, and
// the need to expect of the next.
func (p *adaptive) observe(superseded, at, routine time.Duration) {
	if !p.primed {
		p.routine, p.cover, p.primed = routine, routine, true
	}
	need, elapsed := at-superseded, at-p.at
	p.cover = max(p.cover-scale(elapsed, warp), p.routine)
	covered := max(p.cover, p.worth)
	if need > covered+minSpike {
		p.rhythm.observe(superseded, need-p.routine)
	}
	// One stall, however long, must not raise the goal, blur and all, by more than maxKept.
	need = min(need, covered+maxKept*2/3)
	p.risk.observe(need-p.routine, p.cover-p.routine, elapsed, p.price)
	p.at, p.routine, p.cover = at, routine, max(p.cover, need)
	p.worth = routine + p.risk.worthCovering(p.price)
}

// frame brings the goal up to date.
func (p *adaptive) frame(now, newest, period time.Duration) {
	p.phase.observe(arrival{newest, now}, period, p.worth)
	p.foreseen = p.rhythm.expected(now-p.routine, p.worth-p.routine, p.price)
}

// bracing reports whether the goal is raised to meet a spike.
func (p *adaptive) bracing() bool {
	return p.foreseen > 0 && p.routine+p.foreseen > p.worth-p.phase.saving
}

// goal is the age to draw at.
func (p *adaptive) goal() time.Duration {
	if p.bracing() {
		return p.routine + p.foreseen
	}
	return p.worth - p.phase.saving
}
