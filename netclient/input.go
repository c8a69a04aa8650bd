package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// probes is how many inputs are sent while a predictor waits to be resynchronised.
const probes = 8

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
func (p *Predictor[S, I]) Pending() []Input[I] { return p.AppendPending(nil) }

// AppendPending appends what [Predictor.Pending] returns to dst, so that a game need allocate nothing.
func (p *Predictor[S, I]) AppendPending(dst []Input[I]) []Input[I] {
	return p.inputs.appendLast(dst, p.inputs.pending, p.sim.newest)
}

// AppendNew appends the pending inputs that it has not returned before. Send
// these instead over a transport that loses nothing, such as TCP.
func (p *Predictor[S, I]) AppendNew(dst []Input[I]) []Input[I] {
	n := min(p.inputs.pending, p.sim.newest-p.inputs.sent)
	p.inputs.sent = p.sim.newest
	return p.inputs.appendLast(dst, n, p.sim.newest)
}

// inputLog keeps the input of each recent tick.
type inputLog[I any] struct {
	ring     []loggedInput[I] // by tick
	seq      uint32           // of the newest tick
	pending  int              // how many of the newest are not acknowledged
	reported int              // pending, as last added to the client's stats
	sent     int              // the last tick that AppendNew returned
	resync   bool             // the next input begins a run of numbers
	runFrom  int              // the tick at which this run began

	waiting   bool   // the backlog overflowed, and the server has yet to catch up
	waitUntil uint32 // the input that it must reach
}

type loggedInput[I any] struct {
	Input[I]
	gained time.Duration // by the schedule, when it was made
}

func (l *inputLog[I]) at(tick int) *loggedInput[I] { return &l.ring[tick&(len(l.ring)-1)] }

// add numbers the input of the newest tick.
func (l *inputLog[I]) add(sim *simulation, view View, input I) {
	l.seq++
	*l.at(sim.newest) = loggedInput[I]{Input[I]{l.seq, l.resync, view, input}, sim.schedule.Gained()}
	l.pending, l.resync = min(l.pending+1, sim.backlog), false
}

// numberAfter makes the next input's number later than seq, unless that is 0.
func (l *inputLog[I]) numberAfter(seq uint32) {
	if seq != 0 && (l.seq == 0 || serial.After(seq, l.seq)) {
		l.seq = seq
	}
}

// acknowledge drops the inputs up to ack, which is not after seq.
func (l *inputLog[I]) acknowledge(ack uint32) {
	unacknowledged := serial.Diff(l.seq, ack)
	if l.waiting && unacknowledged <= l.pending && !serial.After(l.waitUntil, ack) {
		l.waiting = false
	}
	l.pending = max(0, min(l.pending, unacknowledged))
}

func (l *inputLog[I]) appendLast(dst []Input[I], n, newest int) []Input[I] {
	if l.waiting {
		n = min(n, probes)
	}
	dst = slices.Grow(dst, n)
	for tick := newest - n + 1; tick <= newest; tick++ {
		dst = append(dst, l.at(tick).Input)
	}
	if l.waiting && n > 0 {
		dst[len(dst)-n].Resync = true
	}
	return dst
}
