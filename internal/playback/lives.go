package playback

import (
	"cmp"
	"slices"
)

// readLives lists the lives that have begun or ended since the last frame.
func (r *Reader[S]) readLives() {
	q := r.queue
	current := q.stamps.upTo(q.playhead.view) - 1
	firstUnplayed := current
	if current >= 0 {
		firstUnplayed = min(q.stamps.upTo(max(r.played.current, q.playhead.view-replayLimit)), current)
	}
	r.sampler.coasting = false

	cursors := r.cursors
	for _, k := range q.sorted() {
		for ; len(cursors) > 0 && cursors[0].id < k.id; cursors = cursors[1:] {
			r.end(&cursors[0])
		}
		anchor := q.anchor(k, current)
		if k.control.hidden {
			continue // and so its cursor ends
		}
		if len(cursors) > 0 && cursors[0].id == k.id {
			cursors[0].seen = max(cursors[0].seen, r.played.current)
			r.settle(&cursors[0], k, anchor)
			cursors = cursors[1:]
		} else if first, found := q.firstShown(k, firstUnplayed, current, anchor); found {
			r.arrivals = append(r.arrivals, cursor[S]{})
			c := &r.arrivals[len(r.arrivals)-1]
			r.changes.Spawns = append(r.changes.Spawns, q.spawn(c, k, first, anchor))
			r.settle(c, k, anchor)
		}
	}
	for i := range cursors {
		r.end(&cursors[i])
	}

	r.cursors = Merge(r.cursors, r.arrivals, func(c *cursor[S]) ID { return c.id })
	r.arrivals = r.arrivals[:0]
	if len(r.changes.Despawns) > 0 {
		r.cursors = slices.DeleteFunc(r.cursors, func(c cursor[S]) bool { return c.ended })
	}
	slices.SortStableFunc(r.changes.Spawns, func(a, b Spawn[S]) int { return cmp.Compare(a.Time, b.Time) })
}

// firstShown returns the stamp at which an entity is to be spawned: the first
// that shows it of those just played, or its anchor if it is or was local.
func (q *Queue[S]) firstShown(k *track[S], from, current, anchor int) (int, bool) {
	for i := max(from, 0); i <= current; i++ {
		if t := q.stamps[i].time; t >= k.control.drawnFrom && k.at(t) != nil {
			return i, true
		}
	}
	return anchor, anchor >= 0 && k.at(q.stamps[anchor].time) != nil
}

func (q *Queue[S]) cursorAt(k *track[S], stamp int) cursor[S] {
	t := q.stamps[stamp].time
	return cursor[S]{id: k.id, life: k.at(t).life, seen: t}
}

// spawn starts a cursor on the life that an entity has at the stamp first.
func (q *Queue[S]) spawn(c *cursor[S], k *track[S], first, anchor int) Spawn[S] {
	if *c = q.cursorAt(k, first); !c.owns(k.at(q.stamps[anchor].time)) {
		anchor = first // it has come and gone between two frames
	}
	return Spawn[S]{k.record(k.at(c.seen)), c.seen, q.fill(c, k, anchor)}
}

// settle ends a cursor's life if it does not reach the anchor.
func (r *Reader[S]) settle(c *cursor[S], k *track[S], anchor int) {
	if anchor < 0 {
		return
	}
	q := r.queue
	t := q.stamps[anchor].time
	switch e := k.at(t); {
	case c.owns(e):
		c.seen = t
	case e == nil:
		r.end(c)
		return
	default:
		r.changes.Despawns = append(r.changes.Despawns, Despawn[S]{c.id, true, q.spawn(c, k, anchor, anchor)})
	}
	c.motion.coasting = q.config.Coasting && anchor+1 < len(q.stamps) && !c.owns(k.at(q.stamps[anchor+1].time))
	r.sampler.coasting = r.sampler.coasting || c.motion.coasting
}

func (r *Reader[S]) end(c *cursor[S]) {
	c.ended = true
	r.changes.Despawns = append(r.changes.Despawns, Despawn[S]{ID: c.id})
}

// Merge adds fresh to list. Both are in order of ID, and so is the result.
func Merge[T any](list, fresh []T, id func(*T) ID) []T {
	old := len(list) - 1
	list = append(list, fresh...)
	for to, next := len(list)-1, len(fresh)-1; next >= 0; to-- {
		if old >= 0 && id(&list[old]) > id(&fresh[next]) {
			list[to], old = list[old], old-1
		} else {
			list[to], next = fresh[next], next-1
		}
	}
	return list
}
