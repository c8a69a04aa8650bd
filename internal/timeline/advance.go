package timeline

import "time"

// maxLead is how far the playhead may be past the present before it holds.
const maxLead = 50 * time.Millisecond

// Frame is where the playhead stands in one frame.
type Frame struct {
	Now time.Duration // local time, by the frame clock

	// The rest is zero until a stamp has arrived.
	Playing bool
	View    time.Duration // the server time to draw; it goes back only after Restarted or Reset
	Delay   time.Duration // how far that is behind the present
	Speed   float64       // of the playhead, as a share of the server's pace

	// Settled is the server time up to which the picture is not a guess.
	Settled time.Duration
	// Starved is how long no new stamp has come for, if the playhead has used them all up.
	Starved time.Duration
	// Admitted says that an Early stamp has just been accepted, because its time has come.
	Admitted bool
}

// Advance starts a frame, whose Render was called at a local time.
func (t *Timeline) Advance(local time.Duration) Frame {
	t.freeze.awake(local, &t.frames)
	t.freeze.lastFrame = local
	ticked := t.frames.tick(local)
	f := Frame{Now: t.frames.now}
	if t.Empty() {
		return f
	}
	if a, ok := t.gate.overtaken(t.Newest(), t.server.present(local)); ok {
		t.acceptUntimed(arrival{a.stamp, t.server.scaled(local)})
		f.Admitted = true
	}
	if p := &t.playhead; ticked || !p.started {
		if t.frames.hitched && p.started {
			t.counts[StallsHitch]++
		}
		p.advance(t.course(), &t.counts)
		if t.blamed = t.blamed && p.stalled; !t.config.SilentWhenIdle {
			t.blameStall(local)
		}
	}

	f.Playing, f.View, f.Speed = true, t.playhead.view(), t.playhead.speed
	f.Delay, f.Settled = t.server.present(f.Now)-f.View, min(f.View, t.Newest()+t.config.Overrun)
	if f.View >= t.Newest() {
		f.Starved = local - t.server.local(t.history.last().at)
	}
	if t.config.SilentWhenIdle {
		t.rest(&f, local)
	}
	t.frame = f
	return f
}

// Frame returns the last frame, unless the timeline has begun again since.
func (t *Timeline) Frame() Frame { return t.frame }

// blameStall counts a stall once, unless the game's own freeze or a pause is its cause.
func (t *Timeline) blameStall(local time.Duration) {
	if t.playhead.stalled && !t.blamed && !t.frozenOut(local) && t.server.repeats == 0 {
		t.blamed = true
		t.history.blameLoss(&t.counts)
	}
}

// course brings the goal up to date, and gathers what the playhead steers by.
func (t *Timeline) course() course {
	server := &t.server
	c := course{now: server.scaled(t.frames.now), step: scale(t.frames.step, server.pace), period: scale(t.frames.period, server.pace)}
	t.goal.frame(c.now, t.Newest(), c.period, server.jitter)

	c.goal, c.most = server.base+t.Target(), server.base+t.config.MaxDelay
	c.least = t.history.last().transit() + t.history.usual
	c.keep = 5 * min(t.config.Price, maxKept/5) // draining x costs 10x², and skipping it 100x × price
	c.limit = min(t.Newest()+t.overrun(), max(t.Newest(), c.now-server.base+maxLead))
	if guessed := t.playhead.view() > t.Newest(); guessed && t.override.Overrun > 0 {
		if speed, slowed := server.slowdown.speed(); slowed {
			c.limit = min(c.limit, t.playhead.view()+scale(c.step, speed))
		}
		c.creep = server.pace < 1
	}
	c.steady = server.jitter < steadyJitter
	switch {
	case t.policy != nil:
	case t.override.On:
		c.least, c.steady = c.least-t.override.Overrun, false
	case t.goal.age() >= c.goal:
		c.saved, c.steady = t.goal.phase.saving, c.steady && !t.goal.raised()
		// An overdue snapshot foretells a stall, and slowing down for it is free.
		c.brake = t.history.usual > 0 && c.now > t.overdueAt() && !t.config.SilentWhenIdle
	}
	return c
}

// overrun is how far past the newest stamp the picture may move.
func (t *Timeline) overrun() time.Duration {
	if t.server.repeats >= pauseRepeats {
		return t.config.Overrun
	}
	return max(t.config.Overrun, t.override.Overrun)
}
