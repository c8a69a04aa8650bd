package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

// PredictorConfig sets up a [Predictor]. The zero value suits a game at 60 ticks a second.
type PredictorConfig struct {
	// Tick is the time that one step covers; the default is a 60th of a second.
	Tick time.Duration
	// HalfLife is how fast a correction is eased out of the picture. The
	// default is 50 ms; a negative value snaps.
	HalfLife time.Duration
	// Backlog is how long an input may go unacknowledged, and so the furthest
	// that the predictor runs ahead. It must exceed the round trip; the default is 1 s.
	Backlog time.Duration
	// NewestInput is for a server with no input queue: in each tick it applies
	// the newest input that it has, and it sends that one's number as [Entity.Ack].
	NewestInput bool
}

func (c PredictorConfig) withDefaults() (PredictorConfig, error) {
	if err := errors.Join(
		checkDuration("PredictorConfig.Tick", c.Tick),
		checkDuration("PredictorConfig.HalfLife", max(c.HalfLife, 0)),
		checkDuration("PredictorConfig.Backlog", c.Backlog),
	); err != nil {
		return c, err
	}
	c.Tick = cmp.Or(c.Tick, time.Second/60)
	c.HalfLife = cmp.Or(c.HalfLife, 50*time.Millisecond)
	c.Backlog = cmp.Or(c.Backlog, time.Second)
	if ticks := c.Backlog / c.Tick; ticks < probes || ticks > 4096 {
		return c, fmt.Errorf("PredictorConfig.Backlog is %d ticks; it must be from %d to 4096", ticks, probes)
	}
	return c, nil
}

// Predictor moves one local entity at once, by the same step as the server,
// and corrects it when the server disagrees. It reads the server's state from
// its stream, where [Entity.Ack] must be set. Give each local player its own.
// A [Group] adds other entities to the step.
//
// It runs on the server's clock: it follows drift, slow motion and pauses, and
// keeps just far enough ahead of a server that stands in for missing inputs.
//
// A predictor and its groups belong to the game's goroutine.
type Predictor[S, I any] struct {
	sim    simulation
	stream *Stream[S]
	step   func(S, I) S
	rules  prediction.Rules[S]

	id          ID
	controlling bool
	own         predicted[S]
	delayed     S // where the entity was drawn when control began
	seen        struct{ epoch, version int }

	inputs  inputLog[I]
	timing  timing
	skipped tap[I]
}

// NewPredictor returns a predictor that controls nothing yet.
//
// step is run again from each snapshot on, so it may depend only on its
// arguments, on [Predictor.Time] and on the predictor's groups, and may change
// only those groups. same says whether two states are alike enough to need no
// correction. Give it a tolerance: two machines may round differently.
func NewPredictor[S, I any](stream *Stream[S], step func(S, I) S, same func(a, b S) bool, config PredictorConfig) (*Predictor[S, I], error) {
	if stream == nil || step == nil || same == nil {
		return nil, errors.New("netclient: NewPredictor needs a stream, a step function and a same function")
	}
	config, err := config.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("netclient: %w", err)
	}
	p := &Predictor[S, I]{stream: stream, step: step, rules: stream.rules(same, config)}
	p.sim = newSimulation(stream.client, config, func() { p.reconcile() })
	p.inputs.ring = make([]loggedInput[I], p.sim.history)
	p.forget()
	return p, nil
}

// KeepUnsent preserves the fields that the server does not send, which each
// snapshot would otherwise zero. keep is given the server's state and the one
// predicted for the same tick, and returns the first with those fields of the second.
func (p *Predictor[S, I]) KeepUnsent(keep func(server, predicted S) S) { p.rules.Keep = keep }

// Control makes an entity local and predicts it, releasing any other. If it was
// drawn as a remote one, it fades from there. Calling it again with the same id does nothing.
func (p *Predictor[S, I]) Control(id ID) {
	if p.controlling && p.id == id {
		return
	}
	p.release()
	p.reconcile()
	p.id, p.controlling = id, true
	p.inputs.numberAfter(p.stream.lastInput(id))
	var drawn bool
	p.delayed, drawn = p.stream.control(id, p.drawn)
	p.own.handover.Finish(!drawn || p.rules.HalfLife < 0)
}

// Release gives the entity back to the server, with those of every group, and
// drops the pending inputs. Each fades back into the delayed picture.
func (p *Predictor[S, I]) Release() {
	p.release()
	for _, g := range p.sim.groups {
		g.releaseAll()
	}
}

func (p *Predictor[S, I]) release() {
	if p.controlling {
		drawn, ok := p.drawn()
		if p.stream.release(p.id) && ok && p.rules.HalfLife > 0 {
			p.stream.fadeOut(p.id, drawn, p.sim.gap(p.stream.queue.Playhead()))
		}
	}
	p.controlling = false
	p.forget()
}

// Snap makes the picture jump to the simulated state. Call it in or after a
// step that teleported the entity, which would otherwise be drawn on the way.
func (p *Predictor[S, I]) Snap() { p.own.Snap(p.sim.at) }

// Time is the server time at the end of the step that is running, or else of
// the newest. The server's step for that input is given the same time, exactly
// so if it stands in for missing inputs.
func (p *Predictor[S, I]) Time() time.Duration { return p.sim.timeOf(p.sim.at) }

// State returns the simulated state, for the game's logic: corrections apply
// to it at once. It reports false while the server has no such entity.
func (p *Predictor[S, I]) State() (S, bool) {
	p.reconcile()
	return p.own.State, p.own.Present
}

// Drawn returns the state to draw and to point the camera at: between ticks,
// with corrections eased out. Call it in Draw, after the render system, whose
// frame time it shares. It reports false while the server has no such entity.
func (p *Predictor[S, I]) Drawn() (S, bool) {
	drawn, ok := p.drawn()
	if ok {
		drawn = p.stream.seated(p.id, drawn)
	}
	return drawn, ok
}

// drawn is Drawn before the entity is moved to its seat, if it rides.
func (p *Predictor[S, I]) drawn() (S, bool) {
	p.reconcile()
	if !p.own.Present {
		return p.own.State, false
	}
	drawn := p.own.draw(&p.sim, p.sim.gap(p.stream.queue.Playhead()), true)
	return drawn.Over(p.delayed, p.rules.Blend), true
}

// Err returns the first problem since it was last called, or nil: a NaN, an
// impossible Ack, too many spawns, or a Tick that is not the server's.
// Prediction goes on regardless, and [Stats] counts what was dropped.
func (p *Predictor[S, I]) Err() error {
	err := p.sim.err
	p.sim.err = nil
	return err
}
