package timeline

import "time"

// queueMemory is how long a link is expected to go on queueing as it has.
const queueMemory = time.Minute

// queue tells a queue on the link from a server that lost time. While it fills
// the two look alike, but only a queue gives the time back. Once one has, rises
// of transit up to the same depth are put down to the link. Its times are local.
type queue struct {
	open        bool          // transit has risen, and may yet come back
	began       time.Duration // when that was noticed
	from, peak  time.Duration // transits
	depth       time.Duration // of the queues that have drained
	forgottenAt time.Duration
}

// rose notes that transit has left a level, at a local time.
func (q *queue) rose(from, at time.Duration) {
	if !q.open {
		q.open, q.began, q.from, q.peak = true, at, from, from
	}
}

// drained takes an arrival, and reports whether it ends a rise by coming back.
func (q *queue) drained(a arrival) bool {
	if a.at > q.forgottenAt {
		q.depth = 0
	}
	if q.open = q.open && a.at-q.began < lingering && a.transit()-q.from < staleAfter; !q.open {
		return false
	}
	q.peak = max(q.peak, a.transit())
	if rise := q.peak - q.from; rise > minDrift && a.transit()-q.from < rise/4 {
		q.open, q.depth, q.forgottenAt = false, max(q.depth, rise), a.at+queueMemory
		return true
	}
	return false
}

// explains reports whether the link has lately queued an arrival for about as long as this one.
func (q *queue) explains(a arrival) bool {
	return q.open && q.depth > 0 && a.transit()-q.from < q.depth*3/2
}
