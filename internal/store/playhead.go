package store

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// replayLimit is how far back a frame looks for entities that came and went
// since the last one. They are spawned so that their events find them; after
// a longer pause that would be a replay.
const replayLimit = 250 * time.Millisecond

// progress names a state of the queue and its playhead. While it stays the
// same, no entity comes, goes or needs a sample.
type progress struct {
	epoch, version, moves int
	current               time.Duration // the last stamp that the playhead has reached
}

func (q *Queue[S]) progress() progress {
	p := progress{q.epoch, q.version, q.moves, -never}
	if n := q.stamps.upTo(q.view); n > 0 {
		p.current = q.stamps[n-1].time
	}
	return p
}

// Window describes a queue, and the snapshots around its playhead.
type Window struct {
	Epoch int
	View  time.Duration
	// Stamps are the times of the snapshots that the rings hold or have passed, oldest first.
	Stamps  []time.Duration
	Current int           // the index of the last at or before View, or -1
	Newest  time.Duration // of all the queue's snapshots
	Gap     time.Duration // by which the client's other streams usually get ahead of this one
	MadeUp  time.Duration // the latest stamp that no server sent
	// Altered is the latest time at which some ring is not what its snapshots,
	// each whole and all in order, would have made it.
	Altered        time.Duration
	Sparse, Coasts bool // as in [Config]
	Coasting       bool // one of the entities is; only a reader knows
}

// Advance moves the playhead to where follow says, lets go of what it has
// finished with, and describes the result. follow is not called while the queue is empty.
func (q *Queue[S]) Advance(w *Window, follow func(*Window) time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.describe(w); len(q.stamps) == 0 {
		return
	}
	previous := q.view
	q.view = max(previous, follow(w))
	needed := min(max(previous, q.view-replayLimit), q.view-q.lookBack())
	q.dropOldest(max(0, min(q.stamps.upTo(needed)-1, q.stamps.upTo(q.view)-components.Capacity)))
	q.describe(w)
}

func (q *Queue[S]) describe(w *Window) {
	w.Epoch, w.View = q.epoch, q.view
	w.Current, w.Stamps = q.stamps.upTo(q.view)-1, w.Stamps[:0]
	_, end := q.window(w.Current)
	for _, s := range q.stamps[:end] {
		w.Stamps = append(w.Stamps, s.time)
	}
	w.Newest, w.Gap = q.stamps.newest(), q.gaps.usual()
	w.MadeUp, w.Altered = q.madeUp, q.altered
	w.Sparse, w.Coasts = q.config.Sparse, q.config.Coasting
}

// lookBack is how far behind the stream one of its entities may be drawn.
func (q *Queue[S]) lookBack() time.Duration {
	if q.config.Sparse && q.view != -never {
		return 2 * slowestGap
	}
	return 0
}

// Playhead returns the server time at which the stream was last drawn, or false if it has not been.
func (q *Queue[S]) Playhead() (time.Duration, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.view, q.view != -never
}

// Slow reports whether the stream is sent less often than the client's others.
func (q *Queue[S]) Slow() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.gaps.usual() > 0
}

// Entities counts the entities at the playhead.
func (q *Queue[S]) Entities() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if now := q.progress(); q.counted.progress != now {
		q.counted.progress, q.counted.entities = now, q.countAt(now.current)
	}
	return q.counted.entities
}

func (q *Queue[S]) countAt(t time.Duration) (n int) {
	for _, k := range q.tracks {
		if k.at(t) != nil {
			n++
		}
	}
	return n
}
