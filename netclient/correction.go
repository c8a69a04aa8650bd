package netclient

import (
	"math"

	"github.com/netlerp/netlerp/internal/ease"
	"github.com/netlerp/netlerp/internal/motion"
)

// correction is what a replay did to the newest states.
type correction struct {
	made bool
	size float64 // the furthest that an entity with a position moved
}

func (c correction) with(other correction) correction {
	return correction{c.made || other.made, max(c.size, other.size)}
}

// settle ends an entity's replay.
func (e *predicted[S]) settle(sim *simulation, stream *Stream[S], same func(a, b S) bool) correction {
	was, position := e.Settle(sim.newest), stream.picture.position
	if was == nil || stream.sameSeated(same, *was, e.State) {
		return correction{}
	}
	if position == nil {
		return correction{made: true}
	}
	size := distance(position.Get(was), position.Get(&e.State))
	if math.IsNaN(size) || math.IsInf(size, 0) {
		size = 0
	}
	return correction{true, size}
}

// shift returns state + (to − from) × weight. It does that by the blend function,
// which must be linear for it. Where a position shows that it is not, only the position is shifted.
func (s *Stream[S]) shift(state, from, to S, weight float64) S {
	shifted, position := ease.Shift(s.blend, state, from, to, weight), s.picture.position
	if position == nil {
		return shifted
	}
	scratch := &s.predictions.scratch
	of := func(state S) motion.Vec { *scratch = state; return position.Get(scratch) }
	at, a, b := of(state), of(from), of(to)
	want := motion.Vec{X: at.X + (b.X-a.X)*weight, Y: at.Y + (b.Y-a.Y)*weight}
	const rounding = 1e-5 // of a float32, with room to spare
	if distance(of(shifted), want) <= rounding*(1+math.Abs(want.X)+math.Abs(want.Y)) {
		return shifted
	}
	*scratch = state
	position.Set(scratch, want)
	return *scratch
}

func distance(a, b motion.Vec) float64 { return math.Hypot(b.X-a.X, b.Y-a.Y) }
