package attach

import "time"

// fadeTime is how long a rider takes to cross between its own timeline and its
// carrier's. They are seldom further apart than this, so it seldom doubles its speed.
const fadeTime = 250 * time.Millisecond

// body is one entity on a stage.
type body[S any] struct {
	frame         time.Duration // the last that had it
	own           S             // on its own timeline
	teleports     uint8
	changingSeats bool // the samples on either side of it have different carriers
	stranded      bool // it rides, but could not be seated

	// As it was last drawn, if it has been since its last teleport:
	shown          bool
	seat           seat
	lastOwn, drawn S

	// The jump that its last change of seat would have made:
	fadeEnd          time.Duration
	fadeFrom, fadeTo S
}

func (b *body[S]) noteTeleports(teleports uint8) {
	if teleports != b.teleports {
		b.teleports = teleports
		b.shown = false
	}
}

// ease returns what to show of a body that belongs at state. A change of seat
// starts from where the body would have been without it, and fades from there.
func (b *body[S]) ease(stream Stream[S], state S, at seat) S {
	now := stream.Now()
	switch {
	case !b.shown:
		b.fadeEnd = now
	case at != b.seat:
		b.fadeFrom = stream.Shift(b.own, b.lastOwn, b.drawn, 1)
		b.fadeTo = state
		b.fadeEnd = now + fadeTime
	}
	if left := float64(b.fadeEnd-now) / float64(fadeTime); left > 0 {
		state = stream.Reach(state, stream.Shift(state, b.fadeTo, b.fadeFrom, left*left*(3-2*left)))
	}
	b.shown = true
	b.seat = at
	b.lastOwn, b.drawn = b.own, state
	return state
}
