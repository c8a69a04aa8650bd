package playback

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// Reader follows a queue for one store or world. It belongs to the game's goroutine.
//
// Both keep their entities in order of ID, so once the store has applied a
// read's [Changes], an index means the same entity to both.
type Reader[S any] struct {
	queue    *Queue[S]
	cursors  []cursor[S] // by ID
	arrivals []cursor[S] // scratch
	changes  Changes[S]

	sampled progress // at the last read
	played  progress // at the last frame
	waiting bool     // some samples had no room in the rings
	sampler sampler[S]

	paths      []*path          // every one made, in use or not
	segments   []motion.Segment // by cursor; emptied whenever a path may have changed
	generation int              // of the picture that they belong to
	pathless   bool             // some cursors may need one
}

// cursor is a reader's place in one life of one entity.
type cursor[S any] struct {
	id       ID
	life     uint8
	ended    bool
	news     bool          // the ring has changed since the last frame
	seen     time.Duration // a server time within the life
	appended time.Duration // of the newest sample in the ring
	revision int           // the queue's version when the ring was last filled afresh
	path     *path         // nil without a position
	motion   drawing[S]
}

// owns reports whether an entry, of seen or later, belongs to the cursor's life.
func (c *cursor[S]) owns(e *entry[S]) bool { return e != nil && e.life == c.life && e.born <= c.seen }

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
	if q := r.queue; q.playhead.view != -never {
		q.picture.at = motion.Tick(q.playhead.view)
	}
	r.sampleIfDue(r.begin())
	return &r.changes
}

// Frame is Samples, with the spawns and despawns that the playhead has
// reached. It also sets the time that [Reader.Sample] draws.
func (r *Reader[S]) Frame() *Changes[S] {
	q := r.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	now := r.begin()
	r.sampler.begin(q, now.version != r.played.version)
	if q.config.Sparse {
		r.followTurns()
	}
	r.sampleIfDue(now)
	if r.livesMayDiffer(now) {
		r.readLives()
	}
	r.played = now
	// A snapshot may have come since Advance, and is in this picture.
	if q.playhead.span = q.span(); r.sampler.coasting || r.sampler.easing() {
		q.playhead.span = Span{Time: q.playhead.view}
	}
	if q.config.Position != nil {
		r.finishPaths()
	}
	return &r.changes
}

// sampleIfDue reads samples if some have arrived, or the playhead has made room for those that waited.
func (r *Reader[S]) sampleIfDue(now progress) {
	q := r.queue
	if now.version != r.sampled.version || now.current != r.sampled.current && r.waiting || q.config.Sparse {
		r.readSamples()
		r.waiting = len(q.stamps)-q.stamps.upTo(now.current) > q.ahead() || now.current == -never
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
		clear(r.cursors)
		r.cursors, r.played, r.sampler = r.cursors[:0], progress{current: -never}, sampler[S]{}
		r.queue.picture.restart()
	}
	r.pathless = r.followPosition() || r.pathless
	return now
}

// eachCursor calls visit for each cursor whose ID still has a track.
func (r *Reader[S]) eachCursor(visit func(i int, c *cursor[S], k *track[S])) {
	tracks := r.queue.sorted()
	for i := range r.cursors {
		c := &r.cursors[i]
		c.seen = max(c.seen, r.played.current)
		for len(tracks) > 0 && tracks[0].id < c.id {
			tracks = tracks[1:]
		}
		if len(tracks) > 0 && tracks[0].id == c.id {
			visit(i, c, tracks[0])
		}
	}
}
