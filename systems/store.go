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

// shown reports whether an entity has been drawn, and is still the render system's to draw.
func (s *Store[S]) shown(e *spawned[stored[S]]) bool {
	return e.handle.remote && (e.handle.buffer.Len() > 0 || s.layer.reader.source.Renders(e.id))
}

// NewStore has sys keep the entities of stream in a new store.
func NewStore[S any](sys *Systems, stream *netclient.Stream[S]) *Store[S] {
	return &Store[S]{sys, newLayer(sys, stream, dense[S]{})}
}

// All yields each remote entity as the last Render left it, in order of ID.
// Those of a [netclient.Group] are as predicted. Local ones are left out, but for
// [netclient.Predictor.SetRendered].
func (s *Store[S]) All() iter.Seq2[netclient.ID, S] {
	return func(yield func(netclient.ID, S) bool) {
		for _, entities := range [...][]spawned[stored[S]]{s.layer.entities, s.layer.provisional} {
			for i := range entities {
				if e := &entities[i]; s.shown(e) && !e.gone && !yield(e.id, e.handle.drawn) {
					return
				}
			}
		}
	}
}

// Get returns one remote entity as the last Render left it.
func (s *Store[S]) Get(id netclient.ID) (state S, ok bool) {
	if e := s.layer.find(id); e != nil && s.shown(e) {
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
