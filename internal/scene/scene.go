// Package scene keeps what the server's world looked like, snapshot by
// snapshot. The client draws from scenes and the server rewinds to them.
package scene

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
)

// ID is netclient.ID.
type ID uint64

// Entity converts to and from netclient.Entity.
type Entity[S any] struct {
	ID        ID
	Life      uint8
	Teleports uint8
	Ack       uint32
	State     S
}

// Scene is every entity at one moment, sorted by ID.
type Scene[S any] struct {
	Time     time.Duration
	Entities []Entity[S]
}

// Find returns the entity with the given id, or nil, and the index where the
// next id would be. Passing that back as the hint makes a pass in id order linear.
func (s *Scene[S]) Find(id ID, hint int) (e *Entity[S], next int) {
	if hint >= len(s.Entities) || s.Entities[hint].ID != id {
		hint = sort.Search(len(s.Entities), func(i int) bool { return s.Entities[i].ID >= id })
		if hint == len(s.Entities) || s.Entities[hint].ID != id {
			return nil, hint
		}
	}
	return &s.Entities[hint], hint + 1
}

// Sample is e, one of the scene's entities, as its buffer takes it.
func (s *Scene[S]) Sample(e *Entity[S]) components.Sample[S] {
	return components.Sample[S]{Time: s.Time, Teleports: e.Teleports, State: e.State}
}

// UpTo counts the scenes at or before t.
func UpTo[S any](scenes []Scene[S], t time.Duration) int {
	return sort.Search(len(scenes), func(i int) bool { return scenes[i].Time > t })
}

// Sort puts entities in the order of a scene. It fails if an id occurs twice.
func Sort[S any](entities []Entity[S]) error {
	if ascending(entities) == len(entities) {
		return nil
	}
	slices.SortFunc(entities, func(a, b Entity[S]) int { return cmp.Compare(a.ID, b.ID) })
	if i := ascending(entities); i < len(entities) {
		return fmt.Errorf("entity %d occurs twice", entities[i].ID)
	}
	return nil
}

// ascending is the length of the leading run of strictly rising ids.
func ascending[S any](entities []Entity[S]) int {
	for i := 1; i < len(entities); i++ {
		if entities[i].ID <= entities[i-1].ID {
			return i
		}
	}
	return len(entities)
}

// Blender returns blend or, for nil, a function that steps from sample to sample.
func Blender[S any](blend func(a, b S, t float64) S) func(a, b S, t float64) S {
	if blend == nil {
		return func(a, _ S, _ float64) S { return a }
	}
	return blend
}
