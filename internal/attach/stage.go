// Package attach draws entities in their seats on other entities. It is the
// last stage of a frame: it takes states as they are already drawn, whether
// delayed, guessed or predicted, and so needs to know none of those timelines.
package attach

import (
	"maps"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/scene"
)

// Stream is what a stage needs of the stream whose entities it draws.
type Stream[S any] interface {
	// Now is the local time of the frame.
	Now() time.Duration
	// Controlled returns an entity as its predictor draws it, and its count of teleports.
	Controlled(id scene.ID) (state S, teleports uint8, ok bool)
	// Latest returns an entity as the newest snapshot has it.
	Latest(id scene.ID) (S, bool)
	// Shift returns state + (to − from) × weight.
	Shift(state, from, to S, weight float64) S
	// Reach returns as much of the way from one state to another as may be drawn:
	// none of a teleport, and nothing inside a solid.
	Reach(from, to S) S
	// Drop counts a rider that could not be seated.
	Drop()
}

// Stage holds one frame of a stream that has riders or carriers. Every stage is
// given its entities with Put before any is asked to Draw, for a carrier may be
// of another stream. It belongs to the game's goroutine.
type Stage[S any] struct {
	stream Stream[S]
	links  []link[S]
	bodies map[scene.ID]*body[S]
	began  time.Duration // the local time of the frame
}

// NewStage returns a stage on which nothing rides yet.
func NewStage[S any](stream Stream[S]) *Stage[S] {
	return &Stage[S]{stream: stream, bodies: map[scene.ID]*body[S]{}}
}

// Begin empties the stage for a new frame, and forgets the entities that the last
// one lacked. Until then, as in an event's callback, riders sit on the last frame's carriers.
func (s *Stage[S]) Begin() {
	now := s.stream.Now()
	if now == s.began { // by another store or world of the stream
		return
	}
	maps.DeleteFunc(s.bodies, func(_ scene.ID, b *body[S]) bool { return b.frame != s.began })
	s.began = now
}

// Put gives the state that an entity has on its own timeline. If that comes
// from a ring, at a view time, it gives those too; otherwise ring is nil.
func (s *Stage[S]) Put(id scene.ID, state S, ring *components.InterpolationBuffer[S], view time.Duration) {
	b := s.enter(id, state)
	if ring == nil {
		return
	}
	before, after := around(ring, view)
	b.noteTeleports(before.Teleports)
	b.changingSeats = before.Teleports == after.Teleports && s.seatOf(before.State) != s.seatOf(after.State)
}

// Forget ends an entity's life, so that the next with its ID does not fade from it.
func (s *Stage[S]) Forget(id scene.ID) { delete(s.bodies, id) }

// Draw returns an entity as it is to be shown, or false if this frame does not
// have it. Asking twice gives the same.
func (s *Stage[S]) Draw(id scene.ID) (S, bool) {
	state, err := s.draw(id, 0)
	return state, err == nil
}

// find returns an entity of this frame, or nil.
func (s *Stage[S]) find(id scene.ID) *body[S] {
	if state, teleports, ok := s.stream.Controlled(id); ok {
		b := s.enter(id, state)
		b.noteTeleports(teleports)
		return b
	}
	if b := s.bodies[id]; b != nil && b.frame == s.began {
		return b
	}
	return nil
}

// enter adds an entity to this frame.
func (s *Stage[S]) enter(id scene.ID, state S) *body[S] {
	b := s.bodies[id]
	if b == nil {
		b = new(body[S])
		s.bodies[id] = b
	}
	b.frame = s.began
	b.own = state
	b.changingSeats = false
	return b
}

// around returns the samples on either side of t. Beyond an end of the ring, both are that end.
func around[S any](ring *components.InterpolationBuffer[S], t time.Duration) (before, after components.Sample[S]) {
	first := true
	for after = range ring.All() {
		if first || after.Time <= t {
			before, first = after, false
		}
		if after.Time >= t {
			break
		}
	}
	return before, after
}
