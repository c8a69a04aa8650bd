package systems

import (
	"iter"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
)

// Store keeps a stream's entities side by side in memory, for a game with no ECS.
type Store[S any] struct {
	sys    *Systems
	roster *roster[S, stored[S]]
}

type stored[S any] struct {
	drawn  S
	remote bool
	buffer components.InterpolationBuffer[S]
}

// NewStore has sys keep the entities of stream in a new store.
func NewStore[S any](sys *Systems, stream *netclient.Stream[S]) *Store[S] {
	return &Store[S]{sys, newRoster(sys, stream, dense[S]{})}
}

// All yields each remote entity as the last Render left it, in order of ID.
// Local entities are left out.
func (s *Store[S]) All() iter.Seq2[netclient.ID, S] {
	return func(yield func(netclient.ID, S) bool) {
		members := s.roster.members
		for i := range members {
			if m := &members[i]; m.handle.remote && !m.gone && !yield(m.id, m.handle.drawn) {
				return
			}
		}
	}
}

// Get returns one remote entity as the last Render left it.
func (s *Store[S]) Get(id netclient.ID) (state S, ok bool) {
	if m := s.roster.find(id); m != nil && m.handle.remote {
		return m.handle.drawn, true
	}
	return state, false
}

// Close empties the store for good, as when its peer has left.
func (s *Store[S]) Close() {
	s.roster.shut = true
	s.sys.sweep()
}

// dense is the home in which a handle is the entity itself.
type dense[S any] struct{}

func (dense[S]) spawn(e netclient.Entity[S]) stored[S] {
	return stored[S]{drawn: e.State, remote: true}
}

func (dense[S]) buffer(h *stored[S]) *components.InterpolationBuffer[S] { return &h.buffer }

func (dense[S]) despawn(*stored[S]) {}
