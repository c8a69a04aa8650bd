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
	Lateness time.Duration // of a typical snapshot, beyond the quickest
	Interval time.Duration // the longest routine gap between stamps; 0 until known
}

// Outlook describes the link at a local time. It means nothing while the timeline is empty.
func (t *Timeline) Outlook(now time.Duration) Outlook {
	return Outlook{
		Present:  now - t.clock.base,
		Delay:    t.adaptive.goal() - t.clock.base,
		Lateness: t.clock.typical - t.clock.base,
		Interval: t.history.usual,
	}
}
