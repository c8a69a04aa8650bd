// Package worldtest has the cases that a binding must pass on any ECS world.
// The root module runs them on a stand-in, and the donburi example on donburi.
package worldtest

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

const ms = time.Millisecond

// Buffer is the component under test.
type Buffer = components.InterpolationBuffer[rig.Body]

// World is an empty ECS world, with the operations that the cases need.
type World[E comparable, R any] struct {
	systems.World[E, R]
	Len       func() int
	Create    func() E // with a Buffer and a Body
	Bare      func() E // with no Buffer
	Buffer    func(R) *Buffer
	SetBuffer func(R, *Buffer) // replaces the component's pointer
	Body      func(R) *rig.Body
	Entity    func(R) E
	Remove    func(R)
}

// Game is a world bound to a rig's stream, with a log of the binding's callbacks.
type Game[E comparable, R any] struct {
	World[E, R]
	Rig     *rig.Rig
	Binding *systems.Binding[E]
	Log     []string
}

// Bind binds w to the stream of r.
func Bind[E comparable, R any](r *rig.Rig, w World[E, R]) *Game[E, R] {
	g := &Game[E, R]{World: w, Rig: r}
	ids := map[E]netclient.ID{}
	spawn := func(e rig.Entity) E {
		entity := w.Create()
		*w.Body(w.Entry(entity)), ids[entity] = e.State, e.ID
		g.Log = append(g.Log, fmt.Sprintf("spawn %d at %v", e.ID, e.State.X))
		return entity
	}
	despawn := func(entry R) {
		g.Log = append(g.Log, fmt.Sprintf("despawn %d", ids[w.Entity(entry)]))
		w.Remove(entry)
	}
	g.Binding = systems.Bind(r.Sys, r.Stream, w.World, w.Buffer, spawn, func(entry R, b rig.Body) { *w.Body(entry) = b }, despawn)
	return g
}

// Find returns the entry bound to id, or ends the test.
func (g *Game[E, R]) Find(id netclient.ID) R {
	g.Rig.T.Helper()
	entity, ok := g.Binding.Entity(id)
	if !ok {
		g.Rig.T.Fatalf("entity %d is not in the world at local time %v", id, g.Rig.Clock.Elapsed)
	}
	return g.Entry(entity)
}

// WantX ends the test unless the world has the entity at x.
func (g *Game[E, R]) WantX(id netclient.ID, x float64) {
	g.Rig.T.Helper()
	testkit.Near(g.Rig.T, fmt.Sprintf("x of %d at view %v", id, g.Rig.Stream.View().Time), g.Body(g.Find(id)).X, x, 1e-9)
}

// WantLog ends the test unless the callbacks so far were these.
func (g *Game[E, R]) WantLog(want ...string) {
	g.Rig.T.Helper()
	if !slices.Equal(g.Log, want) {
		g.Rig.T.Fatalf("callbacks = %q, want %q", g.Log, want)
	}
}
