package store

import (
	"sort"
	"time"
)

// stamp is the time of a snapshot that has arrived.
type stamp struct {
	time   time.Duration
	full   bool // it listed every entity
	madeUp bool // no server sent it; see [Queue.Rest]
}

// stamps are in time order.
type stamps []stamp

// upTo counts the stamps at or before t.
func (s stamps) upTo(t time.Duration) int {
	return sort.Search(len(s), func(i int) bool { return s[i].time > t })
}

// find returns the index of time t, or where it belongs.
func (s stamps) find(t time.Duration) (i int, found bool) {
	if i = s.upTo(t); i > 0 && s[i-1].time == t {
		return i - 1, true
	}
	return i, false
}

func (s stamps) newest() time.Duration {
	if len(s) == 0 {
		return -never
	}
	return s[len(s)-1].time
}

// fullAfter is the time of the first full snapshot after t.
func (s stamps) fullAfter(t time.Duration) time.Duration {
	for _, later := range s[s.upTo(t):] {
		if later.full {
			return later.time
		}
	}
	return never
}

// leastMissed returns the stamp between the closest neighbours. It is never
// the last full one, which says who is left for the partial ones after it.
func (s stamps) leastMissed() int {
	least, narrowest, laterFull := 0, never, s[len(s)-1].full
	for i := len(s) - 2; i > 0; i-- {
		if width := s[i+1].time - s[i-1].time; width < narrowest && (laterFull || !s[i].full) {
			least, narrowest = i, width
		}
		laterFull = laterFull || s[i].full
	}
	return least
}
