package online

import (
	"slices"
	"sync"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const (
	maxSpares = 16
	// maxShown is how many of a stream's snapshots a peer keeps track of. Older ones are
	// left to the garbage collector, so that a silent client keeps few worlds alive.
	maxShown = 32
)

// spares keeps values that are no longer needed, for their memory. It is safe for concurrent use.
type spares[T any] struct {
	mu     sync.Mutex
	values []*T
}

// get returns a spare value as it was left, or else a new one.
func (s *spares[T]) get() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.values) - 1
	if last < 0 {
		return new(T)
	}
	value := s.values[last]
	s.values = slices.Delete(s.values, last, last+1)
	return value
}

func (s *spares[T]) put(value *T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.values) < maxSpares {
		s.values = append(s.values, value)
	}
}

// A peerSnapshot is a snapshot with the memory that it points into.
type peerSnapshot struct {
	protocol.Snapshot
	world  anyWorld
	chosen []protocol.Record // its Records, unless the peer sees the whole world
	exact  []byte            // of its Owned
}

// shownSnapshots are those of one stream that a peer's sender may still read, oldest first.
type shownSnapshots struct {
	held   []*peerSnapshot
	spares spares[peerSnapshot]
}

// add returns what the peer sees of a world, all but its time.
func (q *shownSnapshots) add(w anyWorld, p *Peer) *protocol.Snapshot {
	if len(q.held) == maxShown {
		q.held[0].world = nil
		q.held = slices.Delete(q.held, 0, 1)
	}
	s := q.spares.get()
	w.hold()
	s.world = w
	w.show(p, s)
	q.held = append(q.held, s)
	return &s.Snapshot
}

// freeBefore lets go of the snapshots that are older than one, which may be nil.
func (q *shownSnapshots) freeBefore(needed *protocol.Snapshot) {
	n := max(0, slices.IndexFunc(q.held, func(s *peerSnapshot) bool { return &s.Snapshot == needed }))
	for _, s := range q.held[:n] {
		s.world.letGo()
		clear(s.chosen)
		*s = peerSnapshot{Snapshot: protocol.Snapshot{Owned: s.Owned[:0]}, chosen: s.chosen[:0], exact: s.exact[:0]}
		q.spares.put(s)
	}
	q.held = slices.Delete(q.held, 0, n)
}
