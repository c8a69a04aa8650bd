package netclient

import (
	"slices"

	"github.com/netlerp/netlerp/internal/prediction"
)

// Input is one tick of a player's input.
type Input[I any] struct {
	// Seq numbers the inputs, from 1. It is 0 in a server's stand-in for a missing one.
	Seq uint32
	// Resync says that no earlier input is coming, so the server must not wait for one.
	Resync bool
	// View is what the player saw when giving the input.
	View  View
	Value I
}

// Pending returns a copy of the inputs that the server has not acknowledged,
// oldest first. Send them all after each Step, so that a lost packet costs nothing.
// With [SetPresses], it also has those that the server stood in for and has yet to receive.
func (p *Predictor[S, I]) Pending() []Input[I] { return p.AppendPending(nil) }

// AppendPending appends what [Predictor.Pending] returns to dst, so that a game need allocate nothing.
func (p *Predictor[S, I]) AppendPending(dst []Input[I]) []Input[I] { return p.appendInputs(dst, false) }

// AppendNew appends the pending inputs that it has not returned before. Send
// these instead over a transport that loses nothing, such as TCP.
func (p *Predictor[S, I]) AppendNew(dst []Input[I]) []Input[I] { return p.appendInputs(dst, true) }

func (p *Predictor[S, I]) appendInputs(dst []Input[I], once bool) []Input[I] {
	first, last := p.player.Unsent(once)
	dst = slices.Grow(dst, last-first+1)
	for tick := first; tick <= last; tick++ {
		seq, resync, view, value := p.player.Input(tick, tick == first)
		dst = append(dst, Input[I]{seq, resync, View(*view), value})
	}
	return dst
}

// SetPresses tells the predictors of a stream which fields of their input are
// presses, such as a jump or "get in the car":
//
//	netclient.SetPresses(ships, func(c *Controls) *bool { return &c.Jump })
//
// Give Step either whether the key is down, or whether it has just gone down. The
// step sees the field true for one tick of each press, and false in the next. A
// press that falls between ticks, or reaches the server late, is applied in the
// next tick that can take it. Up to 16 of each button may wait; more are dropped
// and counted. If the step must also know that the key is held, add a second field.
//
// Give the same functions to the server's InputQueue.SetPresses. Package online
// does both, by Input.WithPresses. A server with no queue, as for
// [PredictorConfig.NewestInput], skips inputs and so cannot take presses.
func SetPresses[S, I any](s *Stream[S], buttons ...func(*I) *bool) {
	if slices.ContainsFunc(buttons, func(b func(*I) *bool) bool { return b == nil }) {
		panic("netclient.SetPresses: a button is nil")
	}
	prediction.RulesFor[I](s.shared).Buttons = slices.Clone(buttons)
}

// RoundInputs tells the predictors of a stream that inputs of type I are
// rounded on their way to the server. They then step with round(input), as the
// server will. Rounding twice must be the same as rounding once. Package online
// calls it by itself, for an input with a round tag.
func RoundInputs[S, I any](s *Stream[S], round func(I) I) {
	prediction.RulesFor[I](s.shared).Round = round
}
