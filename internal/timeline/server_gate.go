package timeline

import (
	"math"
	"slices"
	"time"
)

// Kind says what a stamp turned out to be.
type Kind int

// The kinds. A Stale or Early stamp changes nothing, but it may be the first
// of a new clock: hold its data until [Timeline.Believes] it.
const (
	Fresh     Kind = iota // a new one, in order or not
	Repeat                // it has been accepted already
	Stale                 // it is far in the past; its data can be used at once
	Early                 // it is far in the future; its data must wait
	Jumped                // it confirmed that the stamps leapt forward
	Restarted             // it confirmed that the stamps began again further back
)

const (
	// tolerance is more than a change of route saves. Jitter widens it.
	tolerance = 250 * time.Millisecond
	// staleAfter is more than reordering usually delays a packet.
	staleAfter = time.Second
	// lingering is the longest that a network holds on to a packet.
	lingering = 10 * time.Second
	// witnesses is how many odd stamps must agree before they are believed.
	witnesses = 3
	// sameClock is how far two transits may differ and be of one clock.
	sameClock = 2 * time.Second
)

// gate tells wild stamps from a server clock that has really moved. Odd stamps
// are believed once several agree and the normal ones have stopped.
//
// Stamps that go back by less than lingering, and not to where they began, may
// be late packets, so they must keep coming for a second. While packets of a
// previous clock may linger, its stamps need a second of silence to be believed.
type gate struct {
	trusted bool // every stamp is sound, and of one clock

	odd     [8]arrival // since the last normal stamp: the latest first, but the last stays
	n       int
	heardAt time.Duration // when that one came

	previousBase  time.Duration // of the clock abandoned last
	previousUntil time.Duration // when its last packet will have come
}

// leave notes the base transit of a clock that is abandoned.
func (g *gate) leave(base time.Duration) {
	*g = gate{trusted: g.trusted, previousBase: base, previousUntil: g.heardAt + lingering}
}

func (g *gate) judge(a arrival, h *history, c *serverClock, n *counts) Kind {
	if h.empty() {
		g.heardAt = a.at
		return Fresh
	}
	normal := Fresh
	if earlier, ok := h.find(a.stamp); ok {
		if normal = Repeat; a.at-earlier.at <= tolerance || a.stamp == h.last().stamp {
			return Repeat // however late the packet was, all its streams get it
		}
	}
	slack := float64(tolerance + 4*c.jitter)
	lead, lateness := apart(a.stamp, h.last().stamp), apart(a.transit(), c.base)
	tooLate := lateness > max(slack, float64(staleAfter))
	backlog := c.joining && lead <= float64(staleAfter) && !g.fitsPrevious(a, sameClock)
	switch {
	case lead > slack && apart(a.transit(), c.leastTransit(a.at)) < -slack && !backlog:
		return g.early(a, h, c, slack, n)
	case lead > 0:
		g.n, g.heardAt = 0, a.at
		return Fresh
	case g.trusted && tooLate:
		return Repeat // nothing to learn from, and nothing to doubt
	case g.trusted || lateness <= slack || !tooLate && apart(a.stamp, h.first) > slack:
		return normal
	}
	if !g.note(a) {
		return Stale
	}
	// Late packets lie among those that came, and soon run out. A restart goes back to the beginning.
	var span time.Duration
	if lateness < float64(lingering) && (apart(a.stamp, h.first) > slack || h.lacks(a.stamp)) {
		span = staleAfter
	}
	if g.confirmed(a, h, c, slack, span) {
		return Restarted
	}
	if tooLate {
		n[Wild]++
	}
	return Stale
}

func (g *gate) early(a arrival, h *history, c *serverClock, slack float64, n *counts) Kind {
	switch {
	case g.trusted:
		return Jumped
	case !g.note(a):
		return Early
	case g.confirmed(a, h, c, slack, 0):
		return Jumped
	}
	n[Wild]++
	return Early
}

// note remembers an odd arrival, and reports whether its stamp is new.
func (g *gate) note(a arrival) bool {
	if slices.ContainsFunc(g.odd[:g.n], func(o arrival) bool { return o.stamp == a.stamp }) {
		return false
	}
	kept := len(g.odd)
	if last := g.odd[kept-1]; g.n == kept && math.Abs(apart(last.transit(), a.transit())) <= float64(sameClock) {
		kept-- // it tells how long this run has lasted
	}
	copy(g.odd[1:kept], g.odd[:])
	g.odd[0], g.n = a, min(g.n+1, len(g.odd))
	return true
}

// confirmed reports whether the normal stamps have stopped, and enough odd ones
// have kept time with a, for at least span. They must have come at something like
// their own pace: a lump is a queue letting go, not a clock.
func (g *gate) confirmed(a arrival, h *history, c *serverClock, slack float64, span time.Duration) bool {
	count, first := 0, a
	for _, o := range g.odd[:g.n] {
		if math.Abs(apart(o.transit(), a.transit())) <= slack {
			count, first = count+1, o
		}
	}
	// They are timed by the local clock if that is faster, for slow motion may have ended.
	took := scale(a.at-first.at, 1/min(c.pace, 1))
	return count >= witnesses && a.stamp > first.stamp && a.at-first.at >= span && took >= (a.stamp-first.stamp)/4 &&
		a.at-g.heardAt >= g.silence(a, c.base, h.usual)
}

// silence is how long the normal stamps must have stopped for a to be
// believed: long if the previous clock could have sent it, else one missed snapshot.
func (g *gate) silence(a arrival, base, usualGap time.Duration) time.Duration {
	away := apart(g.previousBase, base)
	if g.fitsPrevious(a, lingering) && math.Abs(away) > float64(tolerance) && (away < 0) == (a.transit() < base) {
		return staleAfter
	}
	return min(usualGap*3/2, staleAfter)
}

// fitsPrevious reports whether the previous clock could have sent a, at most so late.
func (g *gate) fitsPrevious(a arrival, most time.Duration) bool {
	lateness := apart(a.transit(), g.previousBase)
	return !g.trusted && a.at < g.previousUntil && lateness > -float64(tolerance) && lateness < float64(most)
}

// overtaken returns an early stamp, after newest, that the server's clock has
// since reached with no normal stamp to contradict it.
func (g *gate) overtaken(newest, present time.Duration) (arrival, bool) {
	for _, o := range slices.Backward(g.odd[:g.n]) {
		if newest < o.stamp && o.stamp <= present {
			return o, true
		}
	}
	return arrival{}, false
}

// Believes reports whether a stamp that was Stale or Early, when it came at a
// local time, is of the clock that the timeline follows now.
func (t *Timeline) Believes(stamp, local time.Duration) bool {
	lateness := apart(t.server.present(local), stamp)
	return stamp == t.Newest() || math.Abs(lateness) <= float64(sameClock) && stamp <= t.Newest()+tolerance
}

// Reached reports whether the server's clock had got to a stamp by a local time.
func (t *Timeline) Reached(stamp, local time.Duration) bool {
	return apart(stamp, t.server.present(local)) <= float64(tolerance)
}

// Straggler reports whether a stamp that came at a local time was far ahead of
// the server's clock, and fitted the clock before it.
func (t *Timeline) Straggler(stamp, local time.Duration) bool {
	return apart(stamp, t.server.present(local)) > float64(sameClock) &&
		t.gate.fitsPrevious(arrival{stamp, t.server.scaled(local)}, sameClock)
}
