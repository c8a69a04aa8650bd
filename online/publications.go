package online

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const (
	// A busy machine may run the sender late, or tick several times in a row, so a few
	// publications can wait. Once stale, they give way to the newest.
	maxWaiting = 4
	stale      = 100 * time.Millisecond
)

// A publication is what one client sees of all the streams, after a call of Publish.
type publication struct {
	snapshots protocol.Snapshots
	moves     uint64
	at        time.Duration // on the connection's clock
}

// publications is the queue between the game's Publish and one client's sender.
type publications struct {
	waiting []publication
	newest  publication // the last one taken from waiting
	unsent  bool        // newest is in no frame yet
	skipped uint64
}

func (q *publications) offer(p *publication) {
	if len(q.waiting) == maxWaiting {
		q.waiting = slices.Delete(q.waiting, 0, 1)
		q.skipped++
	}
	q.waiting = append(q.waiting, *p)
}

// take moves on to the next publication worth sending, if there is one.
func (q *publications) take(now time.Duration) bool {
	if len(q.waiting) == 0 {
		return false
	}
	i := 0
	for i < len(q.waiting)-1 && now-q.waiting[i].at >= stale {
		i++
	}
	q.newest, q.unsent = q.waiting[i], true
	q.waiting = slices.Delete(q.waiting, 0, i+1)
	q.skipped += uint64(i)
	return true
}

func (q *publications) lastOffered() *publication {
	if n := len(q.waiting); n > 0 {
		return &q.waiting[n-1]
	}
	return &q.newest
}
