package attach

import (
	"errors"

	"github.com/netlerp/netlerp/internal/scene"
)

// MaxDepth is the most carriers that a rider can have beneath it. The limit is
// also how a cycle is found, by the client and the rewind alike.
const MaxDepth = 16

var (
	errMissing = errors.New("the entity is not in this frame")
	errTooDeep = errors.New("the carriers form a cycle, or too long a chain")
)

// link ties a stage's riders to one stream of carriers.
type link[S any] struct {
	carrier func(rider S) (scene.ID, bool)
	// onDrawn seats a rider on its carrier as this frame draws that.
	onDrawn func(rider S, carrier scene.ID, depth int) (S, error)
	// onLatest seats a rider on its carrier as the newest snapshot has that.
	onLatest func(rider S, carrier scene.ID) S
}

// seat says what an entity rides.
type seat struct {
	riding  bool
	link    int
	carrier scene.ID
}

// Link lets the entities of one stage ride those of another, or of the same.
func Link[R, C any](riders *Stage[R], carriers *Stage[C], carrier func(R) (scene.ID, bool), place func(R, C) R) {
	riders.links = append(riders.links, link[R]{
		carrier: carrier,
		onDrawn: func(rider R, id scene.ID, depth int) (R, error) {
			drawn, err := carriers.draw(id, depth)
			if err != nil {
				return rider, err
			}
			return place(rider, drawn), nil
		},
		onLatest: func(rider R, id scene.ID) R {
			if latest, ok := carriers.stream.Latest(id); ok {
				return place(rider, latest)
			}
			return rider
		},
	})
}

func (s *Stage[S]) seatOf(state S) seat {
	for i := range s.links {
		if id, riding := s.links[i].carrier(state); riding {
			return seat{true, i, id}
		}
	}
	return seat{}
}

// Seated returns a state with whatever its carrier decides taken from the newest
// snapshot. Two predictions that agree after that are drawn alike.
func (s *Stage[S]) Seated(state S) S {
	if at := s.seatOf(state); at.riding {
		return s.links[at.link].onLatest(state, at.carrier)
	}
	return state
}

// draw is Draw for an entity that has depth riders above it.
func (s *Stage[S]) draw(id scene.ID, depth int) (state S, err error) {
	if depth > MaxDepth {
		return state, errTooDeep
	}
	b := s.find(id)
	if b == nil {
		return state, errMissing
	}
	state, at := b.own, s.seatOf(b.own)
	// Between a sample in a seat and one out of it, the entity's own path leads
	// from one to the other. The rewind can redo that, where it cannot redo a fade.
	if b.changingSeats {
		at = seat{}
	}
	if at.riding {
		state, err = s.links[at.link].onDrawn(state, at.carrier, depth+1)
	}
	if errors.Is(err, errTooDeep) && depth > 0 {
		return state, err // only the rider at the top knows whose chain is too long
	}
	if err != nil {
		if at = (seat{}); !b.stranded {
			s.stream.Drop()
		}
	}
	b.stranded = err != nil
	return b.ease(s.stream, state, at), nil
}
