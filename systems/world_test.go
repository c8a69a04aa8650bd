package systems_test

import (
	"testing"

	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
)

// world is a stand-in for an ECS that recycles its slots and their entries.
// worldtest.Quirks holds it to the same traps as the real one.
type world struct {
	slots []*entry
	free  []int
}

type entity struct{ slot, version int }

type entry struct {
	named    entity // whoever last asked for this slot
	occupant entity
	buffer   []*worldtest.Buffer // empty if it has no such component
	body     rig.Body
}

func (w *world) Valid(e entity) bool {
	return e.version%2 == 1 && w.slots[e.slot].occupant == e
}

func (w *world) Entry(e entity) *entry {
	w.slots[e.slot].named = e
	return w.slots[e.slot]
}

func (w *world) create(buffer ...*worldtest.Buffer) entity {
	if len(w.free) == 0 {
		w.free, w.slots = append(w.free, len(w.slots)), append(w.slots, &entry{})
	}
	slot := w.free[len(w.free)-1]
	w.free = w.free[:len(w.free)-1]
	e := entity{slot, w.slots[slot].occupant.version + 1}
	*w.slots[slot] = entry{named: e, occupant: e, buffer: buffer}
	return e
}

func (w *world) remove(e *entry) {
	if w.Valid(e.named) {
		e.occupant.version++
		w.free = append(w.free, e.named.slot)
	}
}

func newWorld() worldtest.World[entity, *entry] {
	w := &world{}
	return worldtest.World[entity, *entry]{
		World:     w,
		Len:       func() int { return len(w.slots) - len(w.free) },
		Create:    func() entity { return w.create(new(worldtest.Buffer)) },
		Bare:      func() entity { return w.create() },
		Buffer:    func(e *entry) *worldtest.Buffer { return e.buffer[0] },
		SetBuffer: func(e *entry, b *worldtest.Buffer) { e.buffer[0] = b },
		Body:      func(e *entry) *rig.Body { return &e.body },
		Entity:    func(e *entry) entity { return e.named },
		Remove:    w.remove,
	}
}

func TestTheStandInHasTheRealWorldsTraps(t *testing.T) { worldtest.Quirks(t, newWorld) }

func TestBinding(t *testing.T) { worldtest.Run(t, newWorld) }
