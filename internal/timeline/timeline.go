// Package timeline turns the stamps and arrival times of snapshots into the
// server time to draw. It has four parts, and its files are named for them:
//
//   - server: what time it is on the server, and how fast that clock runs
//   - frame: when each frame is shown, and whether the game itself froze
//   - goal: how old the picture should be
//   - speed: how the playhead gets there
//
// It reads no clock, allocates only in New, and is not safe for concurrent use.
// Local times must never decrease. docs/algorithm.md explains the method.
package timeline

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/netclient/delay"
)

// Config is taken as it is: the caller validates it and fills in defaults.
type Config struct {
	Price              time.Duration // lag worth paying to avoid 1% of hitch
	MinDelay, MaxDelay time.Duration // bound the target of any policy
	Overrun            time.Duration // how far the playhead may pass the newest stamp
	SilentWhenIdle     bool          // a long gap in the stamps means that nothing changed
}

// Timeline is one playhead on one sender's clock.
type Timeline struct {
	config Config
	counts counts

	server  serverClock
	gate    gate
	history history

	frames frameClock
	freeze freeze

	goal     goal
	policy   delay.Policy // replaces the goal, if set
	override Override

	playhead playhead
	frame    Frame // the last
	blamed   bool  // the present stall has been counted

	lateness  time.Duration // of the last arrival
	idleUntil time.Duration
}

// New returns a timeline with the adaptive policy.
func New(c Config) *Timeline {
	t := &Timeline{config: c}
	t.Reset(false)
	return t
}

// SetPolicy selects p, or the adaptive policy if p is nil. That one keeps
// learning while another is selected.
func (t *Timeline) SetPolicy(p delay.Policy) {
	if t.policy = p; p != nil {
		p.Reset() // it has missed the arrivals since it was last selected
	}
}

// Reset forgets the connection. The next stamps may continue, or restart from
// any value. If they are trusted, none is Stale or Early, and none a restart.
func (t *Timeline) Reset(trusted bool) {
	t.restart(math.MinInt64)
	t.gate.trusted, t.goal = trusted, goal{price: t.config.Price}
}

// restart forgets all that is tied to the server's clock. No view will be before floor.
func (t *Timeline) restart(floor time.Duration) {
	if !t.history.empty() {
		t.gate.leave(t.server.base)
	}
	t.server.restart(t.freeze.lastCall)
	t.history, t.playhead = history{}, playhead{position: floor, floor: floor}
	t.frame, t.lateness, t.idleUntil = Frame{}, 0, math.MinInt64
	if t.policy != nil {
		t.policy.Reset()
	}
}

// Empty reports whether no stamp has been accepted since New or Reset.
func (t *Timeline) Empty() bool { return t.history.empty() }

// Trusted reports what the last Reset was told.
func (t *Timeline) Trusted() bool { return t.gate.trusted }

// Newest is the latest stamp accepted, or 0 if there is none.
func (t *Timeline) Newest() time.Duration { return t.history.last().stamp }

// Pace is how fast the server's clock runs: 1 is normal, and 0 paused.
func (t *Timeline) Pace() float64 {
	if t.server.paused(t.server.scaled(t.freeze.lastCall)) {
		return 0
	}
	return t.server.pace
}

// Interval is the mean server time between snapshots, or 0 until it is known.
func (t *Timeline) Interval() time.Duration { return t.history.interval }

// Jitter is the mean change of transit time between arrivals.
func (t *Timeline) Jitter() time.Duration { return t.server.jitter }

// Lateness is the transit of the last arrival, beyond the least.
func (t *Timeline) Lateness() time.Duration { return t.lateness }

// Loss is the recent fraction of snapshots lost.
func (t *Timeline) Loss() float64 { return t.history.loss }
