package netserver

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/netclient"
)

// maxSent is two seconds at 128 snapshots a second.
const maxSent = 256

// SentLog remembers the last 256 snapshots sent to one client, and which
// entities were in them. With it a rewind is exact for a client that is sent
// only some snapshots, or only some entities. The zero value is empty.
type SentLog[S any] struct {
	ring [maxSent]sentSnapshot
	n    int
}

type sentSnapshot struct {
	time time.Duration
	some bool           // ids says which entities; otherwise it had them all
	ids  []netclient.ID // sorted
}

// Add notes a snapshot as sent. A partial one stands for every entity.
func (l *SentLog[S]) Add(snapshot netclient.Snapshot[S]) {
	s := &l.ring[l.n%maxSent]
	l.n++
	s.time, s.some, s.ids = snapshot.Time, !snapshot.Partial, s.ids[:0]
	for i := range snapshot.Entities {
		s.ids = append(s.ids, snapshot.Entities[i].ID)
	}
	slices.Sort(s.ids)
}

func (l *SentLog[S]) find(t time.Duration) (sentSnapshot, bool) {
	for i := l.n - 1; i >= max(0, l.n-maxSent); i-- {
		if s := l.ring[i%maxSent]; s.time == t {
			return s, true
		}
	}
	return sentSnapshot{}, false
}

// seenFrame is a recorded frame, less the entities that a client was not sent.
type seenFrame[S any] struct {
	scene.Scene[S]
	sent sentSnapshot
}

func (f *seenFrame[S]) shows(id netclient.ID) bool {
	if !f.sent.some {
		return true
	}
	_, found := slices.BinarySearch(f.sent.ids, id)
	return found
}
