package systems

import (
	"fmt"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// World is what the systems need of an ECS world whose entities are E, and are
// reached through entries R. A donburi.World is one as it stands.
type World[E comparable, R any] interface {
	Valid(entity E) bool
	Entry(entity E) R
}

// Binding ties one stream to one world.
type Binding[E comparable] struct {
	sys    *Systems
	closed *bool
	entity func(netclient.ID) (E, bool)
}

// Bind has sys keep the entities of stream in the game's world:
//
//   - buffer returns an entry's InterpolationBuffer component;
//   - spawn creates an entity that has one, when the playhead reaches its first
//     snapshot, or returns the zero E to do without. It is called for local
//     entities too, and again for each new life and each new connection;
//   - set writes a state: the first one of any entity, and then in each Render
//     that of each remote one;
//   - despawn removes the entity, with any children.
//
// The entities of a [netclient.Group] are written as predicted. One that it spawns
// is given to spawn under a provisional ID, and is kept when the server's arrives.
//
// The game may remove a bound entity itself. It is then left alone, and its ID
// is not spawned again until its next life.
//
// A nil argument, or a spawned entity that is dead or lacks a component, is a
// fault in the program and not in its input: it panics with a message that says so.
func Bind[S any, E comparable, R any](
	sys *Systems, stream *netclient.Stream[S], world World[E, R],
	buffer func(R) *components.InterpolationBuffer[S],
	spawn func(netclient.Entity[S]) E, set func(R, S), despawn func(R),
) *Binding[E] {
	if world == nil || buffer == nil || spawn == nil || set == nil || despawn == nil {
		panic("systems.Bind: the world or one of the four functions is nil")
	}
	l := newLayer(sys, stream, &bound[S, E, R]{world, buffer, spawn, set, despawn})
	return &Binding[E]{sys, &l.closed, func(id netclient.ID) (entity E, ok bool) {
		if e := l.find(id); e != nil && world.Valid(e.handle) {
			return e.handle, true
		}
		return entity, false
	}}
}

// Entity returns the entity that stands for id at the playhead.
func (b *Binding[E]) Entity(id netclient.ID) (E, bool) { return b.entity(id) }

// Close despawns the binding's entities and lets go of the world. For a level
// change, close it and bind the stream to the new world: every live entity is
// there on the next frame. Called from a callback, it despawns when the system ends.
func (b *Binding[E]) Close() {
	*b.closed = true
	b.sys.sweep()
}

// bound is the storage in which a handle is an entity of the game's world. Entries
// and component pointers go stale, and asking for a dead entity's entry harms a
// live one, so each use starts again from Valid.
type bound[S any, E comparable, R any] struct {
	world    World[E, R]
	bufferOf func(R) *components.InterpolationBuffer[S]
	create   func(netclient.Entity[S]) E
	set      func(R, S)
	remove   func(R)
}

func (b *bound[S, E, R]) spawn(e netclient.Entity[S], samples *components.InterpolationBuffer[S]) E {
	entity, none := b.create(e), *new(E)
	fault := "is dead, or not of the bound world"
	defer func() {
		if cause := recover(); cause != nil {
			panic(fmt.Sprintf("systems.Bind: the entity spawned for ID %d %s (%v)", e.ID, fault, cause))
		}
	}()
	if !b.world.Valid(entity) {
		if entity != none {
			panic("spawn must create one each time")
		}
		return entity
	}
	fault = "has no InterpolationBuffer component"
	*b.bufferOf(b.world.Entry(entity)) = *samples
	fault = "lacks a component that the set function writes"
	b.set(b.world.Entry(entity), e.State)
	return entity
}

func (b *bound[S, E, R]) buffer(entity *E) *components.InterpolationBuffer[S] {
	if !b.world.Valid(*entity) {
		return nil
	}
	return b.bufferOf(b.world.Entry(*entity))
}

func (b *bound[S, E, R]) show(entity *E, state S) {
	if b.world.Valid(*entity) {
		b.set(b.world.Entry(*entity), state)
	}
}

func (b *bound[S, E, R]) despawn(entity *E) {
	if b.world.Valid(*entity) {
		b.remove(b.world.Entry(*entity))
	}
}
