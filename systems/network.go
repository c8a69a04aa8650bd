package systems

import "github.com/netlerp/netlerp/internal/store"

// network is the network system: it appends to each entity's buffer the
// samples that have arrived.
func (l *layer[S, H]) network() {
	l.recoverFromPanic()
	l.appendSamples(l.reader.Samples())
}

func (l *layer[S, H]) appendSamples(changes *store.Changes[S]) {
	if changes.Restarted {
		l.despawnAll()
	}
	for i := range changes.Appends {
		arrived := &changes.Appends[i]
		if buffer := l.storage.buffer(&l.entities[arrived.Index].handle); buffer != nil {
			buffer.Insert(arrived.Sample)
		}
	}
	// A snapshot that comes out of order can change samples that a buffer has already.
	for i := range changes.Refills {
		refill := &changes.Refills[i]
		if buffer := l.storage.buffer(&l.entities[refill.Index].handle); buffer != nil {
			*buffer = refill.Buffer
		}
	}
}
