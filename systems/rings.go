package systems

import (
	"iter"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// Ring is one remote entity's buffer, less its states, for a debug display.
type Ring struct {
	ID    netclient.ID
	View  time.Duration                      // the time drawn
	Times [components.Capacity]time.Duration // of the samples, oldest first
	Len   int
}

// Rings yields the ring of each remote entity, by stream and then by ID.
func (s *Systems) Rings() iter.Seq[Ring] {
	return func(yield func(Ring) bool) {
		for _, l := range s.layers {
			if !l.rings(yield) {
				return
			}
		}
	}
}

func (l *layer[S, H]) rings(yield func(Ring) bool) bool {
	for i := range l.entities {
		buffer := l.storage.buffer(&l.entities[i].handle)
		if buffer == nil || buffer.Len() == 0 {
			continue
		}
		ring := Ring{ID: l.entities[i].id, View: l.reader.View(l.entities[i].id)}
		for sample := range buffer.All() {
			ring.Times[ring.Len] = sample.Time
			ring.Len++
		}
		if !yield(ring) {
			return false
		}
	}
	return true
}
