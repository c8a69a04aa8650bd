// Package timeline turns the stamps and arrival times of snapshots into the
// server time to draw. It has no clock of its own, allocates only in New, and
// is not safe for concurrent use. docs/algorithm.md explains the method.
package timeline

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/netclient/delay"
)

// apartEnough separates two messages from one packet that is pushed to two streams.
const apartEnough = time.Millisecond

// Config is taken as it is: the caller validates it and fills in defaults.
type Config struct {
	Price              time.Duration // lag worth paying to avoid 1% of hitch
	MinDelay, MaxDelay time.Duration // bound the target of any policy
	Overrun            time.Duration // how far the playhead may pass the newest stamp
}

// Timeline is one playhead on one sender's clock.
type Timeline struct {
	config   Config
	gate     gate         // which stamps to believe
	history  history      // which have come
	clock    clock        // the estimate of the server's clock
	adaptive adaptive     // the goal,
	policy   delay.Policy // unless this is set
	override Override
	playhead playhead // the speed
	stats    Stats
}

// New returns a timeline with the adaptive policy.
func New(c Config) *Timeline {
	t := &Timeline{config: c}
	t.Reset()
	return t
}

// SetPolicy selects p, or the adaptive policy if p is nil. That one keeps
// learning while another is selected.
func (t *Timeline) SetPolicy(p delay.Policy) {
	if t.policy = p; p != nil {
		p.Reset() // it has missed the arrivals since it was last selected
	}
}

// Arrive takes a snapshot's stamp, within ±2^62 ns, and its local arrival
// time, which never decreases.
func (t *Timeline) Arrive(stamp, at time.Duration) Verdict {
	a := arrival{stamp, at}
	verdict := t.gate.judge(a, &t.history, &t.clock, &t.stats)
	switch verdict {
	case Suspect, Repeat:
		return verdict
	case Jumped:
		t.stats.Skips++
		t.restart(max(stamp, t.playhead.view()))
	case Restarted:
		t.stats.Restarts++
		t.restart(stamp)
	}
	t.accept(a)
	return verdict
}

func (t *Timeline) accept(a arrival) {
	first, previous := t.history.empty(), t.Newest()
	advances := first || a.stamp > previous
	t.clock.observe(a, advances)
	neededFrom := t.history.add(a, &t.stats)
	switch {
	case first:
		t.adaptive.start(a)
	case advances:
		t.adaptive.observe(previous, a.at, t.clock.typical+t.history.usual)
	default:
		t.stats.Reordered++
	}
	if t.playhead.started && t.playhead.unheld > neededFrom {
		t.stats.Late++
	}
	t.stats.Arrivals++
	t.stats.Lateness = max(0, a.transit()-t.clock.base)
	if t.policy != nil {
		t.policy.Observe(delay.Arrival{Stamp: a.stamp, At: a.at, Lateness: t.stats.Lateness, Interval: t.history.interval})
	}
}

// Complete notes that more of the snapshot with this stamp has come, in a
// message of its own. The picture needs the last part as much as the first.
func (t *Timeline) Complete(stamp, at time.Duration) {
	first, known := t.history.find(stamp)
	if known && t.adaptive.primed && at-first.at > apartEnough {
		t.adaptive.observe(stamp-t.history.usual, at, t.adaptive.routine)
	}
}

// Advance starts a frame and returns the server time to draw, or false if
// nothing has arrived. The view goes back only after Restarted or Reset.
func (t *Timeline) Advance(now time.Duration) (view time.Duration, ok bool) {
	if t.history.empty() {
		return 0, false
	}
	if p := &t.playhead; !p.started || now > p.now {
		t.adaptive.frame(now, t.Newest(), p.period)
		wasStalled := p.stalled
		p.advance(now, t.course(now), &t.stats)
		if p.stalled && !wasStalled {
			t.history.blameLoss(&t.stats)
		}
		t.stats.Delay = now - p.view() - t.clock.base
	}
	return t.playhead.view(), true
}

// course gathers what the playhead steers by in one frame.
func (t *Timeline) course(now time.Duration) course {
	c := course{
		goal:   t.clock.base + t.target(),
		most:   t.clock.base + t.config.MaxDelay,
		least:  t.history.last().transit() + t.history.usual,
		limit:  t.Newest() + max(t.config.Overrun, t.override.Overrun),
		keep:   5 * min(t.config.Price, maxKept/5), // draining x costs 10x² and skipping it 100x × price
		steady: t.clock.jitter < steadyJitter,
	}
	if t.override.On {
		c.least -= t.override.Overrun
	}
	if t.policy == nil && !t.override.On && t.adaptive.goal() >= c.goal {
		c.saved = t.adaptive.phase.saving
		c.steady = c.steady && !t.adaptive.bracing()
		// An overdue snapshot foretells a stall, and slowing down for it is free.
		c.brake = t.history.usual > 0 && now-t.Newest()-t.history.usual > t.clock.overdue()
	}
	return c
}

func (t *Timeline) target() time.Duration {
	target := t.adaptive.goal() - t.clock.base
	if t.policy != nil {
		target = t.policy.Delay()
	} else if t.override.On {
		target = t.override.Delay
	}
	return min(max(target, t.config.MinDelay), t.config.MaxDelay)
}

// Pace is how fast the server's clock runs: 1 is normal, and 0 paused.
func (t *Timeline) Pace() float64 { return 1 }

// Empty reports whether no stamp has been accepted since New or Reset.
func (t *Timeline) Empty() bool { return t.history.empty() }

// Newest is the latest stamp accepted, or 0 if there is none.
func (t *Timeline) Newest() time.Duration { return t.history.last().stamp }

// Reset forgets the connection. Its stamps may then go on or begin again.
func (t *Timeline) Reset() {
	t.restart(math.MinInt64)
	t.adaptive.risk = risk{}
}

// restart forgets all that is tied to the server's clock. No view will be before floor.
func (t *Timeline) restart(floor time.Duration) {
	if !t.history.empty() {
		t.gate.leave(t.clock.base, t.history.last().at)
	}
	t.history, t.clock, t.playhead = history{}, clock{}, playhead{position: floor, floor: floor}
	t.adaptive = adaptive{price: t.config.Price, risk: t.adaptive.risk}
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
