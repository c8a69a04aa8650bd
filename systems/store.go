package systems

import (
	"iter"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// Store keeps a stream's entities side by side in memory, for a game with no ECS.
type Store[S any] struct {
	sys   *Systems
	layer *layer[S, stored[S]]
}

type stored[S any] struct {
	drawn  S
	remote bool
	buffer components.InterpolationBuffer[S]
}

// shown reports whether the entity has been drawn as a remote one, and still is one.
func (e *stored[S]) shown() bool { return e.remote && e.buffer.Len() > 0 }

// NewStore has sys keep the entities of stream in a new store.
func NewStore[S any](sys *Systems, stream *netclient.Stream[S]) *Store[S] {
	return &Store[S]{sys, newLayer(sys, stream, dense[S]{})}
}

// All yields each remote entity as the last Render left it, in order of ID.
// Local entities are left out, and those of a [netclient.Group] are as predicted.
func (s *Store[S]) All() iter.Seq2[netclient.ID, S] {
	return func(yield func(netclient.ID, S) bool) {
		for _, entities := range [...][]spawned[stored[S]]{s.layer.entities, s.layer.provisional} {
			for i := range entities {
				if e := &entities[i]; e.handle.shown() && !e.gone && !yield(e.id, e.handle.drawn) {
					return
				}
			}
		}
	}
}

// Get returns one remote entity as the last Render left it.
func (s *Store[S]) Get(id netclient.ID) (state S, ok bool) {
	if e := s.layer.find(id); e != nil && e.handle.shown() {
		return e.handle.drawn, true
	}
	return state, false
}

// Close empties the store for good, as when its peer has left.
func (s *Store[S]) Close() {
	s.layer.closed = true
	s.sys.sweep()
}

// dense is the storage in which a handle is the entity itself.
type dense[S any] struct{}

func (dense[S]) spawn(e netclient.Entity[S], samples *components.InterpolationBuffer[S]) stored[S] {
	return stored[S]{drawn: e.State, remote: samples.Len() > 0, buffer: *samples}
}

func (dense[S]) buffer(h *stored[S]) *components.InterpolationBuffer[S] { return &h.buffer }

func (dense[S]) show(h *stored[S], state S) { h.drawn, h.remote = state, true }

func (dense[S]) despawn(*stored[S]) {}
