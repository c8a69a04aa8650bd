package netclient

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/internal/serial"
)

// The server's tick rate is measured over tickRatePeriod, and may be off by tickRateTolerance.
const tickRatePeriod, tickRateTolerance = 2 * time.Second, 0.1

// acknowledgement is what a snapshot says of the inputs.
type acknowledgement struct {
	at            time.Duration // server time
	ack, received uint32
}

// timing ties a predictor's ticks to its server's.
type timing struct {
	acknowledgement      // the last
	heard           bool // there has been one
	anchored        bool // the server has reached this run of input numbers
	rateFrom        acknowledgement
	pace            prediction.QuickPace

	// For a server that waits for inputs:
	surplus prediction.Surplus

	// For one that does not:
	lead        prediction.Lead
	usualAhead  int  // ticks, just after a snapshot
	overtaken   bool // the server has run past the newest tick
	trustedFrom int  // the first tick whose input shows the present lead

	stepped               bool
	steppedAt, atLastStep time.Duration // local time, and server time
}

// restartInputs drops the pending inputs. Numbering goes on, for the server may remember it.
func (p *Predictor[S, I]) restartInputs() {
	sim, log, t := &p.sim, &p.inputs, &p.timing
	log.pending, log.waiting, log.resync, log.runFrom = 0, false, true, sim.newest+1
	t.anchored, t.overtaken, t.trustedFrom = false, false, log.runFrom
	t.lead, t.surplus = prediction.Lead{Centered: sim.config.NewestInput}, prediction.Surplus{}
	sim.base, sim.schedule.Locked = sim.newest, false
	sim.schedule.Restart()
	p.report()
}

// acknowledge finds which tick a snapshot confirms, and steers the schedule by it.
func (p *Predictor[S, I]) acknowledge(a acknowledgement, now time.Duration) {
	sim, log, t := &p.sim, &p.inputs, &p.timing
	if t.heard && a == t.acknowledgement {
		return
	}
	elapsed := sim.ticksIn(a.at - t.at)
	t.pace.Observe(now, a.at)
	if serial.After(a.ack, log.seq) {
		p.numberOn(a, elapsed)
	}
	wasAnchored := t.anchored
	t.anchored = t.anchored || serial.Diff(log.seq, a.ack) <= sim.newest-log.runFrom
	log.acknowledge(a.ack)

	sim.schedule.Locked = t.anchored && (a.received != 0 || sim.config.NewestInput) || sim.schedule.Locked
	switch {
	case sim.config.NewestInput && wasAnchored && t.anchored: // its Ack does not count ticks, but its clock does
		t.overtaken = t.overtaken || sim.base+elapsed > sim.newest
		sim.base = max(sim.newest-sim.backlog, min(sim.base+max(elapsed, 0), sim.newest))
		p.observeLead(now, a.ack)
	case log.waiting:
		sim.base = sim.newest
		t.surplus.Restart()
	default:
		if sim.base = sim.newest - log.pending; sim.schedule.Locked && wasAnchored {
			p.observeLead(now, a.received)
			p.checkTickRate(a)
		} else if !sim.schedule.Locked && t.stepped {
			t.surplus.Observe(&sim.schedule, now, a.at, log.seq-uint32(log.pending), log.pending)
		}
	}
	if !wasAnchored {
		t.rateFrom, t.usualAhead = a, sim.newest-sim.base
	}
	t.acknowledgement, t.heard = a, true
	sim.origin = a.at - time.Duration(sim.base)*sim.config.Tick
	p.report()
}

// numberOn answers an Ack that is after the newest input.
func (p *Predictor[S, I]) numberOn(a acknowledgement, elapsed int) {
	sim, log, t := &p.sim, &p.inputs, &p.timing
	standsIn := a.received != 0
	if standsIn && t.anchored && serial.Diff(a.ack, t.ack) <= elapsed+sim.backlog {
		log.seq, log.pending, t.overtaken = a.ack, 0, true
		return
	}
	if t.anchored { // or else the entity has had another controller
		sim.fail("the server acknowledged input %d, but the last one made is %d", a.ack, log.seq)
		p.countResync()
	}
	p.restartInputs()
	if log.seq = a.ack; standsIn {
		// That server's numbers run on by themselves. It begins a new run at one that it has yet to reach.
		log.seq += uint32(2 * sim.backlog)
	}
}

// observeLead passes on how early the newest input was that the server had.
func (p *Predictor[S, I]) observeLead(now time.Duration, received uint32) {
	sim, t := &p.sim, &p.timing
	age := serial.Diff(p.inputs.seq, received)
	if tick := sim.newest - age; age >= 0 && age < sim.history && tick >= t.trustedFrom && !t.overtaken {
		t.lead.Observe(&sim.schedule, now, received, tick-sim.base, p.inputs.at(tick).gained)
	}
}

// checkTickRate compares the predictor's Tick with that of a server which acknowledges an input in each.
func (p *Predictor[S, I]) checkTickRate(a acknowledgement) {
	from, tick := &p.timing.rateFrom, p.sim.config.Tick
	if elapsed := a.at - from.at; elapsed >= tickRatePeriod {
		if rate := float64(serial.Diff(a.ack, from.ack)) / elapsed.Seconds(); math.Abs(rate*tick.Seconds()-1) > tickRateTolerance {
			p.sim.fail("the server takes %.0f inputs a second, but PredictorConfig.Tick is %v; set it to the server's InputConfig.Tick", rate, tick)
		}
		*from = a
	}
}
