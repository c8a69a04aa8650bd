package systems

import "github.com/netlerp/netlerp/components"

// stage begins the frame of a stream that has riders or carriers. Its entities
// are sampled now and written later, when every stream's carriers are known.
func (l *layer[S, H]) stage() {
	stage := l.reader.source.Riders
	if stage == nil || l.closed {
		return
	}
	stage.Begin()
	l.reader.Plain() // which readies the reader for Sample
	for i := range l.entities {
		e := &l.entities[i]
		ring := l.storage.buffer(&e.handle)
		if ring == nil {
			continue
		}
		if state, remote := l.reader.Sample(i, ring); remote {
			stage.Put(e.id, state, l.ringDrawn(e, ring), l.reader.View(e.id))
		}
	}
	for _, e := range l.provisional {
		stage.Put(e.id, l.reader.of(e.id)[0].State, nil, 0)
	}
}

// ringDrawn returns an entity's ring, or nil if a prediction is drawn in its place.
func (l *layer[S, H]) ringDrawn(e *spawned[H], ring *components.InterpolationBuffer[S]) *components.InterpolationBuffer[S] {
	if len(l.reader.of(e.id)) > 0 {
		return nil
	}
	return ring
}

// renderStaged is the render system for such a stream.
func (l *layer[S, H]) renderStaged() {
	for _, entities := range [...][]spawned[H]{l.entities, l.provisional} {
		for i := range entities {
			e := &entities[i]
			if ring := l.storage.buffer(&e.handle); ring == nil || ring.Len() == 0 {
				continue
			}
			if state, ok := l.reader.source.Riders.Draw(e.id); ok {
				l.storage.show(&e.handle, state)
			}
		}
	}
}
