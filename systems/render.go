package systems

import (
	"github.com/netlerp/netlerp/components"
)

// render is the render system: it samples each buffer at the view time. A local
// entity's buffer is empty, so it is left out. Each storage has a loop of its own,
// because a call through the interface for each entity costs half as much again.
func (l *layer[S, H]) render() {
	switch {
	case l.closed:
	case l.reader.source.Riders != nil:
		l.renderStaged()
	default:
		l.storage.render(l.entities, l.reader)
	}
	l.renderControlled()
}

func (dense[S]) render(entities []spawned[stored[S]], reader *overlay[S]) {
	view, blend, plain := reader.Plain()
	if !plain {
		for i := range entities {
			e := &entities[i].handle
			e.drawn, e.remote = reader.Sample(i, &e.buffer)
		}
		return
	}
	for i := range entities {
		e := &entities[i].handle
		state, status := e.buffer.At(view, blend)
		e.drawn, e.remote = state, status != components.Absent
	}
}

func (b *bound[S, E, R]) render(entities []spawned[E], reader *overlay[S]) {
	view, blend, plain := reader.Plain()
	for i, e := range entities {
		if !b.world.Valid(e.handle) {
			continue
		}
		entry := b.world.Entry(e.handle)
		if !plain {
			if state, remote := reader.Sample(i, b.bufferOf(entry)); remote {
				b.set(entry, state)
			}
		} else if state, status := b.bufferOf(entry).At(view, blend); status != components.Absent {
			b.set(entry, state)
		}
	}
}
