package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/attach"
)

// Seat says how an entity of state R rides one of state C: a passenger in a car,
// or a flag in a player's hand. Give the same Seat to [Attach] and to netserver.Attach.
// Both functions must depend only on their arguments.
type Seat[R, C any] struct {
	// Carrier returns the ID of what an entity rides, if anything. The blend
	// function must step the fields that it reads.
	Carrier func(rider R) (id ID, riding bool)
	// Place returns the rider as it sits on the carrier: with its position, and
	// whatever else the carrier decides, set afresh. The server's game does the
	// same to each rider in every tick.
	Place func(rider R, carrier C) R
}

// Attach draws each rider in its seat, on whichever timeline its carrier is drawn:
// delayed, guessed or predicted. Stores, bound worlds and [Predictor.Drawn] all
// show it so, and getting on or off is faded over 250 ms. A predicted rider is
// not corrected for what Place sets.
//
// riders and carriers may be one stream, and a carrier may itself ride, up to 16
// deep. Call Attach again for another stream of carriers; an entity rides one at a time.
//
// A carrier must be in a store or a bound world, or controlled by a predictor.
// A rider whose carrier is not, or whose carriers form a cycle, is drawn on its
// own timeline until that ends, and counted once in [Stats.Dropped].
//
// Call Attach on the game's goroutine, outside the systems. It panics if an argument is nil.
func Attach[R, C any](riders *Stream[R], carriers *Stream[C], seat Seat[R, C]) {
	if riders == nil || carriers == nil || seat.Carrier == nil || seat.Place == nil {
		panic("netclient.Attach: a stream, Seat.Carrier or Seat.Place is nil")
	}
	attach.Link(riders.stage(), carriers.stage(), seat.Carrier, seat.Place)
}

func (s *Stream[S]) stage() *attach.Stage[S] {
	if s.shared.Riders == nil {
		s.shared.Riders = attach.NewStage(staged[S]{s})
	}
	return s.shared.Riders
}

// staged keeps the methods of [attach.Stream] out of the stream's API.
type staged[S any] struct{ stream *Stream[S] }

func (s staged[S]) Now() time.Duration { return s.stream.client.frame.now }

func (s staged[S]) Drop() { s.stream.client.count(func(stats *Stats) { stats.Dropped++ }) }

func (s staged[S]) Shift(state, from, to S, weight float64) S {
	return s.stream.shared.Shift(state, from, to, weight)
}

func (s staged[S]) Reach(from, to S) S {
	if s.stream.shared.Teleported(from, to) {
		return from
	}
	if slide := s.stream.shared.Slide; slide != nil {
		return slide(from, to)
	}
	return to
}

func (s staged[S]) Latest(id ID) (S, bool) {
	e, _, ok := s.stream.Latest(id)
	return e.State, ok
}

func (s staged[S]) Controlled(id ID) (state S, teleports uint8, ok bool) {
	if state, ok = s.stream.shared.Controlled(id); !ok {
		return state, 0, false
	}
	e, _, _ := s.stream.Latest(id)
	return state, e.Teleports, true
}
