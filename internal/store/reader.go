package store

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// Reader follows a queue for one store or world. It belongs to the game's goroutine.
//
// Both keep their entities in order of ID, so once the store has applied a
// read's [Changes], an index means the same entity to both.
type Reader[S any] struct {
	queue    *Queue[S]
	cursors  []Cursor // by ID
	arrivals []Cursor // scratch
	changes  Changes[S]

	sampled progress // at the last read
	played  progress // at the last frame
	waiting bool     // some samples had no room in the rings
	window  Window

	slots     int // ever in use at once
	freeSlots []int
}

// News says what has happened to a ring. Each kind includes those before it.
type News uint8

// The kinds of news.
const (
	NoNews   News = iota
	Appended      // it has later samples
	Refilled      // its samples may all have changed
	Spawned       // it is a new entity's
)

// Cursor is a reader's place in one life of one entity.
type Cursor struct {
	ID       ID
	Slot     int           // a small number that no other of the reader's entities has now
	News     News          // since whoever draws the entity last cleared it
	Coasting bool          // its life ends at the next stamp, and it keeps moving until then
	Newest   time.Duration // the time of the last sample in its ring

	life     uint8
	ended    bool
	seen     time.Duration // a server time within the life
	revision int           // the queue's version when the ring was last filled afresh
	lag      Lag
}

// Behind is how much further back than its stream the entity is drawn.
func (c *Cursor) Behind() time.Duration { return c.lag.behind }

// in reports whether an entry, of the time seen or later, belongs to a cursor's life.
func (e *entry[S]) in(c *Cursor) bool { return e != nil && e.life == c.life && e.born <= c.seen }

// Changes is what a store must do to catch up with the queue, in the order of
// its fields. An index is that from before the spawns. It is good until the next read.
type Changes[S any] struct {
	Restarted bool // another connection, whose IDs mean other entities: despawn them all
	Appends   []Append[S]
	Refills   []Refill[S]
	Spawns    []Spawn[S] // by time, and then by ID
	Despawns  []Despawn[S]
}

// Append is a sample for the end of a ring.
type Append[S any] struct {
	Index  int
	Sample components.Sample[S]
}

// Refill replaces a ring that a late snapshot has put out of date.
type Refill[S any] struct {
	Index  int
	Buffer components.InterpolationBuffer[S]
}

// Spawn is a life that has begun. A local entity's buffer is empty.
type Spawn[S any] struct {
	Record Record[S]
	Time   time.Duration
	Buffer components.InterpolationBuffer[S]
}

// Despawn is a life that has ended.
type Despawn[S any] struct {
	ID        ID
	Reborn    bool // its ID lives on, as Successor
	Successor Spawn[S]
}

// NewReader returns a reader that has seen no entity yet.
func (q *Queue[S]) NewReader() *Reader[S] { return &Reader[S]{queue: q} }

// Restart makes the next read begin again with no entities.
func (r *Reader[S]) Restart() { r.sampled = progress{} }

// Samples reads what has arrived for the entities that are spawned already.
func (r *Reader[S]) Samples() *Changes[S] {
	r.queue.mu.Lock()
	defer r.queue.mu.Unlock()
	r.sampleIfDue(r.begin())
	return &r.changes
}

// Frame is Samples, with the spawns and despawns that the playhead has reached,
// and the snapshots around it. elapsed is the local time since the last frame.
func (r *Reader[S]) Frame(elapsed time.Duration) (*Changes[S], *Window) {
	q := r.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	now := r.begin()
	if q.config.Sparse {
		r.followTurns(elapsed)
	}
	r.sampleIfDue(now)
	// A queue that has been cleared since Advance spawns nothing, for other streams may still show the last room.
	if q.view != -never {
		if r.livesMayDiffer(now) {
			r.readLives()
		}
		r.played = now
	}
	q.describe(&r.window)
	return &r.changes, &r.window
}

// Cursors returns the reader's entities, in order of ID.
func (r *Reader[S]) Cursors() []Cursor { return r.cursors }

// sampleIfDue reads samples if some have arrived, or the playhead has made room for those that waited.
func (r *Reader[S]) sampleIfDue(now progress) {
	q := r.queue
	if now.version != r.sampled.version || now.current != r.sampled.current && r.waiting || q.config.Sparse {
		r.readSamples()
		r.waiting = len(q.stamps)-q.stamps.upTo(now.current) > q.config.Ahead || now.current == -never
	}
	r.sampled = now
}

// livesMayDiffer reports whether a life can have begun or ended since the last frame.
func (r *Reader[S]) livesMayDiffer(now progress) bool {
	q, then := r.queue, r.played
	return now.version-now.moves != then.version-then.moves || now != then && (q.lastLifeChange > then.current || then.current == -never)
}

func (r *Reader[S]) begin() progress {
	c, now := &r.changes, r.queue.progress()
	*c = Changes[S]{now.epoch != r.sampled.epoch, c.Appends[:0], c.Refills[:0], c.Spawns[:0], c.Despawns[:0]}
	if c.Restarted {
		r.cursors, r.played = r.cursors[:0], progress{current: -never}
		r.slots, r.freeSlots = 0, r.freeSlots[:0]
	}
	return now
}

// eachCursor calls visit for each cursor whose ID still has a track.
func (r *Reader[S]) eachCursor(visit func(i int, c *Cursor, k *track[S])) {
	tracks := r.queue.sorted()
	for i := range r.cursors {
		c := &r.cursors[i]
		c.seen = max(c.seen, r.played.current)
		for len(tracks) > 0 && tracks[0].id < c.ID {
			tracks = tracks[1:]
		}
		if len(tracks) > 0 && tracks[0].id == c.ID {
			visit(i, c, tracks[0])
		}
	}
}
