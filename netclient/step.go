package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

// Step takes the player's input; call it once in every Update. It returns the
// state before and after. Replays do not come through here, so this is the
// place for effects that must happen once, such as the sound of a shot.
//
// It normally runs one tick. To stay on the server's clock it runs none now and
// then, or several with the same input, so let an input say what is held down.
// While the server has no such entity, the input is only queued.
func (p *Predictor[S, I]) Step(input I) (before, after S) {
	if !p.controlling {
		return before, after
	}
	p.sim.stepping = false // in case the last step panicked
	now, pace := p.reconcile()
	p.catchUp(now)

	before, input = p.own.State, rounded(p.stream, input)
	for n := p.sim.schedule.Due(now, p.timing.pace.Over(pace)); n > 0 && p.hasRoom(); n-- {
		p.advance(p.skipped.take(input))
	}
	p.skipped.note(input)
	p.report()
	return before, p.own.State
}

// hasRoom reports whether another tick may run. Past the backlog, a predictor
// on the server's ticks waits for it. Any other gives up its history, and follows
// the server without predicting until a recent input is acknowledged.
func (p *Predictor[S, I]) hasRoom() bool {
	sim, log := &p.sim, &p.inputs
	if sim.schedule.Locked {
		return sim.newest-sim.base < sim.backlog
	}
	if log.pending >= sim.backlog && !log.waiting {
		log.waiting, log.waitUntil, sim.active = true, log.seq-probes+2, false
		if p.countResync(); p.own.Present {
			sim.fail("an input went unacknowledged for %v: the link is down, the server does not set Entity.Ack, "+
				"or its inputs are further apart than PredictorConfig.Tick (%v)", sim.config.Backlog, sim.config.Tick)
		}
	}
	return true
}

// advance runs one new tick.
func (p *Predictor[S, I]) advance(input I) {
	sim := &p.sim
	sim.newest++
	p.inputs.add(sim, p.stream.View(), input)
	p.stream.shared.NoteInput(p.inputs.seq)
	p.simulate(sim.newest)
}

// simulate runs the step of a tick, new or replayed, and records the states that it leaves.
func (p *Predictor[S, I]) simulate(tick int) {
	sim := &p.sim
	if sim.at = tick; sim.active {
		sim.stepping = true
		p.own.State = p.step(p.own.State, p.inputs.at(tick).Value)
		sim.stepping = false
	}
	p.own.Record(tick)
	for _, g := range sim.groups {
		g.record(tick)
	}
}

// tap keeps a press that begins and ends in Updates which run no tick.
type tap[I any] struct {
	last, missed I // the input of the last tick, and another that has come since
	ticked, held bool
}

// take returns the input for a tick: the current one, unless that would hide a tap.
func (t *tap[I]) take(input I) I {
	if t.held {
		if unchanged, _ := prediction.Equal(input, t.last); unchanged {
			input = t.missed
		}
	}
	t.last, t.ticked, t.held = input, true, false
	return input
}

// note ends an Update.
func (t *tap[I]) note(input I) {
	if !t.ticked && !t.held {
		unchanged, ok := prediction.Equal(input, t.last)
		t.missed, t.held = input, ok && !unchanged
	}
	t.ticked = false
}

// catchUp deals with time in which Step was not called, or the server ran past the prediction.
func (p *Predictor[S, I]) catchUp(now time.Duration) {
	sim, t := &p.sim, &p.timing
	pause, serverMoved := now-t.steppedAt, t.at-t.atLastStep
	stepped, ahead := t.stepped, sim.newest-sim.base
	t.stepped, t.steppedAt, t.atLastStep = true, now, t.at
	frozen := stepped && pause > sim.config.Backlog && serverMoved > sim.config.Backlog/2

	switch {
	case !sim.schedule.Locked:
		if frozen && !p.inputs.waiting {
			p.countResync()
			p.restartInputs()
			sim.active, t.heard, p.seen.version = false, false, -1 // so that it begins again from the server's state
			p.reconcile()
		}
	case t.overtaken || stepped && pause > prediction.Hitch(sim.config.Tick):
		if frozen {
			p.countResync()
		}
		guess := p.skipped.last // at what the server stands in with
		if pause > prediction.StandInRepeat {
			guess = *new(I)
		}
		p.leap(min(t.usualAhead+1, sim.backlog)-ahead, guess)
	case serverMoved > 0:
		t.usualAhead = ahead
	}
}

// leap runs ticks that the server will have begun before their inputs can reach it.
func (p *Predictor[S, I]) leap(ticks int, input I) {
	sim := &p.sim
	for range ticks {
		p.advance(input)
	}
	if skipped := time.Duration(ticks) * sim.config.Tick; ticks > 0 && p.timing.overtaken {
		sim.cursor.Skip(skipped)
		p.own.Skip(skipped)
		for _, g := range sim.groups {
			g.skip(skipped)
		}
	}
	p.timing.overtaken, p.timing.trustedFrom = false, sim.newest+1
	p.timing.lead.Restart()
	sim.schedule.Restart()
}

func (p *Predictor[S, I]) countResync() { p.sim.client.count(func(s *Stats) { s.Resyncs++ }) }

// report brings the client's count of pending inputs up to date.
func (p *Predictor[S, I]) report() {
	if log := &p.inputs; log.pending != log.reported {
		p.sim.client.count(func(s *Stats) { s.PendingInputs += log.pending - log.reported })
		log.reported = log.pending
	}
}
