package playback

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// replayLimit is how far back a frame looks for entities that came and went
// since the last one. They are spawned so that their events find them; after
// a longer pause that would be a replay.
const replayLimit = 250 * time.Millisecond

// Frame is the client's playhead in one frame.
type Frame struct {
	Now      time.Duration // local time
	Playhead time.Duration // server time
	Overrun  time.Duration // how far past its newest snapshot a stream may be drawn
}

// Span is the server time drawn, and the two snapshots used. From and To are
// both zero if the picture is not a function of two snapshots.
type Span struct {
	Time, From, To time.Duration
	Detail         motion.Detail // zero without a position
}

// playhead is where one stream is drawn.
type playhead struct {
	now  time.Duration // local time
	view time.Duration // server time; -never before the first frame
	span Span
	gaps streamGaps
	lag  lag

	counted  progress
	entities int
}

// progress names a state of the queue and its playhead. While it stays the
// same, no entity comes, goes or needs a sample.
type progress struct {
	epoch, version, moves int
	current               time.Duration // the last stamp that the playhead has reached
}

func (q *Queue[S]) progress() progress {
	p := progress{q.epoch, q.version, q.moves, -never}
	if n := q.stamps.upTo(q.playhead.view); n > 0 {
		p.current = q.stamps[n-1].time
	}
	return p
}

// Advance moves the stream to a frame, and lets go of what it has finished with.
func (q *Queue[S]) Advance(f Frame) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.stamps) == 0 {
		return
	}
	p := &q.playhead
	previous := p.view
	// The overrun shrinks when guessing is switched off, which must not turn the view back.
	p.view = max(previous, p.lag.follow(f.Playhead, f.Now-p.now, p.gaps.usual, q.stamps.newest()+f.Overrun, streamWarp))
	p.now, q.picture.at = f.Now, motion.Tick(p.view)
	if previous != -never {
		q.picture.at = motion.Tick(previous)
	}

	needed := min(max(previous, p.view-replayLimit), p.view-q.lookBack())
	q.dropOldest(max(0, min(q.stamps.upTo(needed)-1, q.stamps.upTo(p.view)-components.Capacity)))
	p.span = q.span()
}

// lookBack is how far behind the stream one of its entities may be drawn.
func (q *Queue[S]) lookBack() time.Duration {
	if q.config.Sparse && q.playhead.view != -never {
		return 2 * slowestGap
	}
	return 0
}

func (q *Queue[S]) span() Span {
	view := q.playhead.view
	n := q.stamps.upTo(view)
	switch {
	case n == 0:
		return Span{}
	case q.config.Sparse:
		return Span{Time: view}
	}
	current := q.stamps[n-1].time
	switch {
	case view > current && n < len(q.stamps):
		return Span{Time: view, From: current, To: q.stamps[n].time}
	case view > current && n > 1:
		return Span{Time: view, From: q.stamps[n-2].time, To: current}
	case q.config.Position != nil:
		return Span{Time: view, From: current, To: current}
	}
	return Span{Time: current, From: current, To: current}
}

// Span returns what the last frame drew, or zero if nothing.
func (q *Queue[S]) Span() Span {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.playhead.span
}

// Slow reports whether the stream is sent less often than the client's others.
func (q *Queue[S]) Slow() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.playhead.gaps.usual > 0
}

// Entities counts the entities at the playhead.
func (q *Queue[S]) Entities() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p, now := &q.playhead, q.progress(); p.counted != now {
		p.counted, p.entities = now, q.countAt(now.current)
	}
	return q.playhead.entities
}

func (q *Queue[S]) countAt(t time.Duration) (n int) {
	for _, k := range q.tracks {
		if k.at(t) != nil {
			n++
		}
	}
	return n
}

// Started reports whether a snapshot has come.
func (q *Queue[S]) Started() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.stamps) > 0
}
