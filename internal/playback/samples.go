package playback

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// ahead is how many of a ring's samples may be later than the time drawn. The
// rest of the ring is the recent past, and still later samples wait in the queue.
const ahead = components.Capacity / 2

// readSamples lists the samples that the rings lack.
func (r *Reader[S]) readSamples() {
	q, changes := r.queue, &r.changes
	current := q.stamps.upTo(q.playhead.view) - 1
	if q.config.Position != nil {
		q.logSamples(current)
		r.segments = r.segments[:0]
	}
	r.eachCursor(func(i int, c *cursor[S], k *track[S]) {
		anchor := q.anchor(k, current)
		if anchor < 0 {
			return
		}
		if c.revision >= max(k.revision, q.revision) {
			q.samples(c, k, anchor, func(t time.Duration, e *entry[S]) { changes.add(i, t, e) })
		} else if c.owns(k.at(q.stamps[anchor].time)) {
			changes.Refills = append(changes.Refills, Refill[S]{i, q.fill(c, k, anchor)})
		}
	})
}

// add lists an entry as the sample of time t. Writing it in place is quicker than copying one in.
func (c *Changes[S]) add(index int, t time.Duration, e *entry[S]) {
	c.Appends = append(c.Appends, Append[S]{})
	a := &c.Appends[len(c.Appends)-1]
	a.Index, a.Sample.Time, a.Sample.Teleports, a.Sample.State = index, t, e.teleports, e.state
}

// fill returns a ring with the samples around a stamp at which the cursor's entity exists.
func (q *Queue[S]) fill(c *cursor[S], k *track[S], anchor int) (buffer components.InterpolationBuffer[S]) {
	born := k.at(q.stamps[anchor].time).born
	if c.revision, c.appended = q.version, max(born, k.control.drawnFrom)-1; c.path != nil {
		q.trimPath(c, born, k.control.drawnFrom)
	}
	q.samples(c, k, anchor, func(t time.Duration, e *entry[S]) {
		buffer.Insert(components.Sample[S]{Time: t, Teleports: e.teleports, State: e.state})
	})
	return buffer
}

// samples passes on those that a ring has room for and has not had, up to the end of the life.
func (q *Queue[S]) samples(c *cursor[S], k *track[S], anchor int, add func(time.Duration, *entry[S])) {
	offer := func(t time.Duration, e *entry[S]) bool {
		if !c.owns(e) || e.gone {
			if c.path != nil && !c.path.Empty() && !q.config.Coasting {
				c.path.Add(q.drawnAt(c), motion.End(t))
			}
			return false
		}
		if c.path != nil {
			q.extendPath(c, k, t, e)
		}
		add(t, e)
		c.appended, c.news, q.served = t, true, max(q.served, t)
		return true
	}
	if q.config.Sparse { // an entity has samples only where it was listed
		view, later := max(q.playhead.view-c.motion.lag.behind, k.control.drawnFrom), 0
		for e := k.after(view); e != nil && e.time <= c.appended; e = e.after {
			later++
		}
		for e := k.after(c.appended); e != nil && later < q.ahead() && offer(e.time, e); e = e.after {
			if e.time > view {
				later++
			}
		}
	} else { // an entity that a partial snapshot leaves out is at rest, so it has a sample at each stamp
		first, end := q.window(anchor)
		i := end
		for i > first && q.stamps[i-1].time > c.appended {
			i--
		}
		for i < end && offer(q.stamps[i].time, k.at(q.stamps[i].time)) {
			i++
		}
	}
	if c.path != nil {
		q.picture.grading.note(c.id, c.path.Settle())
	}
}

// window returns the range of the stamps that a ring holds, given that of the time drawn.
func (q *Queue[S]) window(anchor int) (first, end int) {
	end = min(anchor+1+q.ahead(), len(q.stamps))
	return max(0, end-components.Capacity), end
}

// followTurns draws each entity of a sparse stream as far back as its own turns are apart.
func (r *Reader[S]) followTurns() {
	s := &r.sampler
	if s.view == -never || r.queue.config.Blend == nil {
		return
	}
	r.eachCursor(func(_ int, c *cursor[S], k *track[S]) {
		c.motion.lag.follow(s.view, s.now-s.previousNow, k.turns.longest(), never, entityWarp)
	})
}

// Delayed returns a remote entity as its samples have it at the playhead.
func (q *Queue[S]) Delayed(id ID) (state S, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[id]
	if k == nil {
		return state, false
	}
	anchor := q.anchor(k, q.stamps.upTo(q.playhead.view)-1)
	if anchor < 0 || k.at(q.stamps[anchor].time) == nil {
		return state, false
	}
	c := q.cursorAt(k, anchor)
	buffer := q.fill(&c, k, anchor)
	if r := q.picture.reader; r != nil && q.config.Position != nil {
		if drawn := r.find(id); drawn != nil && drawn.path != nil && !drawn.path.Empty() && drawn.life == c.life {
			view := q.playhead.view - drawn.motion.lag.behind
			var segment motion.Segment
			drawn.path.Cut(&segment, view)
			ok = q.config.Position.Draw(&r.sampler.state, &segment, &buffer, view, Blender(q.config.Blend))
			return r.sampler.state, ok
		}
	}
	state, status := Sample(&buffer, q.playhead.view, Blender(q.config.Blend), q.playhead.view > q.stamps.newest())
	return state, status != components.Absent
}
