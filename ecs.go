package netlerp

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/fields"
)

// These are donburi's world, entry and component type, taken by shape.
// E is an entity, R an entry, and C the interface that all component types have.
type (
	ecsWorld[W any, E ~uint64, R, C any] interface {
		Create(components ...C) E
		Remove(E)
		Valid(E) bool
		Entry(E) R
		OnCreate(func(W, E))
	}
	ecsEntry[E ~uint64, C any] interface {
		comparable
		Entity() E
		HasComponent(C) bool
		AddComponent(C, ...unsafe.Pointer)
		RemoveComponent(C)
		Component(C) unsafe.Pointer
	}
	bufferComponent[S, W, R any] interface {
		Set(R, *components.InterpolationBuffer[S])
		Each(W, func(R))
	}
	component interface{ Typ() reflect.Type }
)

// ecsOfGame is what UseECS has said.
type ecsOfGame struct {
	newWorld   func() any
	worldType  reflect.Type
	entityType reflect.Type
}

// UseECS gives the server and each client an ECS world of its own, for the kinds
// of [Bind]. It returns the function that gives an end's world.
//
//	var worldOf = netlerp.UseECS(game, donburi.NewWorld)
//
// A donburi.Entity in anything that the game sends then arrives as the other end's
// entity, or as donburi.Null if that is gone, unseen or of no kind.
func UseECS[W ecsWorld[W, E, R, C], E ~uint64, R, C any](g *Game, newWorld func() W) (worldOf func(World) W) {
	if g.ecs != nil || newWorld == nil {
		g.refuse(errors.New("UseECS: call it once, with a function such as donburi.NewWorld"))
	}
	g.ecs = &ecsOfGame{func() any { return newWorld() }, reflect.TypeFor[W](), reflect.TypeFor[E]()}
	return func(w World) W { return w.base().ecs.(W) }
}

// Bind declares a kind of entity that lives in the worlds of [UseECS]. An entity
// is a *donburi.Entry. Whatever the server's world has with the buffer component
// is of the kind, however it was made, so that component also serves as its tag.
//
//	type Zombie struct {
//		Pos     gmath.Vec `net:"position"`
//		Health  HealthData
//		Burning bool
//	}
//
//	var IsZombie = donburi.NewComponentType[components.InterpolationBuffer[Zombie]]()
//	var Zombies  = netlerp.Bind(game, IsZombie, Position, Health, Burning)
//
// The parts are one component for each field of S, in order. Two of one type
// that are swapped cannot be told from two that are not. A field may be
//
//   - of the component's type;
//   - a bool, for a tag that comes and goes;
//   - an [Optional], for a component that comes and goes;
//   - named and typed as one of the component's own fields, to send only that,
//     as with LocalPosition and LocalRotation of a Transform that is given twice.
//
// A client may add components of its own. If it removes an entity that the
// server still has, the next Render makes it again.
func Bind[S any, W ecsWorld[W, E, R, C], R ecsEntry[E, C], E ~uint64, C any](g *Game, buffer bufferComponent[S, W, R], parts ...component) *Kind[S, R] {
	layout, err := planLayout[S, C](buffer, parts)
	g.refuse(err)
	k := newKind(g, func(t *table[S, R]) storage[S, R] {
		s := &ecsStorage[S, W, R, E, C]{layout: layout, world: t.end.ecs.(W), buffer: buffer}
		s.collect = func(entry R) { s.found = append(s.found, handle[R]{entity: uint64(entry.Entity())}) }
		s.world.OnCreate(func(_ W, entity E) {
			if h, ok := s.handleOfEntity(uint64(entity)); ok {
				t.noteCreated(h)
			}
		})
		t.end.bound = append(t.end.bound, t)
		return s
	})
	k.worldType = reflect.TypeFor[W]()
	return k
}

// An Optional is a field for a component that comes and goes. Its floats are
// blended only between two snapshots that both have it.
type Optional[T any] struct {
	Has   bool
	Value T
}

// An ecsStorage keeps a kind in an ECS world.
type ecsStorage[S any, W ecsWorld[W, E, R, C], R ecsEntry[E, C], E ~uint64, C any] struct {
	layout[C]
	world   W
	buffer  bufferComponent[S, W, R]
	collect func(R) // adds to found; made once, for a closure would be allocated in each tick
	found   []handle[R]
}

func (s *ecsStorage[S, W, R, E, C]) create(buffer *components.InterpolationBuffer[S]) handle[R] {
	entity := s.world.Create(slices.Clone(s.required)...)
	if buffer != nil {
		s.buffer.Set(s.world.Entry(entity), buffer)
	}
	return handle[R]{entity: uint64(entity)}
}

func (s *ecsStorage[S, W, R, E, C]) remove(h handle[R]) {
	if s.world.Valid(E(h.entity)) {
		s.world.Remove(E(h.entity))
	}
}

func (s *ecsStorage[S, W, R, E, C]) appendAll(dst []handle[R]) []handle[R] {
	s.found = dst
	s.buffer.Each(s.world, s.collect)
	return s.found
}

// get asks Valid first, because asking for a dead entity's entry harms a live one.
func (s *ecsStorage[S, W, R, E, C]) get(h handle[R]) (entry R, ok bool) {
	if !s.world.Valid(E(h.entity)) {
		return entry, false
	}
	return s.world.Entry(E(h.entity)), true
}

func (s *ecsStorage[S, W, R, E, C]) handleOf(entry R) (none handle[R], ok bool) {
	if entry == *new(R) {
		return none, false
	}
	return s.handleOfEntity(uint64(entry.Entity()))
}

func (s *ecsStorage[S, W, R, E, C]) handleOfEntity(entity uint64) (handle[R], bool) {
	h := handle[R]{entity: entity}
	entry, ok := s.get(h)
	return h, ok && entry.HasComponent(s.marker)
}

func (s *ecsStorage[S, W, R, E, C]) read(entry R, state *S) error {
	for i := range s.parts {
		p := &s.parts[i]
		has := entry.HasComponent(p.component)
		if p.optional {
			*fields.At[bool](state, p.has) = has
		} else if !has {
			return fmt.Errorf("an entity lacks the component for %s, and is left out: add it, or make the field an Optional", p.path)
		}
		if has && !p.isTag {
			p.sent.copy(unsafe.Add(unsafe.Pointer(state), p.inState), unsafe.Add(entry.Component(p.component), p.inComponent))
		}
	}
	return nil
}

func (s *ecsStorage[S, W, R, E, C]) write(entry R, state *S) {
	for i := range s.parts {
		p := &s.parts[i]
		want := !p.optional || *fields.At[bool](state, p.has)
		if has := entry.HasComponent(p.component); want && !has {
			entry.AddComponent(p.component)
		} else if has && !want {
			entry.RemoveComponent(p.component)
		}
		if want && !p.isTag {
			p.sent.copy(unsafe.Add(entry.Component(p.component), p.inComponent), unsafe.Add(unsafe.Pointer(state), p.inState))
		}
	}
}
