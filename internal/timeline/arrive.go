package timeline

import (
	"time"

	"github.com/netlerp/netlerp/netclient/delay"
)

const (
	// apartEnough separates two messages from one packet that is pushed to two streams.
	apartEnough = time.Millisecond
	// quickening is a fall in the send interval whose lag would take two seconds to ease away.
	quickening = 100 * time.Millisecond
)

// Arrive takes a snapshot's stamp, which must be a [ValidTime], and the local time at which it came.
func (t *Timeline) Arrive(stamp, local time.Duration) Kind {
	t.freeze.awake(local, &t.frames)
	a := arrival{stamp, t.server.scaled(local)}
	kind := t.gate.judge(a, &t.history, &t.server, &t.counts)
	switch kind {
	case Stale, Early:
		return kind
	case Repeat:
		if stamp == t.Newest() {
			t.server.repeat(a.at, t.history.usual)
		}
		return kind
	case Jumped:
		t.counts[Skips]++
		t.restart(max(stamp, t.playhead.view()))
		t.gate.heardAt = a.at
	case Restarted:
		t.counts[Restarts]++
		t.restart(stamp)
		t.gate.heardAt = a.at
	}

	switch {
	case !t.Empty() && stamp < t.Newest():
		t.counts[Reordered]++
		t.server.observe(a, false)
		t.record(a)
	case t.frozenOut(local):
		t.freeze.working(local, t.history.usual)
		t.playhead.hurry = t.playhead.hurry || t.playhead.stalled
		t.acceptUntimed(a)
	default:
		t.accept(a, local)
	}
	return kind
}

// accept takes a new newest stamp, and learns from when it came.
func (t *Timeline) accept(a arrival, local time.Duration) {
	superseded := t.supersede(a)
	change := t.server.advance(a.stamp, local)
	usual := t.history.usual
	t.record(a)
	routine := t.server.typical + t.history.usual
	if change == unchanged && usual-t.history.usual > max(t.history.usual, quickening) {
		change = quickened
	}
	switch change {
	case unchanged:
		t.goal.observe(superseded, a.at, routine)
	case joined:
		t.goal.start(a)
		t.playhead.hurry = true
	case shifted:
		t.goal.unlearn(a.at, routine)
	case quickened:
		t.goal.unlearn(a.at, routine)
		t.playhead.hurry = true
	case leapt:
		t.goal.unlearn(a.at, routine)
		t.playhead.hurry, t.playhead.wait = true, true
	}
}

// acceptUntimed takes a new newest stamp whose time of arrival says nothing of the link.
func (t *Timeline) acceptUntimed(a arrival) {
	t.supersede(a)
	t.server.skip(a)
	t.history.add(a, &t.counts)
	t.goal.at = max(t.goal.at, a.at)
	t.counts[Arrivals]++
}

// record counts an arrival, and tells the game's policy.
func (t *Timeline) record(a arrival) {
	reached := t.playhead.unheld
	if t.override.Overrun > 0 { // a picture that is guessed is meant to be ahead of the snapshots
		reached = min(reached, t.server.scaled(t.frames.now)-t.goal.age())
	}
	if neededFrom := t.history.add(a, &t.counts); t.playhead.started && reached > neededFrom && !t.server.joining {
		t.counts[Late]++
	}
	t.counts[Arrivals]++
	t.lateness = max(0, a.transit()-t.server.base)
	if t.policy != nil {
		t.policy.Observe(delay.Arrival{Stamp: a.stamp, At: a.at, Lateness: t.lateness, Interval: t.history.interval})
	}
}

// frozenOut reports whether the game's own freeze has kept the next snapshot waiting until a local time.
func (t *Timeline) frozenOut(local time.Duration) bool {
	return !t.Empty() && !t.server.joining && t.freeze.explains(t.server.local(t.overdueAt()), local)
}

// overdueAt is the time after which the next snapshot is overdue.
func (t *Timeline) overdueAt() time.Duration {
	return t.Newest() + t.history.usual + t.server.overdue()
}

// Complete notes that more of the snapshot with this stamp has come, in a
// message of its own. The picture needs the last part as much as the first,
// unless it is so late that no delay would have waited for it.
func (t *Timeline) Complete(stamp, local time.Duration) {
	at := t.server.scaled(local)
	first, known := t.history.find(stamp)
	after := at - first.at
	if known && t.goal.primed && after > apartEnough && after <= tolerance && t.server.repeats == 0 && local >= t.freeze.backlogUntil {
		t.goal.observe(stamp-t.history.usual, at, t.goal.routine)
	}
}
