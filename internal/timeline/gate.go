package timeline

import "time"

const (
	tolerance  = 250 * time.Millisecond
	staleAfter = time.Second
	witnesses  = 3
)

// gate tells wild stamps from a server clock that has really moved.
type gate struct {
	run        int
	stamp, at  time.Duration
	former     time.Duration
	hasFormer  bool
	suspect    time.Duration
	hasSuspect bool
}

func (g *gate) refused(stamp time.Duration) bool { return g.hasSuspect && stamp == g.suspect }

func (g *gate) leave(base time.Duration) { *g = gate{former: base, hasFormer: true} }

func (g *gate) judge(stamp, at, newest time.Duration, c *clock) Verdict {
	lateness := float64(at-stamp) - float64(c.base)
	ahead := stamp > newest+tolerance && lateness < -float64(tolerance)
	behind := stamp < newest && lateness > float64(staleAfter)
	if !ahead && !behind {
		if stamp > newest {
			g.run, g.hasSuspect = 0, false
		}
		return Fresh
	}
	if g.run == 0 || stamp < g.stamp || ((at-g.at)-(stamp-g.stamp)).Abs() > tolerance {
		g.run = 0
	}
	g.run++
	g.stamp, g.at, g.suspect, g.hasSuspect = stamp, at, stamp, true
	need := witnesses
	if g.hasFormer && (at-stamp-g.former).Abs() < staleAfter {
		need = 20
	}
	if g.run < need {
		return Suspect
	}
	g.leave(c.base)
	if ahead {
		return Jumped
	}
	return Restarted
}
