package timeline

import (
	"math"
	"slices"
	"time"
)

// Verdict says what an arrival was.
type Verdict int

// The verdicts. Only a Suspect is to be dropped.
const (
	Fresh     Verdict = iota // a new packet, in order or not
	Repeat                   // its stamp has been accepted already
	Suspect                  // a wild stamp, which changes nothing
	Jumped                   // it confirmed that the stamps leapt forward
	Restarted                // it confirmed that the stamps began again further back
)

const (
	// tolerance is more than a change of route saves. Jitter widens it.
	tolerance = 250 * time.Millisecond
	// staleAfter is more than reordering delays a packet.
	staleAfter = time.Second
	// lingering is how long packets from an abandoned clock may still turn up.
	lingering = 10 * time.Second
	// witnesses is how many odd stamps must agree before they are believed.
	witnesses = 3
)

// gate tells wild stamps from a server clock that has really moved. Odd stamps
// are believed once several agree and the normal ones have stopped.
type gate struct {
	odd [8]arrival // those since the newest stamp arrived, latest first
	n   int

	formerBase  time.Duration // of the clock abandoned last
	formerUntil time.Duration
}

// leave notes the base latency of a clock that is abandoned at a local time.
func (g *gate) leave(base, at time.Duration) {
	*g = gate{formerBase: base, formerUntil: at + lingering}
}

func (g *gate) judge(a arrival, h *history, c *clock, stats *Stats) Verdict {
	if h.empty() {
		return Fresh
	}
	verdict := Fresh
	if earlier, ok := h.find(a.stamp); ok {
		if verdict = Repeat; a.at-earlier.at <= tolerance {
			return Repeat // however late the packet was, all its streams get it
		}
	}
	slack := float64(tolerance + 4*c.jitter)
	lateness, lead := apart(a.transit(), c.base), apart(a.stamp, h.last().stamp)
	switch {
	case lead > slack && lateness < -slack, lead <= 0 && lateness > max(slack, float64(staleAfter)):
		verdict = Suspect
	case lead > 0:
		g.n = 0
		return verdict
	case lateness <= slack || apart(a.stamp, h.first) > slack:
		return verdict
	default:
		// Back where the stamps began: merely late, unless the server restarted within staleAfter.
	}
	if !g.note(a) {
		return verdict
	}
	if a.at-h.last().at >= g.silence(a, c.base, h.usual) && g.agreed(a, slack) {
		if lead > 0 {
			return Jumped
		}
		return Restarted
	}
	if verdict == Suspect {
		stats.Wild++
	}
	return verdict
}

// note remembers an odd arrival, and reports whether its stamp is new.
func (g *gate) note(a arrival) bool {
	if slices.ContainsFunc(g.odd[:g.n], func(o arrival) bool { return o.stamp == a.stamp }) {
		return false
	}
	copy(g.odd[1:], g.odd[:])
	g.odd[0], g.n = a, min(g.n+1, len(g.odd))
	return true
}

// agreed reports whether enough odd stamps keep time with a. They must have
// come at something like their own pace: a clump is a queue letting go, not a clock.
func (g *gate) agreed(a arrival, slack float64) bool {
	count, first := 0, a
	for _, o := range g.odd[:g.n] {
		if math.Abs(apart(o.transit(), a.transit())) <= slack {
			count, first = count+1, o
		}
	}
	return count >= witnesses && a.stamp > first.stamp && a.at-first.at >= (a.stamp-first.stamp)/4
}

// silence is how long the normal stamps must have stopped for a to be
// believed: long if the former clock could have sent it, else one missed snapshot.
func (g *gate) silence(a arrival, base, usualGap time.Duration) time.Duration {
	away, lateness := apart(g.formerBase, base), apart(a.transit(), g.formerBase)
	towardsFormer := math.Abs(away) > float64(tolerance) && (away < 0) == (a.transit() < base)
	if a.at < g.formerUntil && towardsFormer && lateness > -float64(tolerance) && lateness < float64(lingering) {
		return staleAfter
	}
	return min(usualGap*3/2, staleAfter)
}

// apart is a - b for times so far apart that the difference might overflow.
func apart(a, b time.Duration) float64 { return float64(a) - float64(b) }
