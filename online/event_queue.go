package online

import (
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const maxEventBacklog = 256 << 10 // bytes, by protocol.Event.Size

// An eventQueue holds one client's events, of all channels, until they are acknowledged.
type eventQueue struct {
	events []protocol.Event
	first  uint64 // how many came before them
	size   int
}

func (q *eventQueue) empty() bool { return len(q.events) == 0 }

// add queues an event, or reports false if the client is too far behind.
func (q *eventQueue) add(e protocol.Event) bool {
	if q.size+e.Size() > maxEventBacklog {
		return false
	}
	q.events, q.size = append(q.events, e), q.size+e.Size()
	return true
}

// fill gives a frame as many of the oldest events as it may hold.
func (q *eventQueue) fill(f *protocol.Frame) {
	n, size := 0, 0
	for ; n < len(q.events) && size+q.events[n].Size() <= protocol.MaxEvents; n++ {
		size += q.events[n].Size()
	}
	f.FirstEvent, f.Events = q.first, q.events[:n]
}

func (q *eventQueue) acknowledge(f *protocol.Frame) {
	for q.first < f.FirstEvent+uint64(len(f.Events)) {
		q.size -= q.events[0].Size()
		q.events, q.first = q.events[1:], q.first+1
	}
}

// backdate makes the events that come after the last frame's, if there is one, no later than t.
func (q *eventQueue) backdate(last *protocol.Frame, t time.Duration) {
	unsent := q.events
	if last != nil {
		unsent = unsent[last.FirstEvent+uint64(len(last.Events))-q.first:]
	}
	for i := range unsent {
		unsent[i].Time = min(unsent[i].Time, t)
	}
}
