package systems

import "github.com/netlerp/netlerp/components"

// render is the render system: each buffer is sampled at the view time. A
// local entity's buffer is empty, so it is left out.
func (r *roster[S, H]) render() {
	if r.shut || len(r.members) == 0 {
		return
	}
	w := r.window
	easing := r.returns.begin(w)
	for i := range r.members {
		m := &r.members[i]
		buffer := r.home.buffer(&m.handle)
		if buffer == nil {
			continue
		}
		state, status := buffer.At(w.View, w.Blend)
		if status == components.Absent {
			continue
		}
		if easing {
			state = r.returns.sample(w, m.id, buffer)
		}
		r.home.show(&m.handle, state)
	}
}
