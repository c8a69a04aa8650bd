package store

import "time"

// Latest returns an entity as the newest snapshot has it, and the time at which that holds.
func (q *Queue[S]) Latest(id ID) (r Record[S], at time.Duration, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if k := q.find(id); k != nil && k.alive() {
		return k.record(k.last), q.knownUntil(k), true
	}
	return r, 0, false
}

// AppendLatest appends every entity as the newest snapshot has it, in order of ID.
func (q *Queue[S]) AppendLatest(dst []Record[S]) []Record[S] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, k := range q.sorted() {
		if k.alive() {
			dst = append(dst, k.record(k.last))
		}
	}
	return dst
}

// Version changes whenever what Latest returns may have.
func (q *Queue[S]) Version() int {
	q.mu.Lock()
	version := q.version + q.epoch
	q.mu.Unlock()
	return version
}

// knownUntil is the latest time at which an entity's state is known.
func (q *Queue[S]) knownUntil(k *track[S]) time.Duration {
	if q.config.Sparse {
		return k.newest()
	}
	return q.stamps.newest()
}

// Newest is the time of the newest snapshot, or before any server time if there is none.
func (q *Queue[S]) Newest() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stamps.newest()
}

// Removed reports whether an entity that the queue still remembers has been removed.
func (q *Queue[S]) Removed(id ID) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[id]
	return k != nil && k.last != nil && !k.alive()
}

// Reading is an entity as the newest snapshot has it.
type Reading[S any] struct {
	Record[S]
	At           time.Duration // when that holds
	Found, Local bool
}

// Read fills in each reading from its ID, as Latest would, and returns what Version would.
func (q *Queue[S]) Read(readings []Reading[S]) (version int) {
	q.mu.Lock()
	for i := range readings {
		r := &readings[i]
		k := q.find(r.ID)
		if r.Found = k != nil && k.alive(); r.Found {
			r.Life, r.Teleports, r.State = k.last.life, k.last.teleports, k.last.state
			r.At, r.Local = q.knownUntil(k), k.control.local()
		}
	}
	version = q.version + q.epoch
	q.mu.Unlock()
	return version
}

// AppendRemoved appends each removed entity that the queue still has a state of,
// with its last one, and that state's time as At.
func (q *Queue[S]) AppendRemoved(dst []Reading[S]) []Reading[S] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, k := range q.tracks {
		e := k.last
		for e != nil && e.gone {
			e = e.before
		}
		if e != nil && !k.alive() {
			dst = append(dst, Reading[S]{Record: k.record(e), At: e.time})
		}
	}
	return dst
}
