package prediction

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// tickRatePeriod is how long a tick rate must be wrong before the game is told.
const tickRatePeriod = 2 * time.Second

// acknowledgement is what a snapshot says of the inputs.
type acknowledgement struct {
	at            time.Duration // server time
	ack, received uint32
}

// timing ties a simulation's ticks to its server's.
type timing struct {
	acknowledgement      // the last
	heard           bool // there has been one
	anchored        bool // the server has reached this run of input numbers
	rateFrom        acknowledgement
	pace            quickPace

	// For a server that waits for inputs:
	surplus  surplus
	keptUpAt time.Duration // the local time at which Updates last came often enough

	// For one that does not:
	lead        lead
	usualAhead  int  // ticks, just after a snapshot
	overtaken   bool // the server has run past the newest tick
	trustedFrom int  // the first tick whose input shows the present lead

	stepped               bool
	steppedAt, atLastStep time.Duration // local time, and server time
}

// acknowledge finds which tick a snapshot confirms, and steers the schedule by it.
func (s *Simulation) acknowledge(a acknowledgement, now time.Duration) {
	log, t := &s.inputs, &s.timing
	if t.heard && a == t.acknowledgement {
		return
	}
	elapsed := s.ticksIn(a.at - t.at)
	t.pace.observe(now, a.at)
	if serial.After(a.ack, log.seq) {
		s.numberOn(a, elapsed)
	}
	wasAnchored := t.anchored
	t.anchored = t.anchored || s.isOfThisRun(a.ack)
	log.acknowledge(a)

	s.schedule.locked = t.anchored && (a.received != 0 || s.config.NewestInput) || s.schedule.locked
	switch {
	case s.config.NewestInput && wasAnchored && t.anchored: // its Ack does not count ticks, but its clock does
		t.overtaken = t.overtaken || s.base+elapsed > s.newest
		s.base = max(s.newest-s.backlog, min(s.base+max(elapsed, 0), s.newest))
		s.observeLead(now, a.ack)
	case log.waiting:
		s.base = s.newest
		t.surplus.restart()
	default:
		if s.base = s.newest - log.pending; s.schedule.locked && wasAnchored {
			s.observeLead(now, a.received)
			s.checkServerRate(a)
		} else if !s.schedule.locked && t.stepped {
			t.surplus.observe(&s.schedule, now, a.at, log.seq-uint32(log.pending), log.pending)
		}
	}
	if !wasAnchored {
		t.rateFrom, t.usualAhead = a, s.newest-s.base
	}
	t.acknowledgement, t.heard = a, true
	s.origin = a.at - time.Duration(s.base)*s.config.Tick
	s.report()
}

// isOfThisRun reports whether an input has been made since the numbering last began again.
func (s *Simulation) isOfThisRun(seq uint32) bool {
	age := serial.Diff(s.inputs.seq, seq)
	return age >= 0 && age <= s.newest-s.inputs.runFrom
}

// numberOn answers an Ack that is after the newest input.
func (s *Simulation) numberOn(a acknowledgement, elapsed int) {
	log, t := &s.inputs, &s.timing
	standsIn := a.received != 0
	// Between slow Updates, such a server can take up a run and pass its end before any Ack is within it.
	following := t.anchored || t.heard && s.isOfThisRun(a.received)
	if standsIn && following && serial.Diff(a.ack, t.ack) <= elapsed+s.backlog {
		log.seq = a.ack
		log.pending, log.unreceived = 0, 0
		t.overtaken = true
		return
	}
	if t.anchored { // or else the entity has had another controller
		s.fail("the server acknowledged input %d, but the last one made is %d", a.ack, log.seq)
		s.host.Count(Counts{Resyncs: 1})
	}
	s.restartInputs()
	if log.seq = a.ack; standsIn {
		// That server's numbers run on by themselves. It begins a new run at one that it has yet to reach.
		log.seq += uint32(2 * s.backlog)
	}
}

// observeLead passes on how early the newest input was that the server had.
func (s *Simulation) observeLead(now time.Duration, received uint32) {
	t, age := &s.timing, serial.Diff(s.inputs.seq, received)
	if tick := s.newest - age; age >= 0 && age < s.history && tick >= t.trustedFrom && !t.overtaken {
		t.lead.observe(&s.schedule, now, received, tick-s.base, s.inputs.at(tick).gained)
	}
}

// checkServerRate compares Tick with that of a server which acknowledges an input in each.
func (s *Simulation) checkServerRate(a acknowledgement) {
	from, tick := &s.timing.rateFrom, s.config.Tick
	if elapsed := a.at - from.at; elapsed >= tickRatePeriod {
		if rate := float64(serial.Diff(a.ack, from.ack)) / elapsed.Seconds(); math.Abs(rate*tick.Seconds()-1) > rateTolerance {
			s.fail("the server takes %.0f inputs a second, but PredictorConfig.Tick is %v; set it to the server's InputConfig.Tick", rate, tick)
		}
		*from = a
	}
}

// checkUpdateRate compares Tick with the time between Updates, of which a server that waits gets one input each.
func (s *Simulation) checkUpdateRate(now time.Duration) {
	if t := &s.timing; !s.schedule.slow() || !t.anchored {
		t.keptUpAt = now
	} else if now-t.keptUpAt >= tickRatePeriod {
		t.keptUpAt = now
		s.fail("Step is called %.0f times a second, but PredictorConfig.Tick is %v, so the player moves too slowly; "+
			"call it once a tick, change Tick at both ends, or set the server's InputConfig.StandIn", 1/s.schedule.period.Seconds(), s.config.Tick)
	}
}

// noteUpdate returns the local time since the last Update, and whether the game
// was frozen for longer than the backlog while the server went on.
func (s *Simulation) noteUpdate(now time.Duration) (pause time.Duration, frozen bool) {
	t := &s.timing
	serverMoved := t.at - t.atLastStep
	if t.stepped {
		pause = now - t.steppedAt
	}
	t.stepped, t.steppedAt = true, now
	t.atLastStep = t.at
	if s.schedule.locked && serverMoved > 0 && !s.fellBehind(pause) {
		t.usualAhead = s.newest - s.base
	}
	return pause, pause > s.config.Backlog && serverMoved > s.config.Backlog/2
}

// fellBehind reports whether a server that does not wait has run ticks that the game has not.
func (s *Simulation) fellBehind(pause time.Duration) bool {
	return s.schedule.locked && (s.timing.overtaken || pause > s.schedule.rate.hitch(s.config.Tick))
}

// leap regains the usual lead on such a server, by calling advance for each tick
// that it will have begun before an input can reach it.
func (s *Simulation) leap(advance func()) {
	t := &s.timing
	ticks := min(t.usualAhead+1, s.backlog) - (s.newest - s.base)
	for range ticks {
		advance()
	}
	if skipped := time.Duration(ticks) * s.config.Tick; ticks > 0 && t.overtaken {
		s.cursor.skip(skipped)
		for _, p := range s.parts {
			p.skip(skipped)
		}
	}
	t.overtaken, t.trustedFrom = false, s.newest+1
	t.lead.restart()
	s.schedule.restart()
}
