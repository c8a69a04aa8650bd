package playback

import (
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// predictions is what a queue holds for its stream's predictors.
type predictions[S any] struct {
	list      func(dst []Predicted[S]) []Predicted[S] // belongs to the game's goroutine
	lastInput uint32
	epoch     int // of lastInput
}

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
func (q *Queue[S]) SetPredictions(list func(dst []Predicted[S]) []Predicted[S]) {
	q.predictions.list = list
}

// AppendPredicted appends the predicted entities of the frame. It runs the
// game's functions, so it belongs to the game's goroutine.
func (q *Queue[S]) AppendPredicted(dst []Predicted[S]) []Predicted[S] {
	if q.predictions.list == nil {
		return dst
	}
	return q.predictions.list(dst)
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

// NoteInput records that an input has been given a number, on this connection.
func (q *Queue[S]) NoteInput(seq uint32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := &q.predictions; p.epoch != q.epoch || serial.After(seq, p.lastInput) {
		p.lastInput, p.epoch = seq, q.epoch
	}
}

// LastInput is the highest number that NoteInput has had on this connection, or 0.
func (q *Queue[S]) LastInput() uint32 {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.predictions.epoch != q.epoch {
		return 0
	}
	return q.predictions.lastInput
}
