package standin

import (
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
)

// ForBinding returns an empty world for the cases of package worldtest.
func ForBinding() worldtest.World[Entity, *Entry] {
	w, body, buffer := NewWorld(), NewComponent[rig.Body](), NewComponent[worldtest.Buffer]()
	return worldtest.World[Entity, *Entry]{
		World:     w,
		Len:       w.Len,
		Create:    func() Entity { return w.Create(body, buffer) },
		Bare:      func() Entity { return w.Create(body) },
		Buffer:    buffer.Get,
		SetBuffer: buffer.Set,
		Body:      body.Get,
		Entity:    (*Entry).Entity,
		Remove:    func(e *Entry) { w.Remove(e.Entity()) },
	}
}
