package prediction

import (
	"sync"

	"github.com/netlerp/netlerp/internal/attach"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/serial"
)

// Stream is what the predictors of one stream share with packages systems and online.
type Stream[S any] struct {
	// Riders is nil unless the stream has riders or carriers. It belongs to the game's goroutine.
	Riders *attach.Stage[S]

	queue *playback.Queue[S]
	list  func(dst []Predicted[S]) []Predicted[S] // belongs to the game's goroutine

	mu        sync.Mutex
	lastInput uint32
	epoch     int // of lastInput
}

// NewStream returns the predictions of a queue's entities, of which there are none yet.
func NewStream[S any](queue *playback.Queue[S]) *Stream[S] { return &Stream[S]{queue: queue} }

// Predicted is an entity that is drawn from a prediction, wholly or in part.
type Predicted[S any] struct {
	ID playback.ID
	// Provisional is the ID under which a predictor spawned the entity, or 0.
	// It equals ID until the server's entity is known.
	Provisional playback.ID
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
func (s *Stream[S]) SetPredictions(list func(dst []Predicted[S]) []Predicted[S]) { s.list = list }

// AppendPredicted appends the predicted entities of the frame. It runs the
// game's functions, so it belongs to the game's goroutine.
func (s *Stream[S]) AppendPredicted(dst []Predicted[S]) []Predicted[S] {
	if s.list == nil {
		return dst
	}
	return s.list(dst)
}

// NoteInput records that an input has been given a number, on this connection.
func (s *Stream[S]) NoteInput(seq uint32) {
	epoch := s.queue.Epoch()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.epoch != epoch || serial.After(seq, s.lastInput) {
		s.lastInput, s.epoch = seq, epoch
	}
}

// LastInput is the highest number that NoteInput has had on this connection, or 0.
func (s *Stream[S]) LastInput() uint32 {
	epoch := s.queue.Epoch()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.epoch != epoch {
		return 0
	}
	return s.lastInput
}
