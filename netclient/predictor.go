package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// probes is how many inputs are sent while a predictor waits to be resynchronised.
const probes = 8

// PredictorConfig sets up a [Predictor]. The zero value suits a game at 60 ticks a second.
type PredictorConfig struct {
	// Tick is the time that one step covers; the default is a 60th of a second.
	Tick time.Duration
	// HalfLife is how fast a correction is eased out of the picture. The
	// default is 50 ms; a negative value snaps.
	HalfLife time.Duration
	// Backlog is how long an input may go unacknowledged before the predictor
	// resynchronises. It must exceed the round trip; the default is 1 s.
	Backlog time.Duration
}

// Predictor moves one local entity at once, by the same step as the server,
// and corrects it when the server disagrees. It reads the server's word from
// its stream, where [Entity.Ack] must be set. Give each local player its own.
//
// When its history overflows, it follows the server without predicting until
// the server acknowledges a recent input. That counts as one resync.
type Predictor[S, I any] struct {
	stream *Stream[S]
	step   func(S, I) S
	same   func(a, b S) bool
	config PredictorConfig
	trail  trail[S]

	id          ID
	controlling bool
	state       S
	basis       basis
	epoch       int

	seq       uint32
	history   []Input[I] // not yet acknowledged, oldest first
	reported  int        // len(history), as last added to the client's stats
	resync    bool       // the next input starts afresh
	waiting   bool       // the history overflowed, and the server has yet to catch up
	waitUntil uint32     // the input that it must reach
	steppedAt time.Duration
}

// NewPredictor returns a predictor that controls nothing yet. step must be
// pure, for it is run again on each snapshot. same says whether two states
// are alike enough to need no correction.
func NewPredictor[S, I any](stream *Stream[S], step func(S, I) S, same func(a, b S) bool, config PredictorConfig) (*Predictor[S, I], error) {
	if stream == nil || step == nil || same == nil {
		return nil, errors.New("netclient: NewPredictor needs a stream, a step function and a same function")
	}
	if err := errors.Join(
		checkDuration("PredictorConfig.Tick", config.Tick),
		checkDuration("PredictorConfig.HalfLife", max(config.HalfLife, 0)),
		checkDuration("PredictorConfig.Backlog", config.Backlog),
	); err != nil {
		return nil, fmt.Errorf("netclient: %w", err)
	}
	config.Tick = cmp.Or(config.Tick, time.Second/60)
	config.HalfLife = cmp.Or(config.HalfLife, 50*time.Millisecond)
	config.Backlog = cmp.Or(config.Backlog, time.Second)
	if ticks := config.Backlog / config.Tick; ticks < probes || ticks > 4096 {
		return nil, fmt.Errorf("netclient: PredictorConfig.Backlog is %d ticks; it must be from %d to 4096", ticks, probes)
	}
	return &Predictor[S, I]{
		stream: stream, step: step, same: same, config: config,
		trail: trail[S]{blend: stream.blend, tick: config.Tick, halfLife: config.HalfLife, cursor: -trailTicks * config.Tick},
	}, nil
}

// Control makes an entity local and predicts it, releasing any other.
// Calling it again with the same id does nothing.
func (p *Predictor[S, I]) Control(id ID) {
	if p.controlling && p.id == id {
		return
	}
	p.Release()
	p.id, p.controlling = id, true
	p.stream.controllers[id]++
	p.stream.SetLocal(id, true)
}

// Release gives the entity back to the server, and drops the pending inputs.
func (p *Predictor[S, I]) Release() {
	if s := p.stream; p.controlling {
		if s.controllers[p.id]--; s.controllers[p.id] == 0 { // another predictor may have taken it over
			delete(s.controllers, p.id)
			s.SetLocal(p.id, false)
		}
	}
	p.controlling = false
	p.forget()
}

// Step applies one tick of input; call it once in every Update. It returns
// the state before and after. Replays do not come through here, so this is the
// place for effects that must happen once, such as the sound of a shot.
//
// While the server has no such entity, the input is only queued.
func (p *Predictor[S, I]) Step(input I) (before, after S) {
	if !p.controlling {
		return before, after
	}
	now := p.reconcile()
	if p.steppedAt >= 0 && now-p.steppedAt > p.config.Backlog && !p.waiting { // the game froze
		p.forget()
		p.stream.client.count(func(s *Stats) { s.Resyncs++ })
		p.reconcile()
	}
	p.steppedAt = now
	p.remember(input)

	before = p.state
	if p.basis.known {
		if !p.waiting {
			p.state = p.step(p.state, input)
		}
		p.trail.extend(p.state)
	}
	return before, p.state
}

// Snap makes the picture jump to the simulated state. Call it after a Step that
// teleported the entity, which would otherwise be drawn on the way.
func (p *Predictor[S, I]) Snap() { p.trail.restart(p.state) }

// remember numbers an input and keeps it until it is acknowledged.
func (p *Predictor[S, I]) remember(input I) {
	p.seq++
	if len(p.history) >= int(p.config.Backlog/p.config.Tick) {
		p.history = slices.Delete(p.history, 0, 1)
		if !p.waiting {
			p.waiting, p.waitUntil = true, p.seq-probes+1
			p.stream.client.count(func(s *Stats) { s.Resyncs++ })
		}
	}
	p.history = append(p.history, Input[I]{p.seq, p.resync, p.stream.View(), input})
	p.resync = false
	p.report()
}

// Pending returns a copy of the inputs that the server has not acknowledged,
// oldest first. Send them all after each Step, so that a lost packet costs nothing.
func (p *Predictor[S, I]) Pending() []Input[I] {
	if !p.waiting {
		return slices.Clone(p.history)
	}
	recent := slices.Clone(p.history[max(0, len(p.history)-probes):])
	if len(recent) > 0 {
		recent[0].Resync = true
	}
	return recent
}

// State returns the simulated state, for the game's logic: corrections apply
// to it at once. It reports false while the server has no such entity.
func (p *Predictor[S, I]) State() (S, bool) {
	p.reconcile()
	return p.state, p.basis.known
}

// Drawn returns the state to draw and to point the camera at: between ticks,
// with corrections eased out. Call it in Draw, after the render system, whose
// frame time it shares. It reports false while the server has no such entity.
func (p *Predictor[S, I]) Drawn() (S, bool) {
	p.reconcile()
	if !p.basis.known {
		return p.state, false
	}
	return p.trail.draw(p.stream.client.frame.now), true
}

// forget drops the history and the state. Numbering goes on, for the server may remember it.
func (p *Predictor[S, I]) forget() {
	var none S
	p.state, p.basis, p.history = none, basis{}, p.history[:0]
	p.resync, p.waiting, p.steppedAt = true, false, -1
	p.report()
}

func (p *Predictor[S, I]) report() {
	p.stream.client.count(func(s *Stats) { s.PendingInputs += len(p.history) - p.reported })
	p.reported = len(p.history)
}
