package timeline

import "time"

// IdleUntil is the latest server time by which an idle server is known to have changed nothing.
func (t *Timeline) IdleUntil() time.Duration { return t.idleUntil }

// idle reports whether the server is silent, at a local time, because it has nothing to say.
func (t *Timeline) idle(local time.Duration) bool {
	return t.config.SilentWhenIdle && t.history.idleBy(t.server.scaled(local)-t.server.overdue())
}

// supersede returns the server time from which the picture has needed a new newest
// stamp. That is the stamp before it, unless the server was idle in between.
func (t *Timeline) supersede(a arrival) time.Duration {
	newest := t.Newest()
	if t.Empty() || !t.config.SilentWhenIdle {
		return newest
	}
	if !t.history.idleBy(a.stamp) {
		t.blameStall(t.freeze.lastCall) // only now is it known to have been one
		return newest
	}
	t.idleUntil = t.history.markIdle(a.stamp)
	t.goal.at = min(a.at, t.goal.at+t.idleUntil-newest) // no snapshot was at risk meanwhile
	t.playhead.passOver(min(t.idleUntil+t.overrun(), t.server.present(t.frames.now)-t.Target()))
	return t.idleUntil
}

// rest amends a frame of a server that is silent when idle. The playhead holds in
// the silence, in case the server's clock has stopped too, but the picture is as current as ever.
func (t *Timeline) rest(f *Frame, local time.Duration) {
	if t.playhead.stalled {
		f.Delay, f.Speed = min(f.Delay, t.Target()), 1
	}
	if t.idle(local) {
		f.Settled = t.server.present(f.Now) - f.Delay
	}
}
