package store

import (
	"slices"
	"time"
)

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

// dropMadeUpNear drops a made-up stamp that stood in for the snapshot of stamp
// i, which has come after all: one that is nearer to it than to the stamp after.
func (q *Queue[S]) dropMadeUpNear(i int) {
	s := q.stamps
	for _, k := range [...]int{i + 1, i - 1} {
		if k >= 0 && k+1 < len(s) && s[k].madeUp && i+1 < len(s) && (s[k].time-s[i].time).Abs() < s[max(k, i)+1].time-s[max(k, i)].time {
			q.reviseRings(s[k].time)
			q.stamps = slices.Delete(s, k, k+1)
			return
		}
	}
}
