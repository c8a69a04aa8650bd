package playback

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// AheadOfCurves replaces ahead where there is a position. A curve needs no
// more, and each sample taken early uses up an entry of the log.
const AheadOfCurves = 2

// picture is what the readers of a stream with a position share.
type picture[S any] struct {
	log        motion.Log
	generation int           // counts the times that the log and the paths began again
	at         time.Duration // the tick of the view time that the paths were last drawn at
	reader     *Reader[S]    // the last that drew
	grading    *grading
	rest       rest
}

// restart makes every reader fill its paths afresh, so that all agree with an empty log.
func (p *picture[S]) restart() {
	p.log.Clear()
	if p.generation++; p.grading != nil {
		p.grading.slots = [motion.Slots]slot{} // the grades stay
	}
}

// path is an entity's [motion.Path], which its reader keeps for another when it is gone.
type path struct {
	motion.Path
	inUse bool
}

// ahead is how many of a ring's samples may be later than the time drawn.
func (q *Queue[S]) ahead() int {
	if q.config.Position != nil {
		return AheadOfCurves
	}
	return ahead
}

// followPosition drops the paths if they are out of date, and reports whether it did.
func (r *Reader[S]) followPosition() bool {
	if r.generation == r.queue.picture.generation {
		return false
	}
	r.generation = r.queue.picture.generation
	for i := range r.cursors {
		r.cursors[i].path = nil
	}
	return true
}

// finishPaths readies the paths for a frame, and tells the span what they have been given.
func (r *Reader[S]) finishPaths() {
	q := r.queue
	if q.picture.reader = r; r.pathless || len(r.changes.Spawns)+len(r.changes.Despawns) > 0 {
		q.logSamples(q.stamps.upTo(q.playhead.view) - 1)
		r.givePaths()
		r.pathless, r.segments = false, r.segments[:0]
	}
	if len(r.segments) == 0 {
		r.segments = slices.Grow(r.segments, len(r.cursors))[:len(r.cursors)]
		clear(r.segments)
	}
	if q.config.Sparse {
		r.restOverdue()
	}
	if span := &q.playhead.span; r.sampler.rest > 0 {
		*span = Span{Time: span.Time}
	} else if !q.config.Sparse && !r.sampler.coasting && q.stamps.upTo(q.playhead.view) > 0 {
		span.Detail = q.picture.log.Encode(span.Time)
	}
}

// samplePath is [Reader.Sample] for a stream with a position.
func (r *Reader[S]) samplePath(i int, buffer *components.InterpolationBuffer[S]) (S, bool) {
	s, segment := &r.sampler, &r.segments[i]
	view := s.view
	if s.sparse {
		view -= r.cursors[i].motion.lag.behind
	}
	if !segment.Covers(view) {
		path := r.cursors[i].path
		if path == nil || path.Empty() {
			state, status := buffer.At(view, s.blend)
			return state, status != components.Absent
		}
		path.Cut(segment, view)
	}
	remote := s.position.Draw(&s.state, segment, buffer, view, s.blend)
	if remote && s.rest > 0 {
		s.comeToRest(buffer, view)
	}
	return s.state, remote
}

// givePaths fills a path for each entity that has none.
func (r *Reader[S]) givePaths() {
	for _, p := range r.paths {
		p.inUse = false
	}
	for i := range r.cursors {
		if p := r.cursors[i].path; p != nil {
			p.inUse = true
		}
	}
	q, free := r.queue, r.paths
	current := q.stamps.upTo(q.playhead.view) - 1
	r.eachCursor(func(_ int, c *cursor[S], k *track[S]) {
		if c.path != nil {
			return
		}
		for len(free) > 0 && free[0].inUse {
			free = free[1:]
		}
		if len(free) > 0 {
			c.path, free = free[0], free[1:]
			c.path.Clear()
		} else {
			c.path = new(path)
			r.paths = append(r.paths, c.path)
		}
		if anchor := q.anchor(k, current); anchor >= 0 && c.owns(k.at(q.stamps[anchor].time)) {
			q.fill(c, k, anchor)
		}
	})
}

// logSamples notes the snapshots that the rings hold.
func (q *Queue[S]) logSamples(current int) {
	if current < 0 {
		return
	}
	first, end := q.window(current)
	for _, s := range q.stamps[first:end] {
		q.picture.log.Add(s.time, q.picture.at)
	}
}

// drawnAt is the tick at which an entity was last drawn.
func (q *Queue[S]) drawnAt(c *cursor[S]) time.Duration {
	if behind := c.motion.lag.behind; behind != 0 {
		return motion.Tick(q.picture.at - behind)
	}
	return q.picture.at
}

// extendPath gives a path the sample of time t. A server can repeat that from
// the log, unless the sample replaces another, or follows a time as a local entity.
func (q *Queue[S]) extendPath(c *cursor[S], k *track[S], t time.Duration, e *entry[S]) {
	p := &q.picture
	sample := motion.Sample{Time: t, Position: q.config.Position.Get(&e.state), Teleports: e.teleports, Model: p.log.Model(t)}
	if replaced := c.path.Add(q.drawnAt(c), sample); replaced || e.born < k.control.drawnFrom && !c.path.HasHistory() {
		p.log.Doubt(max(p.at, t))
	}
}

// trimPath empties a path that reaches back before an entity's life, or before it turned remote.
func (q *Queue[S]) trimPath(c *cursor[S], born, drawnFrom time.Duration) {
	if c.path.Empty() || c.path.Oldest() >= max(born, drawnFrom) {
		return
	}
	if c.path.Oldest() < born {
		q.picture.log.Doubt(q.picture.at)
	}
	c.path.Clear()
}
