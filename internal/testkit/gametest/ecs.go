// Package gametest has a small co-op shooter on the front door, and the cases
// that it must pass on any ECS. The root module runs them on a stand-in, and the
// donburi example on donburi.
package gametest

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
)

// World is the shape of an ECS world, with entities E, entries R and component types C.
type World[W any, E ~uint64, R, C any] interface {
	Create(...C) E
	Remove(E)
	Valid(E) bool
	Entry(E) R
	OnCreate(func(W, E))
	Len() int
}

// Entry is the shape of an entry.
type Entry[E ~uint64, C any] interface {
	comparable
	Entity() E
	HasComponent(C) bool
	AddComponent(C, ...unsafe.Pointer)
	RemoveComponent(C)
	Component(C) unsafe.Pointer
}

// Component is the shape of a component type that holds a T.
type Component[T, W, R any] interface {
	Typ() reflect.Type
	Get(R) *T
	Set(R, *T)
	Each(W, func(R))
}

// An ECS has the components of the game. Only the ECS itself can make them.
type ECS[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any] struct {
	NewWorld func() W

	IsPlayer Component[components.InterpolationBuffer[Player[E]], W, R]
	IsZombie Component[components.InterpolationBuffer[Zombie[E]], W, R]
	IsCar    Component[components.InterpolationBuffer[Car[E]], W, R]
	IsBullet Component[components.InterpolationBuffer[Bullet[E]], W, R]
	IsPickup Component[components.InterpolationBuffer[Pickup], W, R]

	Transform Component[Transform, W, R]
	Health    Component[int, W, R]
	Name      Component[string, W, R]
	Gun       Component[Gun, W, R]
	Seat      Component[Seat[E], W, R]
	Other     Component[E, W, R] // a zombie's prey, or a car's driver
	Shot      Component[Shot[E], W, R]
	Shield    Component[Shield, W, R]
	ID        Component[netclient.ID, W, R]   // for hand-written glue
	Burning   interface{ Typ() reflect.Type } // a tag
}

// as gives a component type the interface that the ECS's own methods take.
func as[C any](component any) C { return component.(C) }

// Quirks checks what the front door counts on or guards against, beyond
// worldtest.Quirks, so that the cases mean as much on a stand-in as on the real thing.
func Quirks[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](t *testing.T, ecs ECS[W, E, R, C]) {
	t.Helper()
	health, name := as[C](ecs.Health), as[C](ecs.Name)
	panics := func(f func()) (did bool) {
		defer func() { did = recover() != nil }()
		f()
		return false
	}
	t.Run("OnCreateSeesTheComponents", func(t *testing.T) {
		w, seen := ecs.NewWorld(), false
		w.OnCreate(func(w W, e E) { seen = w.Valid(e) && w.Entry(e).HasComponent(health) })
		w.Create(health)
		testkit.Equal(t, "seen", seen, true)
	})
	t.Run("AComponentStaysWhereItIsWhenOthersComeAndGo", func(t *testing.T) {
		w, value := ecs.NewWorld(), new(int)
		other, entry := w.Create(health), w.Entry(w.Create(health))
		ecs.Health.Set(entry, value)
		entry.AddComponent(name)
		entry.RemoveComponent(name)
		w.Remove(other)
		testkit.Equal(t, "component", ecs.Health.Get(entry), value)
	})
	t.Run("RemovingAnEntityMovesTheLastIntoItsPlace", func(t *testing.T) {
		w := ecs.NewWorld()
		first, second, last := w.Create(health), w.Create(health), w.Create(health)
		w.Remove(first)
		var order []E
		ecs.Health.Each(w, func(entry R) { order = append(order, entry.Entity()) })
		testkit.Equal(t, "order", [2]E(order), [2]E{last, second})
	})
	t.Run("TheZeroEntityIsNone", func(t *testing.T) {
		w := ecs.NewWorld()
		w.Create(health)
		testkit.Equal(t, "valid", w.Valid(0), false)
	})
	t.Run("AMissingOrRepeatedComponentPanics", func(t *testing.T) {
		w := ecs.NewWorld()
		testkit.Equal(t, "missing", panics(func() { ecs.Name.Get(w.Entry(w.Create(health))) }), true)
		testkit.Equal(t, "repeated", panics(func() { w.Create(name, name, health) }), true)
	})
}
