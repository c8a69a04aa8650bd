package components

import (
	"fmt"
	"time"
)

// Status says how a sampled state came about.
type Status uint8

// The ways in which a buffer answers.
const (
	Absent       Status = iota // the buffer is empty, and the state is the zero value
	Held                       // one sample as it is: at either end, or before a teleport
	Blended                    // on the path between two samples
	Extrapolated               // a guess beyond the newest sample
)

func (s Status) String() string {
	if names := [...]string{"absent", "held", "blended", "extrapolated"}; int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("Status(%d)", s)
}

// At returns the state at server time t. Before the oldest sample and from
// the newest on, it holds. It changes nothing, so asking twice gives the same.
func (b *InterpolationBuffer[S]) At(t time.Duration, blend func(a, b S, t float64) S) (S, Status) {
	// Walk back from the newest sample, which the playhead is seldom far from.
	oldest := uint(b.oldest)
	end := oldest + uint(b.count)
	next := end
	for next > oldest && b.times[(next-1)%Capacity] > t {
		next--
	}
	from, to := (next-1)%Capacity, next%Capacity
	switch {
	case next == oldest && b.count == 0:
		var none S
		return none, Absent
	case next == oldest:
		return b.states[to], Held
	case next == end || b.teleports[from] != b.teleports[to]:
		return b.states[from], Held
	case t == b.times[from]:
		return b.states[from], Blended
	}
	return blend(b.states[from], b.states[to], fraction(t, b.times[from], b.times[to])), Blended
}

// Extrapolate is like [InterpolationBuffer.At], except that past the newest
// sample it continues the motion of the last two. The caller caps t.
func (b *InterpolationBuffer[S]) Extrapolate(t time.Duration, blend func(a, b S, t float64) S) (S, Status) {
	newest, previous := b.slot(b.Len()-1), b.slot(b.Len()-2)
	if b.count < 2 || t <= b.times[newest] || b.teleports[newest] != b.teleports[previous] {
		return b.At(t, blend)
	}
	// Blending backwards from the newest sample keeps its stepped fields.
	k := fraction(t, b.times[newest], b.times[previous])
	return blend(b.states[newest], b.states[previous], k), Extrapolated
}

func fraction(t, from, to time.Duration) float64 {
	return float64(t-from) / float64(to-from)
}
