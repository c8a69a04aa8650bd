package prediction

import "time"

const (
	// quickSpan is the local time over which the end of slow motion is seen.
	quickSpan = 100 * time.Millisecond
	// quickRise is how much faster the server must then seem, for jitter not to explain it.
	quickRise = 1.5
)

// quickPace sees slow motion end sooner than the client's estimate of the pace,
// which waits to be sure. A prediction cannot: while it is slow, its inputs are late.
type quickPace struct {
	recent [16]struct{ local, server time.Duration } // newest first
	count  int
	pace   float64
}

// observe notes that a snapshot of a server time was read at local time now.
func (q *quickPace) observe(now, at time.Duration) {
	q.pace = 0
	for _, r := range q.recent[:q.count] {
		if span := now - r.local; span >= quickSpan {
			q.pace = (at - r.server).Seconds() / span.Seconds()
			break
		}
	}
	copy(q.recent[1:], q.recent[:])
	q.recent[0].local, q.recent[0].server, q.count = now, at, min(q.count+1, len(q.recent))
}

// over returns the pace to run at, given the client's estimate.
func (q *quickPace) over(estimate float64) float64 {
	if estimate > 0 && estimate < 1/quickRise && q.pace > quickRise*estimate {
		return min(q.pace, 1)
	}
	return estimate
}
