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

// after returns the events that follow those of a frame, which may be nil.
func (q *eventQueue) after(f *protocol.Frame) []protocol.Event {
	if f == nil {
		return q.events
	}
	return q.events[max(f.FirstEvent+uint64(len(f.Events)), q.first)-q.first:]
}

// fill gives a frame as many as it may hold of the events that follow its baseline's.
func (q *eventQueue) fill(f, base *protocol.Frame) {
	events, n, size := q.after(base), 0, 0
	for ; n < len(events) && size+events[n].Size() <= protocol.MaxEvents; n++ {
		size += events[n].Size()
	}
	f.FirstEvent, f.Events = q.first+uint64(len(q.events)-len(events)), events[:n]
}

func (q *eventQueue) acknowledge(f *protocol.Frame) {
	for q.first < f.FirstEvent+uint64(len(f.Events)) {
		q.size -= q.events[0].Size()
		q.events, q.first = q.events[1:], q.first+1
	}
}

// backdate makes the events that come after the last frame's, if there is one, no later than t.
func (q *eventQueue) backdate(last *protocol.Frame, t time.Duration) {
	unsent := q.after(last)
	for i := range unsent {
		unsent[i].Time = min(unsent[i].Time, t)
	}
}
