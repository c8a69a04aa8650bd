package netserver

import (
	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/netclient"
)

// startCushion is how many ticks the first input of a run waits. It covers a
// little jitter until the client has learned how far ahead to run.
const startCushion = 2

// standIn is the state of a queue that gives each tick one input number,
// whether or not that input has come.
type standIn[I any] struct {
	received uint32
	heard    bool // some input has come since the run began
	news     bool // received has changed since the last tick
	waited   int  // ticks, up to startCushion, since the first input came
	running  bool // that wait is over, and each tick takes a number

	last    netclient.Input[I] // the last real one
	missing int                // ticks since then
	late    int                // those of them that brought a new input, too late
	unused  lowWater
}

// restart begins a run of numbers, whose first input is tied to a tick when it
// comes. A wait that is under way goes on, or a resync in every packet would never end it.
func (s *standIn[I]) restart() {
	if s.heard = false; s.running {
		s.running, s.waited = false, 0
	}
}

func (s *standIn[I]) note(seq uint32) {
	if !s.heard || serial.After(seq, s.received) {
		s.received, s.heard, s.news = seq, true, true
	}
}

// takeOrStandIn returns the input for one tick.
func (q *InputQueue[I]) takeOrStandIn() netclient.Input[I] {
	s := &q.standIn
	switch {
	case !s.heard:
	case s.waited < startCushion:
		s.waited++
	default:
		s.running = true
		if q.realign(); q.arrived() {
			s.last, s.missing, s.late = q.take(), 0, 0
			return s.last
		}
		q.ack, q.next, q.synced = q.next, q.next+1, true
	}
	in := netclient.Input[I]{View: s.last.View}
	if s.missing < q.config.ticks(q.config.Repeat) {
		in.Value = s.last.Value
		s.missing++
	}
	return in
}

// realign serves a client that does not steer by Received, and whose inputs
// would otherwise stay late, or early, for good: it moves the turn to them.
func (q *InputQueue[I]) realign() {
	s, backlog := &q.standIn, q.config.ticks(q.config.Backlog)
	lead := serial.Diff(s.received, q.next)
	if s.news && lead < 0 {
		s.late++
	}
	s.news = false
	switch early := s.unused.observe(lead, 1, &q.config); {
	case s.late > backlog && lead < 0:
		q.next, s.late = s.received+1, 0
		s.restart()
	case early > max(backlog/2, startCushion):
		next := q.next + uint32(early-startCushion)
		for len(q.queued) > 0 && serial.After(next, q.queued[0].Seq) {
			q.take()
		}
		q.next = next
	}
}
