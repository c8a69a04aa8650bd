package store

import "time"

// control says whether the game itself moves an entity, or did until lately.
type control struct {
	// drawnFrom is the first server time that may be drawn of the entity.
	// It is never while the entity is local.
	drawnFrom time.Duration
	hidden    bool // a predictor has despawned it
}

func remote() control { return control{drawnFrom: -never} }

func (c *control) local() bool { return c.drawnFrom == never }

// SetLocal says whether the game itself moves an entity. A local entity gets
// no samples, and comes and goes with no delay. One that turns remote again
// waits at its newest state until the playhead gets there.
func (q *Queue[S]) SetLocal(id ID, local bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if k := q.byID[id]; local == (k != nil && k.control.local()) {
		return
	}
	q.version++
	k := q.track(id)
	k.revision, k.control = q.version, control{drawnFrom: never}
	if !local {
		k.control.drawnFrom = q.knownUntil(k)
		q.altered = max(q.altered, k.control.drawnFrom)
	}
}

// anchor returns the index of the stamp that says whether an entity exists,
// given that of the playhead. It is -1 if none does yet.
func (q *Queue[S]) anchor(k *track[S], current int) int {
	if k.control.drawnFrom == -never {
		return current
	}
	return max(current, min(q.stamps.upTo(k.control.drawnFrom-1), len(q.stamps)-1))
}

// SkipLives takes a remote entity on to the life that the newest snapshot gives
// it, or to its end, ahead of the playhead.
func (q *Queue[S]) SkipLives(id ID) {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[id]
	if k == nil || k.last == nil {
		return
	}
	if from := k.last.born; from > max(k.control.drawnFrom, q.view) {
		q.version++
		k.revision, k.control.drawnFrom = q.version, from
		q.altered = max(q.altered, from)
	}
}

// SetHidden despawns an entity that a predictor expects to go, or brings it back.
func (q *Queue[S]) SetHidden(id ID, hidden bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if k := q.byID[id]; k != nil && k.control.hidden != hidden {
		q.version++
		k.control.hidden = hidden
	}
}
