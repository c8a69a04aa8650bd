package prediction

import "iter"

// Targets keeps what was on screen when each recent input was given.
type Targets[T any] struct {
	sim      *Simulation
	pictures [][]target[T] // by tick, in a ring
}

type target[T any] struct {
	id    ID
	state T
}

// NewTargets has a simulation copy what drawn yields before each new tick.
func NewTargets[T any](sim *Simulation, drawn iter.Seq2[ID, T]) *Targets[T] {
	t := &Targets[T]{sim, make([][]target[T], sim.history)}
	var picture *[]target[T]
	add := func(id ID, state T) bool { // made once, so that a tick allocates nothing
		*picture = append(*picture, target[T]{id, state})
		return true
	}
	sim.recorders = append(sim.recorders, func(tick int) {
		picture = t.at(tick)
		*picture = (*picture)[:0]
		drawn(add)
	})
	return t
}

func (t *Targets[T]) at(tick int) *[]target[T] { return &t.pictures[tick&(len(t.pictures)-1)] }

// All yields the picture of the tick that is being simulated, or else of the newest.
func (t *Targets[T]) All() iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		for _, target := range *t.at(t.sim.at) {
			if !yield(target.id, target.state) {
				return
			}
		}
	}
}
