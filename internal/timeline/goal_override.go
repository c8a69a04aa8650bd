package timeline

import "time"

// Override lets streams that can guess past their newest snapshot choose the delay.
type Override struct {
	// On makes Delay the adaptive policy's goal. A policy that the game chose is left alone.
	On bool
	// Delay is counted from the present, and bounded by MinDelay and MaxDelay.
	Delay time.Duration
	// Overrun is how far the playhead may pass the newest stamp, if that is more than Config.Overrun.
	Overrun time.Duration
}

// SetOverride takes effect at the next frame, and lasts until it is called again.
func (t *Timeline) SetOverride(o Override) { t.override = o }

// Outlook is what an [Override] is chosen from. All of it is in server time.
type Outlook struct {
	Present  time.Duration // the stamp that the quickest packet would bear if it came now
	Delay    time.Duration // the adaptive goal without an override, before any bounds
	Interval time.Duration // the longest routine gap between stamps; 0 until known
	Still    bool          // the server is paused or idle, so there is no motion to guess at
}

// Outlook describes the link at a local time. It means nothing while the timeline is empty.
func (t *Timeline) Outlook(now time.Duration) Outlook {
	return Outlook{
		Present:  t.server.present(now),
		Delay:    t.goal.age() - t.server.base,
		Interval: t.history.usual,
		Still:    t.server.paused(t.server.scaled(now)) || t.idle(now),
	}
}

// Target is the delay that the policy or the override asks for, within the bounds.
func (t *Timeline) Target() time.Duration {
	target := t.goal.age() - t.server.base
	switch {
	case t.policy != nil:
		target = t.policy.Delay()
	case t.override.On:
		target = t.override.Delay
	}
	return min(max(target, t.config.MinDelay), t.config.MaxDelay)
}
