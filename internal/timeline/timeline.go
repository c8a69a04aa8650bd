// Package timeline turns the stamps and arrival times of snapshots into the
// server time to draw. It has no clock of its own, allocates only in New, and
// is not safe for concurrent use. docs/algorithm.md explains the method.
package timeline

import (
	"time"

	"github.com/netlerp/netlerp/netclient/delay"
)

// Config is taken as it is: the caller validates it and fills in defaults.
type Config struct {
	Price              time.Duration // lag worth paying to avoid 1% of hitch
	MinDelay, MaxDelay time.Duration // bound the target of any policy
	Overrun            time.Duration // how far the playhead may pass the newest stamp
}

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

// Stats are the timeline's figures. The counts survive Reset.
type Stats struct {
	Delay    time.Duration // of the last frame, beyond the base latency
	Target   time.Duration // what the policy asks for, bounded
	Jitter   time.Duration // mean change of transit time between arrivals
	Lateness time.Duration // of the last arrival
	Headroom time.Duration // newest stamp less the view
	Interval time.Duration // between snapshots; 0 until known
	Speed    float64       // of the last frame
	Loss     float64       // recent fraction of snapshots lost

	Arrivals  int
	Lost      int // inferred from gaps in the stamps, a dozen snapshots later
	Late      int // came after the playhead needed it
	Reordered int
	Wild      int
	Skips     int
	Restarts  int

	// Each stall counts once. One that waits for a snapshot is put down to
	// loss until that snapshot comes.
	StallsLost, StallsLate, StallsHitch int
}

// Timeline is one playhead on one sender's clock.
type Timeline struct {
	config   Config
	gate     gate     // which stamps to believe
	history  history  // which have come
	clock    clock    // the estimate of the server's clock
	adaptive adaptive // the goal
	policy   delay.Policy
	playhead playhead // the speed
	stats    Stats
}

// New returns a timeline with the adaptive policy.
func New(c Config) *Timeline {
	return &Timeline{config: c, adaptive: newAdaptive(c.Price)}
}

// SetPolicy selects p, which starts afresh, or the adaptive policy if p is
// nil. That one keeps learning while another is selected.
func (t *Timeline) SetPolicy(p delay.Policy) {
	if t.policy = p; p != nil {
		p.Reset()
	}
}

// Arrive takes a snapshot's stamp, within ±2^62 ns, and its local arrival
// time, which never decreases.
func (t *Timeline) Arrive(stamp, at time.Duration) Verdict {
	verdict := Fresh
	if !t.history.empty() {
		if t.gate.refused(stamp) {
			return Suspect
		}
		verdict = t.gate.judge(stamp, at, t.Newest(), &t.clock)
	}
	switch verdict {
	case Suspect:
		t.stats.Wild++
		return Suspect
	case Jumped:
		t.stats.Skips++
		t.restart()
		t.playhead.floor, t.playhead.floored = stamp, true
	case Restarted:
		t.stats.Restarts++
		t.restart()
		t.playhead.floor, t.playhead.floored = stamp, true
	}
	if t.history.has(stamp) {
		return Repeat
	}
	t.accept(stamp, at)
	return verdict
}

func (t *Timeline) accept(stamp, at time.Duration) {
	first, previous := t.history.empty(), t.Newest()
	t.stats.Arrivals++
	t.clock.observe(stamp, at)
	t.history.add(stamp, &t.stats)
	t.stats.Lateness = at - stamp - t.clock.base
	if !first && stamp < previous {
		t.stats.Reordered++
	}
	if !first && stamp > previous {
		t.adaptive.observe(at, at-previous-t.clock.base)
	}
	if t.playhead.started && t.history.before(stamp) < t.playhead.wanted {
		t.stats.Late++
	}
	if t.policy != nil {
		t.policy.Observe(delay.Arrival{Stamp: stamp, At: at, Lateness: t.stats.Lateness, Interval: t.history.interval})
	}
}

// Advance starts a frame and returns the server time to draw, or false if
// nothing has arrived. The view goes back only after Restarted or Reset.
func (t *Timeline) Advance(now time.Duration) (view time.Duration, ok bool) {
	if t.history.empty() {
		return 0, false
	}
	if !t.playhead.started || now > t.playhead.now {
		present := now - t.clock.base
		if t.playhead.advance(now, present-t.target(), t.Newest()+t.config.Overrun, &t.stats) && t.history.stall() {
			t.stats.StallsLost++
		}
		t.stats.Delay = present - t.playhead.view()
	}
	return t.playhead.view(), true
}

func (t *Timeline) target() time.Duration {
	target := t.adaptive.delay
	if t.policy != nil {
		target = t.policy.Delay()
	}
	return min(max(target, t.config.MinDelay), t.config.MaxDelay)
}

// Newest is the latest stamp accepted, or 0 if there is none.
func (t *Timeline) Newest() time.Duration { return t.history.newest() }

// Reset forgets the connection. Its stamps may then go on or begin again.
func (t *Timeline) Reset() {
	if !t.history.empty() {
		t.gate.leave(t.clock.base)
	}
	t.restart()
	t.adaptive = newAdaptive(t.config.Price)
}

// restart forgets all that is tied to the server's clock.
func (t *Timeline) restart() {
	t.history, t.clock, t.playhead = history{}, clock{}, playhead{}
	t.stats.Delay, t.stats.Lateness, t.stats.Speed = 0, 0, 0
	if t.policy != nil {
		t.policy.Reset()
	}
}

// Stats returns the current figures.
func (t *Timeline) Stats() Stats {
	s := t.stats
	s.Target, s.Jitter, s.Interval, s.Loss = t.target(), t.clock.jitter, t.history.interval, t.history.loss
	if t.playhead.started {
		s.Headroom = t.Newest() - t.playhead.view()
	}
	return s
}
