package systems

import (
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/scene"
)

// appendSamples is the network system. A buffer takes the current scene and up
// to seven after it. Later ones would evict a sample that is still needed, so
// they wait in the stream's queue.
func (r *roster[S, H]) appendSamples() {
	w := r.window
	if r.epoch != w.Epoch { // another connection: its ids mean other entities
		r.epoch = w.Epoch
		r.despawnAll()
	}
	next, end := scene.UpTo(w.Scenes, r.appended.time), r.reach()
	if end == 0 {
		return
	}
	// A scene that came out of order, or a gap in ours, means starting over.
	refill := r.appended.revision != w.Revision || next == 0
	if !refill && next >= end {
		return
	}
	hint := 0
	for i := range r.members {
		if m := &r.members[i]; refill {
			hint = r.refill(m, hint)
		} else if m.ends == scene.Never {
			hint = r.append(m, w.Scenes[next:end], hint)
		}
	}
	r.appended = r.mark(end - 1)
}

// reach is the number of scenes that the buffers have room for.
func (r *roster[S, H]) reach() int {
	return min(len(r.window.Scenes), max(r.window.Current, 0)+components.Capacity)
}

// append gives a member its sample from each scene, until its life ends.
// It takes and returns a hint for [scene.Scene.Find].
func (r *roster[S, H]) append(m *member[H], scenes []scene.Scene[S], hint int) (next int) {
	buffer := r.home.buffer(&m.handle)
	next = hint
	for i := range scenes {
		s := &scenes[i]
		var e *scene.Entity[S]
		switch e, next = s.Find(m.id, hint); {
		case r.window.Withheld(m.id, s.Time):
		case e == nil || e.Life != m.life:
			m.ends = s.Time
			return next
		case buffer != nil:
			buffer.Insert(s.Sample(e))
		}
	}
	return next
}

// refill fills a member's buffer afresh: from the current scene, or from the
// one before if the member was there too, which extrapolation needs.
func (r *roster[S, H]) refill(m *member[H], hint int) int {
	if buffer := r.home.buffer(&m.handle); buffer != nil {
		buffer.Clear()
	}
	m.ends = scene.Never
	first := max(r.window.Current, 0)
	if first > 0 {
		if e, _ := r.window.Scenes[first-1].Find(m.id, hint); e != nil && e.Life == m.life {
			first--
		}
	}
	return r.append(m, r.window.Scenes[first:r.reach()], hint)
}
