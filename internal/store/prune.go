package store

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
)

const (
	// removalMemory is how long a removal is remembered, so that a late
	// snapshot from before it does not bring the entity back.
	removalMemory = 10 * time.Second
	// tracksPerEntity bounds the removed IDs that are remembered, as a multiple of MaxEntities.
	tracksPerEntity = 4
	// recordsPerSweep is how many records pay for each track that a sweep visits.
	recordsPerSweep = 8
	// sparesPerTrack bounds the unused entries that are kept from one sweep to the next.
	sparesPerTrack = 4
)

// sweeper finds the tracks of entities that are long gone, and keeps them for new ones.
type sweeper[S any] struct {
	left    int // tracks after the last sweep
	records int // filed since
	spare   []*track[S]
}

func (s *sweeper[S]) recycled() *track[S] {
	n := len(s.spare)
	if n == 0 {
		return &track[S]{}
	}
	k := s.spare[n-1]
	s.spare = s.spare[:n-1]
	return k
}

func (q *Queue[S]) sweepIfDue(records int) {
	s := &q.sweeper
	s.records += records
	if s.records > recordsPerSweep*(s.left+1) || q.crowded() && len(q.tracks) > 2*s.left {
		q.sweep()
	}
}

func (q *Queue[S]) crowded() bool { return len(q.tracks)/tracksPerEntity > q.config.MaxEntities }

// sweep drops the tracks that can neither be drawn nor contradict a late snapshot.
func (q *Queue[S]) sweep() {
	goneBy := q.horizon
	if len(q.stamps) > 0 {
		goneBy = max(goneBy, min(q.stamps[0].time, q.stamps.newest()-removalMemory))
	}
	if q.crowded() {
		goneBy = never
	}
	// Spares are at their fewest now. Many more than there are tracks are left from a backlog.
	s := &q.sweeper
	if q.spare.count > sparesPerTrack*len(q.tracks) {
		q.spare = spareEntries[S]{}
	}
	if len(s.spare) > len(q.tracks) {
		s.spare = nil
	}
	if len(q.tracks) > q.alive {
		q.tracks = slices.DeleteFunc(q.tracks, func(k *track[S]) bool {
			if k.alive() || k.newest() > goneBy || k.control.local() {
				return false
			}
			delete(q.byID, k.id)
			k.clear(&q.spare)
			*k = track[S]{}
			s.spare = append(s.spare, k)
			return true
		})
		q.reindex()
	}
	s.left, s.records = len(q.tracks), 0
}

// thin drops what is too old to be drawn, and makes room in an overfull queue. It reports
// whether that cost a snapshot that was yet to be drawn. The tracks follow as they are added to.
func (q *Queue[S]) thin() bool {
	s := q.stamps
	switch {
	case len(s) > components.Capacity && s[components.Capacity].time < s.newest()-q.config.MaxAge:
		undrawn := s[0].time > q.view // the game is not drawing, or a backlog is pouring in
		q.dropOldest(1)
		return undrawn
	case len(s) <= q.config.MaxQueued:
		return false
	case s[2].time <= q.view-q.lookBack():
		q.dropOldest(1)
		return false
	case s[1].time < s.newest()-q.config.MaxAge:
		q.dropOldest(1)
		return true
	}
	// A sparse stream keeps seconds of played stamps, and those go first.
	played := s[:s.upTo(q.view)]
	candidates := s
	if len(played) > len(s)/2 {
		candidates = played
	}
	i := candidates.leastMissed()
	thinned := s[i].time
	q.reviseRings(thinned)
	q.altered = max(q.altered, thinned)
	q.stamps = slices.Delete(s, i, i+1)
	return thinned > q.view
}

func (q *Queue[S]) dropOldest(n int) {
	for _, old := range q.stamps[:n] {
		if old.full {
			q.horizon = old.time
		}
		if old.time > q.served {
			q.altered = max(q.altered, old.time)
		}
	}
	q.stamps = slices.Delete(q.stamps, 0, n)
}

// prune drops those of a track's entries that hold at none of the stamps.
func (q *Queue[S]) prune(k *track[S]) {
	stamps := q.stamps
	for k.length > 1 && k.first.after.time <= stamps[0].time {
		k.drop(k.first, &q.spare)
	}
	if k.length <= 2*len(stamps) { // the slack spreads the cost of a whole pass
		return
	}
	for e := k.first.after; e != nil; e = e.after {
		for len(stamps) > 0 && stamps[0].time < e.before.time {
			stamps = stamps[1:]
		}
		if len(stamps) > 0 && stamps[0].time >= e.time {
			k.drop(e.before, &q.spare)
		}
	}
}
