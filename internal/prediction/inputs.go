package prediction

import (
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// Probes is how many inputs are sent while a predictor waits to be resynchronised.
const Probes = 8

// inputLog numbers the input of each recent tick, and knows which the server has had.
type inputLog struct {
	ring []inputNumber // by tick
	seq  uint32        // of the newest tick

	pending    int // how many of the newest are not acknowledged
	unreceived int // how many have not reached the server, which may have stood in for some
	reported   int // pending, as last added to the client's figures

	resync  bool // the next input begins a run of numbers
	runFrom int  // the tick at which this run began

	waiting   bool   // the backlog overflowed, and the server has yet to catch up
	waitUntil uint32 // the input that it must reach
}

type inputNumber struct {
	seq    uint32
	resync bool
	gained time.Duration // by the schedule, when the input was made
}

func (l *inputLog) at(tick int) *inputNumber { return &l.ring[tick&(len(l.ring)-1)] }

// add numbers the input of the newest tick.
func (l *inputLog) add(tick, backlog int, gained time.Duration) {
	l.seq++
	*l.at(tick) = inputNumber{l.seq, l.resync, gained}
	l.resync = false
	l.pending = min(l.pending+1, backlog)
	l.unreceived = min(l.unreceived+1, backlog)
}

// numberAfter makes the next input's number later than seq, unless that is 0.
func (l *inputLog) numberAfter(seq uint32) {
	if seq != 0 && (l.seq == 0 || serial.After(seq, l.seq)) {
		l.seq = seq
	}
}

// acknowledge drops the inputs up to an ack that is not after seq.
func (l *inputLog) acknowledge(a acknowledgement) {
	unacknowledged := serial.Diff(l.seq, a.ack)
	if l.waiting && unacknowledged <= l.pending && !serial.After(l.waitUntil, a.ack) {
		l.waiting = false
	}
	l.pending = max(0, min(l.pending, unacknowledged))
	if a.received == 0 {
		l.unreceived = l.pending
	} else {
		l.unreceived = max(0, min(l.unreceived, serial.Diff(l.seq, a.received)))
	}
}

// restartInputs drops the pending inputs. Numbering goes on, for the server may remember it.
func (s *Simulation) restartInputs() {
	log, t := &s.inputs, &s.timing
	log.pending, log.unreceived = 0, 0
	log.waiting = false
	log.resync, log.runFrom = true, s.newest+1
	t.anchored, t.overtaken = false, false
	t.trustedFrom = log.runFrom
	t.lead, t.surplus = lead{centered: s.config.NewestInput}, surplus{}
	s.base = s.newest
	s.schedule.locked = false
	s.schedule.restart()
	s.report()
}

// hasRoom reports whether another tick may run. Past the backlog, a predictor
// on the server's ticks waits for it. Any other gives up its history, and follows
// the server without predicting until a recent input is acknowledged.
func (s *Simulation) hasRoom() bool {
	log := &s.inputs
	if s.schedule.locked {
		return s.newest-s.base < s.backlog
	}
	if log.pending >= s.backlog && !log.waiting {
		log.waiting, log.waitUntil = true, log.seq-Probes+2
		s.active = false
		s.host.Count(Counts{Resyncs: 1})
		if _, heard := s.player.firstTick(); heard {
			s.fail("an input went unacknowledged for %v: the link is down, the server does not set Entity.Ack, "+
				"or its inputs are further apart than PredictorConfig.Tick (%v)", s.config.Backlog, s.config.Tick)
		}
	}
	return true
}

// report brings the client's count of pending inputs up to date.
func (s *Simulation) report() {
	if log := &s.inputs; log.pending != log.reported {
		s.host.Count(Counts{PendingInputs: log.pending - log.reported})
		log.reported = log.pending
	}
}
