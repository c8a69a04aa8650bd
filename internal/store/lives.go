package store

import (
	"cmp"
	"slices"
)

// readLives lists the lives that have begun or ended since the last frame.
func (r *Reader[S]) readLives() {
	q := r.queue
	current := q.stamps.upTo(q.view) - 1
	firstUnplayed := current
	if current >= 0 {
		firstUnplayed = min(q.stamps.upTo(max(r.played.current, q.view-replayLimit)), current)
	}
	r.window.Coasting = false

	cursors := r.cursors
	for _, k := range q.sorted() {
		for ; len(cursors) > 0 && cursors[0].ID < k.id; cursors = cursors[1:] {
			r.end(&cursors[0])
		}
		anchor := q.anchor(k, current)
		if k.control.hidden {
			continue // and so its cursor ends
		}
		if len(cursors) > 0 && cursors[0].ID == k.id {
			cursors[0].seen = max(cursors[0].seen, r.played.current)
			r.settle(&cursors[0], k, anchor)
			cursors = cursors[1:]
		} else if first, found := q.firstShown(k, firstUnplayed, current, anchor); found {
			r.arrivals = append(r.arrivals, Cursor{Slot: r.takeSlot()})
			c := &r.arrivals[len(r.arrivals)-1]
			r.changes.Spawns = append(r.changes.Spawns, q.spawn(c, k, first, anchor))
			r.settle(c, k, anchor)
		}
	}
	for i := range cursors {
		r.end(&cursors[i])
	}

	r.cursors = Merge(r.cursors, r.arrivals, func(c *Cursor) ID { return c.ID })
	r.arrivals = r.arrivals[:0]
	if len(r.changes.Despawns) > 0 {
		r.cursors = slices.DeleteFunc(r.cursors, func(c Cursor) bool { return c.ended })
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

// start puts a cursor on the life that an entity has at a stamp.
func (q *Queue[S]) start(c *Cursor, k *track[S], stamp int) {
	t := q.stamps[stamp].time
	*c = Cursor{ID: k.id, Slot: c.Slot, News: Spawned, life: k.at(t).life, seen: t}
}

// spawn starts a cursor on the life that an entity has at the stamp first.
func (q *Queue[S]) spawn(c *Cursor, k *track[S], first, anchor int) Spawn[S] {
	if q.start(c, k, first); !k.at(q.stamps[anchor].time).in(c) {
		anchor = first // it has come and gone between two frames
	}
	return Spawn[S]{k.record(k.at(c.seen)), c.seen, q.fill(c, k, anchor)}
}

// settle ends a cursor's life if it does not reach the anchor.
func (r *Reader[S]) settle(c *Cursor, k *track[S], anchor int) {
	if anchor < 0 {
		return
	}
	q := r.queue
	t := q.stamps[anchor].time
	switch e := k.at(t); {
	case e.in(c):
		c.seen = t
	case e == nil:
		r.end(c)
		return
	default:
		r.changes.Despawns = append(r.changes.Despawns, Despawn[S]{c.ID, true, q.spawn(c, k, anchor, anchor)})
	}
	c.Coasting = q.config.Coasting && anchor+1 < len(q.stamps) && !k.at(q.stamps[anchor+1].time).in(c)
	r.window.Coasting = r.window.Coasting || c.Coasting
}

func (r *Reader[S]) end(c *Cursor) {
	c.ended = true
	r.freeSlots = append(r.freeSlots, c.Slot)
	r.changes.Despawns = append(r.changes.Despawns, Despawn[S]{ID: c.ID})
}

func (r *Reader[S]) takeSlot() int {
	if n := len(r.freeSlots); n > 0 {
		slot := r.freeSlots[n-1]
		r.freeSlots = r.freeSlots[:n-1]
		return slot
	}
	r.slots++
	return r.slots - 1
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
