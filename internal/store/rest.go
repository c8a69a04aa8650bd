package store

import "time"

// Rest says that nothing changed from one server time until another, as when a
// server is silent while idle. It makes up a stamp there, so that the movement
// after a rest is not spread across all of it.
func (q *Queue[S]) Rest(since, until time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if until <= q.stamps.newest() {
		return
	}
	q.version++
	q.moves++
	q.addStamp(len(q.stamps), Snapshot[S]{Time: until, Previous: since})
	q.stamps[len(q.stamps)-1].madeUp = true
	q.partials, q.madeUp = true, until
	q.altered = max(q.altered, until)
	q.thin()
}
