package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

// reconcile replays the prediction from the server's newest states, if there
// are new ones. It returns the local time and the server's pace.
func (p *Predictor[S, I]) reconcile() (now time.Duration, pace float64) {
	sim, c := &p.sim, p.sim.client
	if sim.stepping {
		return 0, 0
	}
	c.lock()
	epoch, now, pace := c.epoch, c.now(), c.timeline.Pace()
	c.mu.Unlock()
	if epoch != p.seen.epoch {
		p.seen.epoch = epoch
		p.forget()
		for _, g := range sim.groups {
			g.clear()
		}
	}

	news, predicting := false, sim.active
	if version := p.stream.queue.Version(); p.controlling && version != p.seen.version {
		p.seen.version, news = version, true
		predicting = p.hearOwn(now) && predicting
	}
	from := sim.base
	for _, g := range sim.groups {
		if oldest, changed := g.hear(news); changed {
			from, news = min(from, oldest), true
		}
	}
	if news {
		p.replay(from, predicting)
	}
	for _, g := range sim.groups {
		g.notify()
	}
	return now, pace
}

// hearOwn reads the controlled entity. It reports whether the inputs since its last state still stand.
func (p *Predictor[S, I]) hearOwn(now time.Duration) bool {
	r, at, ok := p.stream.queue.Latest(p.id)
	if !ok {
		state := p.own.State
		p.own.reset(&p.sim, &p.rules)
		p.own.State, p.sim.schedule.Locked = state, false
		return false
	}
	run := p.inputs.runFrom
	p.acknowledge(acknowledgement{at, r.Ack, r.Received}, now)
	if p.own.hear(&p.sim, &p.rules, &r, at, p.sim.base) != prediction.Moved {
		p.own.handover.Finish(true)
	}
	return p.inputs.runFrom == run
}

// replay goes back to a tick and runs every step since, taking the server's
// states on the way. If predicting, a different result counts as a correction.
func (p *Predictor[S, I]) replay(from int, predicting bool) {
	sim := &p.sim
	if sim.active = p.own.heard && !p.inputs.waiting; !sim.active {
		from = sim.newest
	}
	sim.at, sim.replaying = from, true
	p.own.Rewind(from)
	for _, g := range sim.groups {
		g.rewind(from)
	}
	for tick := from + 1; tick <= sim.newest; tick++ {
		p.simulate(tick)
	}
	sim.replaying = false

	c := p.own.settle(sim, p.stream, p.rules.Same)
	for _, g := range sim.groups {
		c = c.with(g.settle())
	}
	if c.made && predicting && sim.active {
		sim.client.count(func(s *Stats) { s.Corrections, s.CorrectionSize = s.Corrections+1, c.size })
	}
}

// reset makes it an entity that the server has said nothing of, on the predicted timeline.
func (e *predicted[S]) reset(sim *simulation, rules *prediction.Rules[S]) {
	*e = predicted[S]{Track: e.Track}
	e.Reset(rules, sim.history)
	e.handover.Finish(true)
}

// forget drops the inputs and the entity's state.
func (p *Predictor[S, I]) forget() {
	p.own.reset(&p.sim, &p.rules)
	p.timing, p.skipped, p.sim.active, p.seen.version = timing{}, tap[I]{}, false, -1
	p.restartInputs()
}
