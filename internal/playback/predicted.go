package playback

import "time"

// Predicted is an entity that is drawn from a prediction, wholly or in part.
type Predicted[S any] struct {
	ID ID
	// Provisional is the ID under which a predictor spawned the entity, or 0.
	// It equals ID until the server's entity is known.
	Provisional ID
	State       S
	Weight      float64 // of State, against the delayed picture
}

// Unconfirmed reports whether the entity exists only in the prediction.
func (p *Predicted[S]) Unconfirmed() bool { return p.Provisional != 0 && p.ID == p.Provisional }

// Over returns what to draw in place of the delayed state.
func (p *Predicted[S]) Over(delayed S, blend func(a, b S, t float64) S) S {
	switch p.Weight {
	case 0:
		return delayed
	case 1:
		return p.State
	}
	return blend(p.State, delayed, 1-p.Weight)
}

// SetPredictions names the function that lists the predicted entities of a frame.
func (q *Queue[S]) SetPredictions(list func(dst []Predicted[S]) []Predicted[S]) { q.predictions = list }

// AppendPredicted appends the predicted entities of the frame. It runs the
// game's functions, so it belongs to the game's goroutine.
func (q *Queue[S]) AppendPredicted(dst []Predicted[S]) []Predicted[S] {
	if q.predictions == nil {
		return dst
	}
	return q.predictions(dst)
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
