package netserver

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// maxSent is two seconds at 128 snapshots a second.
const maxSent = 256

// SentLog remembers the last 256 snapshots sent to one client, and which
// entities were in them. With it a rewind is exact for a client that is sent
// only some snapshots, or only some entities. The zero value is empty.
//
// It keeps one list of IDs and the changes to it, so a snapshot with the same
// entities as the one before takes a few bytes.
type SentLog[S any] struct {
	ring  []sentSnapshot // grows to maxSent
	added int            // snapshots ever added
	ids   []netclient.ID // of the last full snapshot, sorted
	spare []netclient.ID

	round     func(time.Duration, netclient.ID, S) S
	roundings int // ever set
}

type sentSnapshot struct {
	time    time.Duration
	partial bool
	changed []netclient.ID // in this full snapshot or the one before, but not both; sorted
}

// Add notes a snapshot as sent. A partial one stands for every entity.
func (l *SentLog[S]) Add(snapshot netclient.Snapshot[S]) {
	if len(l.ring) < maxSent {
		l.ring = append(l.ring, sentSnapshot{})
	}
	s := l.at(l.added)
	l.added++
	s.time, s.partial, s.changed = snapshot.Time, snapshot.Partial, s.changed[:0]
	sameID := func(e netclient.Entity[S], id netclient.ID) bool { return e.ID == id }
	if s.partial || slices.EqualFunc(snapshot.Entities, l.ids, sameID) {
		return
	}
	ids := slices.Grow(l.spare[:0], len(snapshot.Entities))
	for i := range snapshot.Entities {
		ids = append(ids, snapshot.Entities[i].ID)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if l.added > 1 { // no lookup goes back past the first
		s.changed = appendDifference(s.changed, l.ids, ids)
	}
	l.ids, l.spare = ids, l.ids
}

// SetRounding is for a server that rounds states as it sends them. round returns
// an entity's state as the client decoded it from the snapshot of time t, and a
// rewind uses that in place of the state recorded. Package online calls it by itself.
func (l *SentLog[S]) SetRounding(round func(t time.Duration, id netclient.ID, state S) S) {
	l.round = round
	l.roundings++
}

// changes grows whenever the log does. The log may be nil.
func (l *SentLog[S]) changes() int {
	if l == nil {
		return 0
	}
	return l.added + l.roundings
}

// decoded returns a recorded state as the client got it. The log may be nil.
func (l *SentLog[S]) decoded(t time.Duration, id netclient.ID, state S) S {
	if l == nil || l.round == nil {
		return state
	}
	return l.round(t, id, state)
}

// appendDifference adds the IDs that are in only one of two sorted lists.
func appendDifference(dst, a, b []netclient.ID) []netclient.ID {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			dst, a = append(dst, a[0]), a[1:]
		case a[0] > b[0]:
			dst, b = append(dst, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(append(dst, a...), b...)
}

func (l *SentLog[S]) at(i int) *sentSnapshot { return &l.ring[i%maxSent] }

// sent reports whether a snapshot of exactly time t was sent.
func (l *SentLog[S]) sent(t time.Duration) bool {
	newest, ok := l.upTo(t)
	return ok && newest == t
}

// upTo returns the newest time sent that is at or before t.
func (l *SentLog[S]) upTo(t time.Duration) (newest time.Duration, ok bool) {
	for i := l.added - 1; i >= l.added-len(l.ring); i-- {
		switch s := l.at(i); {
		case s.time == t:
			return t, true
		case s.time < t && (!ok || s.time > newest):
			newest, ok = s.time, true
		}
	}
	return newest, ok
}

// has reports whether a snapshot of exactly time t was sent with that entity.
// It starts from the newest list, and undoes the changes since t.
func (l *SentLog[S]) has(t time.Duration, id netclient.ID) bool {
	_, listed := slices.BinarySearch(l.ids, id)
	for i := l.added - 1; i >= l.added-len(l.ring); i-- {
		s := l.at(i)
		if s.time == t {
			return listed || s.partial
		}
		if len(s.changed) == 0 {
			continue
		}
		if _, changed := slices.BinarySearch(s.changed, id); changed {
			listed = !listed
		}
	}
	return false
}
