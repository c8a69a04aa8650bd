package store

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// readSamples lists the samples that the rings lack.
func (r *Reader[S]) readSamples() {
	q, changes := r.queue, &r.changes
	current := q.stamps.upTo(q.view) - 1
	r.eachCursor(func(i int, c *Cursor, k *track[S]) {
		switch anchor := q.anchor(k, current); {
		case anchor < 0:
		case c.revision >= max(k.revision, q.revision):
			changes.Appends = q.appendSamples(changes.Appends, i, c, k, anchor)
		case k.at(q.stamps[anchor].time).in(c):
			changes.Refills = append(changes.Refills, Refill[S]{i, q.fill(c, k, anchor)})
		}
	})
}

// fill returns a ring with the samples around a stamp at which the cursor's entity exists.
func (q *Queue[S]) fill(c *Cursor, k *track[S], anchor int) (buffer components.InterpolationBuffer[S]) {
	born := k.at(q.stamps[anchor].time).born
	c.revision, c.News = q.version, max(c.News, Refilled)
	c.Newest = max(born, k.control.drawnFrom) - 1
	q.filling = q.appendSamples(q.filling[:0], 0, c, k, anchor)
	for i := range q.filling {
		buffer.Insert(q.filling[i].Sample)
	}
	return buffer
}

// appendSamples appends those that a ring has room for and has not had, up to the end of the life.
func (q *Queue[S]) appendSamples(dst []Append[S], index int, c *Cursor, k *track[S], anchor int) []Append[S] {
	offer := func(t time.Duration, e *entry[S]) bool {
		if !e.in(c) || e.gone {
			return false
		}
		dst = append(dst, Append[S]{})
		a := &dst[len(dst)-1] // writing it in place is quicker than copying one in
		a.Index, a.Sample.Time = index, t
		a.Sample.Teleports, a.Sample.State = e.teleports, e.state
		c.Newest, c.News = t, max(c.News, Appended)
		q.served = max(q.served, t)
		return true
	}
	if q.config.Sparse { // an entity has samples only where it was listed
		view, later := max(q.view-c.lag.behind, k.control.drawnFrom), 0
		for e := k.after(view); e != nil && e.time <= c.Newest; e = e.after {
			later++
		}
		for e := k.after(c.Newest); e != nil && later < q.config.Ahead && offer(e.time, e); e = e.after {
			if e.time > view {
				later++
			}
		}
		return dst
	}
	// An entity that a partial snapshot leaves out is at rest, so it has a sample at each stamp.
	first, end := q.window(anchor)
	i := end
	for i > first && q.stamps[i-1].time > c.Newest {
		i--
	}
	for i < end && offer(q.stamps[i].time, k.at(q.stamps[i].time)) {
		i++
	}
	return dst
}

// window returns the range of the stamps that a ring holds, given that of the time drawn.
func (q *Queue[S]) window(anchor int) (first, end int) {
	end = min(anchor+1+q.config.Ahead, len(q.stamps))
	return max(0, end-components.Capacity), end
}

// followTurns draws each entity of a sparse stream as far back as its own turns are apart.
func (r *Reader[S]) followTurns(elapsed time.Duration) {
	q := r.queue
	if q.view == -never || !q.config.Blends {
		return
	}
	r.eachCursor(func(_ int, c *Cursor, k *track[S]) {
		c.lag.Follow(q.view, elapsed, k.gaps.longest(), never, entityWarp)
	})
}

// Ring returns a ring for a remote entity at the playhead, or false if it is not there.
func (q *Queue[S]) Ring(id ID) (ring components.InterpolationBuffer[S], ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[id]
	if k == nil {
		return ring, false
	}
	anchor := q.anchor(k, q.stamps.upTo(q.view)-1)
	if anchor < 0 || k.at(q.stamps[anchor].time) == nil {
		return ring, false
	}
	var c Cursor
	q.start(&c, k, anchor)
	return q.fill(&c, k, anchor), true
}
