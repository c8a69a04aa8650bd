package systems

import (
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/scene"
)

// render is the render system: each buffer is sampled at the view time. A local
// entity's buffer is empty, so it is left out. Each home has a loop of its own,
// because a call through the interface for each entity costs half as much again.
func (r *roster[S, H]) render() {
	if r.shut {
		return
	}
	if r.returns.begin(r.window) {
		r.home.render(r.members, r.window, &r.returns)
	} else {
		r.home.render(r.members, r.window, nil)
	}
}

func (dense[S]) render(members []member[stored[S]], w *scene.Window[S], returns *returns[S]) {
	if returns != nil {
		for i := range members {
			e := &members[i].handle
			e.drawn, e.remote = returns.sample(w, members[i].id, &e.buffer), e.buffer.Len() > 0
		}
		return
	}
	for i := range members {
		e := &members[i].handle
		state, status := e.buffer.At(w.View, w.Blend)
		e.drawn, e.remote = state, status != components.Absent
	}
}

func (b *bound[S, E, R]) render(members []member[E], w *scene.Window[S], returns *returns[S]) {
	for _, m := range members {
		if !b.world.Valid(m.handle) {
			continue
		}
		entry := b.world.Entry(m.handle)
		buffer := b.bufferOf(entry)
		state, status := buffer.At(w.View, w.Blend)
		if returns != nil {
			state = returns.sample(w, m.id, buffer)
		}
		if status != components.Absent {
			b.set(entry, state)
		}
	}
}
