package timeline

import "time"

const (
	// longSleep is a time without calls that means a freeze even if no frames were running.
	longSleep = 250 * time.Millisecond
	// wakeUp is how long after a freeze the game may take to start on its backlog.
	wakeUp = 100 * time.Millisecond
)

// freeze notices when the whole game stood still, neither drawing nor receiving,
// as a browser's one thread does while a level loads. Snapshots that fell due
// meanwhile say nothing of the link. All its times are local.
type freeze struct {
	lastCall, lastFrame time.Duration
	ended               time.Duration // when the last freeze did
	backlogUntil        time.Duration // by when the next of its backlog will have come
}

// awake notes a call from the game, of any kind.
func (f *freeze) awake(now time.Duration, frames *frameClock) {
	drawing := frames.period > 0 && f.lastCall-f.lastFrame <= 2*frames.period
	if gap := now - f.lastCall; gap > frames.longFrame() && (drawing || gap > longSleep) {
		f.ended, f.backlogUntil = now, now+wakeUp
	}
	f.lastCall = now
}

// explains reports whether a snapshot that fell due at one time may still be
// missing at another because of the freeze.
func (f *freeze) explains(due, now time.Duration) bool { return due < f.ended && now < f.backlogUntil }

// working notes that one of the backlog has come, and that more may follow
// faster than they were sent.
func (f *freeze) working(now, interval time.Duration) {
	f.backlogUntil = max(f.backlogUntil, now+interval/2)
}
