package store

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Config is taken as it is: the caller validates it and fills in defaults.
type Config[S any] struct {
	Blends      bool // the state has a blend function, so it is worth waiting for the next sample
	Ahead       int  // how many of a ring's samples may be later than the time drawn; still later ones wait in the queue
	MaxEntities int
	MaxQueued   int           // snapshots
	MaxAge      time.Duration // nothing this far behind the newest snapshot can be drawn

	Sparse     bool                  // a partial snapshot says nothing of the entities that it leaves out
	Ordered    bool                  // snapshots come in order, so a second full one of the newest time replaces the first
	Coasting   bool                  // an entity keeps moving between its last sample and its removal
	Teleported func(from, to S) bool // may be nil
}

// Queue holds the snapshots of one stream, by entity. It is safe for concurrent use.
type Queue[S any] struct {
	mu     sync.Mutex
	config Config[S]

	stamps   stamps
	horizon  time.Duration // of the last full snapshot that has left stamps
	partials bool          // some snapshot has been partial

	byID         map[ID]*track[S]
	tracks       []*track[S] // by ID, unless unsorted
	next         int         // in tracks, as a hint
	unsorted     bool
	alive        int // entities after the newest snapshot
	spare        spareEntries[S]
	sweeper      sweeper[S]
	ids          []ID        // scratch
	filling      []Append[S] // scratch
	livesChanged bool        // by the snapshot being put

	view    time.Duration // the server time drawn; -never before the first frame
	gaps    gaps          // between this stream's snapshots
	madeUp  time.Duration // the latest stamp that [Queue.Rest] added
	altered time.Duration // see [Window.Altered]
	counted struct {
		progress
		entities int
	}

	// What readers compare, to know what they have missed:
	epoch          int           // counts the calls of Clear
	version        int           // counts every change
	moves          int           // counts the changes that only moved entities on, and began or ended no life
	lastLifeChange time.Duration // the latest time at which a life begins or ends
	revision       int           // the version at which all the rings last became out of date
	served         time.Duration // the latest time that any ring has been given
}

// NewQueue returns an empty queue.
func NewQueue[S any](config Config[S]) *Queue[S] {
	q := &Queue[S]{config: config, byID: map[ID]*track[S]{}}
	q.Clear()
	return q
}

// Configure changes the config, in play too.
func (q *Queue[S]) Configure(change func(*Config[S])) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change(&q.config)
	q.version++
	q.revision = q.version
}

// Clear forgets every snapshot. Local entities stay local.
func (q *Queue[S]) Clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.epoch++
	q.stamps, q.gaps, q.alive = q.stamps[:0], gaps{}, 0
	for _, t := range [...]*time.Duration{&q.horizon, &q.served, &q.lastLifeChange, &q.view, &q.madeUp, &q.altered} {
		*t = -never
	}
	for _, k := range q.tracks {
		if k.clear(&q.spare); !k.control.local() {
			k.control = remote()
		}
	}
	q.sweep()
}

// Epoch counts the calls of [Queue.Clear].
func (q *Queue[S]) Epoch() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.epoch
}

// find returns the track of an ID, or nil. Servers mostly list entities in
// order, so it first tries the track after the last one found.
func (q *Queue[S]) find(id ID) *track[S] {
	if q.next >= len(q.tracks) {
		q.next = 0
	}
	if len(q.tracks) > 0 && q.tracks[q.next].id == id {
		q.next++
		return q.tracks[q.next-1]
	}
	k := q.byID[id]
	if k != nil {
		q.next = k.index + 1
	}
	return k
}

// track returns the track of an ID, which it adds if there is none.
func (q *Queue[S]) track(id ID) *track[S] {
	k := q.find(id)
	if k == nil {
		k = q.sweeper.recycled()
		k.id, k.index, k.revision, k.control = id, len(q.tracks), q.version, remote()
		q.unsorted = q.unsorted || k.index > 0 && q.tracks[k.index-1].id > id
		q.byID[id], q.tracks = k, append(q.tracks, k)
	}
	return k
}

// sorted returns the tracks in order of ID.
func (q *Queue[S]) sorted() []*track[S] {
	if q.unsorted {
		slices.SortFunc(q.tracks, func(a, b *track[S]) int { return cmp.Compare(a.id, b.id) })
		q.unsorted = false
		q.reindex()
	}
	return q.tracks
}

func (q *Queue[S]) reindex() {
	for i, k := range q.tracks {
		k.index = i
	}
}
