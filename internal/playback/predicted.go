package playback

import "time"

// SkipLives takes a remote entity on to the life that the newest snapshot gives
// it, or to its end, ahead of the playhead.
func (q *Queue[S]) SkipLives(id ID) {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[id]
	if k == nil || k.last == nil {
		return
	}
	if from := k.last.born; from > max(k.control.drawnFrom, q.playhead.view) {
		q.version++
		k.revision, k.control.drawnFrom = q.version, from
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

// Playhead returns the server time at which the stream was last drawn, or false if it has not been.
func (q *Queue[S]) Playhead() (time.Duration, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.playhead.view, q.playhead.view != -never
}

// ID is that of the reader's entity i.
func (r *Reader[S]) ID(i int) ID { return r.cursors[i].id }

// Epoch counts the calls of [Queue.Clear].
func (q *Queue[S]) Epoch() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.epoch
}

// Teleported applies the game's teleport rule, if it has one.
func (q *Queue[S]) Teleported(from, to S) bool {
	q.mu.Lock()
	rule := q.config.Teleported
	q.mu.Unlock()
	return rule != nil && rule(from, to)
}
