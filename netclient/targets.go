package netclient

import (
	"errors"
	"iter"

	"github.com/netlerp/netlerp/internal/prediction"
)

// Targets lets a predictor's step test its projectiles on delayed entities, where
// the player saw them. The server gets the same picture by rewinding to the
// input's [View], so both ends find the same hit in the same tick.
type Targets[T any] struct{ targets *prediction.Targets[T] }

// NewTargets has a predictor copy what drawn yields, in each new tick, and keep
// it for replays. Pass a store's All(), or range over a bound world's components.
func NewTargets[T any](p AnyPredictor, drawn iter.Seq2[ID, T]) (*Targets[T], error) {
	sim, _ := simulationOf(p)
	if sim == nil || drawn == nil {
		return nil, errors.New("netclient: NewTargets needs a predictor and the entities that are drawn")
	}
	return &Targets[T]{prediction.NewTargets(sim, drawn)}, nil
}

// All yields the entities as they were on screen when the input of the running
// step was given. Outside the step, that is the newest input.
func (t *Targets[T]) All() iter.Seq2[ID, T] { return t.targets.All() }
