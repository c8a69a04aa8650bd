// Package standin is a small ECS for the tests of the root module, which does not
// import donburi. It has the methods that netlerp takes by shape, and the traps
// that worldtest.Quirks and gametest.Quirks find in the real thing.
package standin

import (
	"reflect"
	"slices"
	"unsafe"
)

// An Entity is a slot, and above that how often the slot has been used.
type Entity uint64

const slotBits = 32

func (e Entity) slot() int { return int(uint32(e)) }

// A Type is a component type of any value.
type Type interface {
	Typ() reflect.Type
	newValue() unsafe.Pointer
}

// A World recycles its slots, and their entries.
type World struct {
	entries  []*Entry // by slot
	alive    []*Entry // the last takes the place of one that is removed
	free     []int
	onCreate []func(*World, Entity)
}

// An Entry reaches the components of whatever is in its slot.
type Entry struct {
	named    Entity // whoever last asked for this slot
	occupant Entity
	isAlive  bool
	index    int // in alive
	types    []Type
	values   []unsafe.Pointer
}

// NewWorld returns an empty world.
func NewWorld() *World { return new(World) }

// Len is the number of entities.
func (w *World) Len() int { return len(w.alive) }

// OnCreate adds a function that Create calls.
func (w *World) OnCreate(f func(*World, Entity)) { w.onCreate = append(w.onCreate, f) }

// Create makes an entity. It panics if a type is given twice.
func (w *World) Create(types ...Type) Entity {
	if len(w.free) == 0 {
		w.free = append(w.free, len(w.entries))
		w.entries = append(w.entries, &Entry{occupant: Entity(len(w.entries))})
	}
	entry := w.entries[w.free[len(w.free)-1]]
	w.free = w.free[:len(w.free)-1]
	entity := entry.occupant + 1<<slotBits
	*entry = Entry{named: entity, occupant: entity, isAlive: true, index: len(w.alive)}
	w.alive = append(w.alive, entry)
	for _, t := range types {
		if entry.HasComponent(t) {
			panic("standin: a component type is given twice")
		}
		entry.AddComponent(t)
	}
	for _, f := range w.onCreate {
		f(w, entity)
	}
	return entity
}

// Valid reports whether an entity is alive. It panics for one of a larger world.
func (w *World) Valid(e Entity) bool {
	return e != 0 && w.entries[e.slot()].isAlive && w.entries[e.slot()].occupant == e
}

// Entry returns the entry of an entity's slot, which from then on names that entity, dead or not.
func (w *World) Entry(e Entity) *Entry {
	w.entries[e.slot()].named = e
	return w.entries[e.slot()]
}

// Remove removes an entity, if it is alive.
func (w *World) Remove(e Entity) {
	if !w.Valid(e) {
		return
	}
	entry, last := w.entries[e.slot()], w.alive[len(w.alive)-1]
	entry.isAlive = false
	last.index = entry.index
	w.alive[last.index] = last
	w.alive = w.alive[:len(w.alive)-1]
	w.free = append(w.free, e.slot())
}

// Entity is the entity that the entry names.
func (e *Entry) Entity() Entity { return e.named }

// HasComponent reports whether the entity has a component.
func (e *Entry) HasComponent(t Type) bool { return slices.Contains(e.types, t) }

// Component returns a component. It panics if the entity has none of that type.
func (e *Entry) Component(t Type) unsafe.Pointer { return e.values[slices.Index(e.types, t)] }

// AddComponent adds a zero component if there is none, and then replaces it with any that is given.
func (e *Entry) AddComponent(t Type, values ...unsafe.Pointer) {
	if !e.HasComponent(t) {
		e.types = append(e.types, t)
		e.values = append(e.values, t.newValue())
	}
	for _, value := range values {
		e.values[slices.Index(e.types, t)] = value
	}
}

// RemoveComponent removes a component, if the entity has it.
func (e *Entry) RemoveComponent(t Type) {
	if i := slices.Index(e.types, t); i >= 0 {
		e.types = slices.Delete(e.types, i, i+1)
		e.values = slices.Delete(e.values, i, i+1)
	}
}

// A Component is a type of component that holds a T.
type Component[T any] struct{ typ reflect.Type }

// NewComponent returns a new type of component.
func NewComponent[T any]() *Component[T] { return &Component[T]{reflect.TypeFor[T]()} }

// Tag is what a component holds that only marks its entity.
type Tag string

// Typ is T.
func (c *Component[T]) Typ() reflect.Type { return c.typ }

func (c *Component[T]) newValue() unsafe.Pointer { return unsafe.Pointer(new(T)) }

// Get returns an entity's component.
func (c *Component[T]) Get(e *Entry) *T { return (*T)(e.Component(c)) }

// Set replaces the pointer to a component that the entity has.
func (c *Component[T]) Set(e *Entry, value *T) {
	e.values[slices.Index(e.types, Type(c))] = unsafe.Pointer(value)
}

// Each visits the entities that have the component.
func (c *Component[T]) Each(w *World, visit func(*Entry)) {
	for _, entry := range w.alive {
		if entry.HasComponent(c) {
			visit(w.Entry(entry.occupant))
		}
	}
}
