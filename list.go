package netlerp

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/netlerp/netlerp/components"
)

// NewKind declares a kind of entity for a game with no ECS, or for what needs no
// components, such as lines of chat. An entity is a *S, which [Kind.Add] makes.
// To refer to one, keep its [Kind.ID] in a field.
func NewKind[S any](g *Game) *Kind[S, *S] {
	sent := planCopy(reflect.TypeFor[S]())
	return newKind(g, func(t *table[S, *S]) storage[S, *S] {
		return &list[S]{sent: sent, onCreate: t.noteCreated, members: map[*S]bool{}}
	})
}

// A list is the storage of a game with no ECS.
type list[S any] struct {
	sent     copyPlan
	onCreate func(handle[*S])
	order    []handle[*S] // oldest first, with some that have been removed
	members  map[*S]bool  // tells an entity from any other *S that the game may pass
}

// An item is an entity of a list. The game has the address of its first field.
type item[S any] struct {
	state   S
	removed bool
}

func itemOf[S any](h handle[*S]) *item[S] { return (*item[S])(unsafe.Pointer(h.pointer)) }

func (l *list[S]) create(*components.InterpolationBuffer[S]) handle[*S] {
	if len(l.order) > 2*len(l.members) {
		l.dropRemoved()
	}
	h := handle[*S]{pointer: &new(item[S]).state}
	l.order = append(l.order, h)
	l.members[h.pointer] = true
	l.onCreate(h)
	return h
}

func (l *list[S]) remove(h handle[*S]) {
	if h.pointer != nil {
		itemOf(h).removed = true
		delete(l.members, h.pointer)
	}
}

func (l *list[S]) dropRemoved() {
	l.order = slices.DeleteFunc(l.order, func(h handle[*S]) bool { return itemOf(h).removed })
}

func (l *list[S]) appendAll(dst []handle[*S]) []handle[*S] {
	if len(l.order) > len(l.members) {
		l.dropRemoved()
	}
	return append(dst, l.order...)
}

func (l *list[S]) get(h handle[*S]) (*S, bool) {
	if h.pointer == nil || itemOf(h).removed {
		return nil, false
	}
	return h.pointer, true
}

func (l *list[S]) handleOf(entity *S) (handle[*S], bool) {
	return handle[*S]{pointer: entity}, l.members[entity]
}

func (l *list[S]) handleOfEntity(uint64) (none handle[*S], ok bool) { return none, false }

func (l *list[S]) read(from, to *S) error {
	l.sent.copy(unsafe.Pointer(to), unsafe.Pointer(from))
	return nil
}

func (l *list[S]) write(to, from *S) { l.sent.copy(unsafe.Pointer(to), unsafe.Pointer(from)) }
