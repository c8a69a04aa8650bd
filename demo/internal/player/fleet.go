package player

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// fleet is the least that passes for an ECS world. A [systems.Store] would do
// for a game, but the demo also shows the raw samples, so it owns the buffers.
type fleet struct{ ships []*entity }

type entity struct {
	id       netclient.ID
	buffer   components.InterpolationBuffer[arena.Ship]
	smoothed arena.Ship
}

// Valid is always true, as only the systems remove entities.
func (*fleet) Valid(*entity) bool { return true }

func (*fleet) Entry(e *entity) *entity { return e }

func (f *fleet) bind(sys *systems.Systems, stream *netclient.Stream[arena.Ship]) {
	buffer := func(e *entity) *components.InterpolationBuffer[arena.Ship] { return &e.buffer }
	show := func(e *entity, ship arena.Ship) { e.smoothed = ship }
	systems.Bind(sys, stream, f, buffer, f.spawn, show, f.despawn)
}

func (f *fleet) spawn(first netclient.Entity[arena.Ship]) *entity {
	e := &entity{id: first.ID, smoothed: first.State}
	f.ships = append(f.ships, e)
	return e
}

func (f *fleet) despawn(gone *entity) {
	f.ships = slices.DeleteFunc(f.ships, func(e *entity) bool { return e == gone })
}

// newest is the time of the newest sample of any ship.
func (f *fleet) newest() (t time.Duration) {
	for _, e := range f.ships {
		latest, _ := e.latest()
		t = max(t, latest.Time)
	}
	return t
}

// latest returns the newest sample. The player's own ship has none.
func (e *entity) latest() (newest components.Sample[arena.Ship], ok bool) {
	for sample := range e.buffer.All() {
		newest, ok = sample, true
	}
	return newest, ok
}
