package netclient

import (
	"errors"

	"github.com/netlerp/netlerp/internal/prediction"
)

// EffectsConfig sets up [Effects]. The zero value suits a sound that is left to play out.
type EffectsConfig[E any] struct {
	// OnUndo is told of an effect that was played, and that a correction has taken
	// back. It waits until 300 ms after the effect's tick, in case that is only late.
	OnUndo func(E)
	// Match reports whether two announcements are of the same effect; the default
	// is ==. Leave out whatever a correction can change, such as a position.
	Match func(a, b E) bool
}

// Effects are the sounds and flashes of one type that a predictor's step
// announces. Each is played once, however often its tick is replayed, and also
// if it first happens in a replay.
//
// Announcements that match are one effect if a correction has moved it by up to
// 300 ms. One that repeats sooner, such as a footstep, may move half way to the
// next. Put a count in an effect that must never be taken for another.
type Effects[E any] struct{ effects *prediction.Effects[E] }

// NewEffects adds a type of effect to a predictor. play and OnUndo run after the
// step, inside [Predictor.Step] or whichever call finds a new snapshot, such as
// the render system. They may call the predictor.
func NewEffects[E comparable](p AnyPredictor, play func(E), config EffectsConfig[E]) (*Effects[E], error) {
	sim, _ := simulationOf(p)
	if sim == nil || play == nil {
		return nil, errors.New("netclient: NewEffects needs a predictor and a play function")
	}
	if config.Match == nil {
		config.Match = func(a, b E) bool { return a == b }
	}
	return &Effects[E]{prediction.NewEffects(sim, config.Match, play, config.OnUndo)}, nil
}

// Emit announces an effect. Call it in the step, or in the function given to
// [Predictor.Watch]; anywhere else it plays the effect at once. A tick may announce
// 64, and more are dropped and counted. On a nil *Effects it does nothing, so that
// the server can run the same step.
func (e *Effects[E]) Emit(effect E) {
	if e != nil {
		e.effects.Emit(effect)
	}
}

// Watch finds effects in changes of the controlled entity's state:
//
//	player.Watch(func(before, after Ship) {
//		if after.Checkpoint > before.Checkpoint {
//			chimes.Emit(after.Checkpoint)
//		}
//	})
//
// changed runs after each step, replays too, and may only call [Effects.Emit].
// It also runs both ways between each state from the server and the one predicted
// for that tick. So it finds what no step on this client can: an effect that only
// the server had, which is played, and one that the server refused, which is undone.
func (p *Predictor[S, I]) Watch(changed func(before, after S)) { p.player.Watch = changed }
