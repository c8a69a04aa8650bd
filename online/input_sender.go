package online

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// An inputSender holds a client's inputs of one channel until the server has applied them.
type inputSender struct {
	entity    netclient.ID
	assigned  bool
	steered   bool // entity was assigned, perhaps in another room or on an earlier connection
	predicted bool // the inputs come from SendPending
	inputs    []protocol.Input

	last  uint32      // the newest number given
	times []time.Time // when add took each of inputs; it may have older ones too
	lost  lostInputs

	// These say how far the inputs have been written to the upload.
	writing         bool
	written, resync uint32
}

// lostInputs is what [Input.Lost] returns.
type lostInputs struct {
	count  int
	reason error
}

func (l *lostInputs) add(n int, reason error) {
	if n > 0 {
		*l = lostInputs{l.count + n, reason}
	}
}

func (s *inputSender) reset() {
	if !s.predicted {
		s.lost.add(len(s.inputs), ErrBacklog)
	}
	*s = inputSender{entity: s.entity, steered: s.steered, predicted: s.predicted, lost: s.lost}
}

// add numbers an input and queues it.
func (s *inputSender) add(in protocol.Input, now time.Time) {
	const backlog, age = 10, time.Second
	n := len(s.inputs)
	if s.predicted {
		s.inputs, in.Resync, s.predicted = nil, n > 0, false
	} else if n >= protocol.MaxBatch || n >= backlog && now.Sub(s.times[len(s.times)-n]) > age {
		s.lost.add(n, ErrBacklog)
		s.inputs, in.Resync = nil, true
	}
	s.last++
	in.Seq = s.last
	s.times = append(s.times[len(s.times)-len(s.inputs):], now)
	s.inputs = append(s.inputs, in)
}

// keep makes way for n inputs that are numbered already, from first. It keeps those that it has
// from an earlier call, and returns how many of the n need not be added.
func (s *inputSender) keep(first uint32, resync bool, n int) (known int) {
	held := s.inputs
	s.inputs, s.times = s.inputs[:0], nil
	if !s.predicted || len(held) == 0 {
		s.predicted = true
		return 0
	}
	skip := serial.Diff(first, held[0].Seq) // negative if some of the n have been acknowledged since
	if skip >= len(held) || skip+n <= 0 || resync && (skip < 0 || !held[skip].Resync) {
		return 0
	}
	end := min(len(held), skip+n)
	s.inputs = append(s.inputs, held[max(skip, 0):end]...)
	return end - skip
}

func (s *inputSender) acknowledge(owned protocol.Owned) {
	s.entity = netclient.ID(owned.ID)
	s.assigned, s.steered = true, true
	applied := 0
	for applied < len(s.inputs) && !serial.After(s.inputs[applied].Seq, owned.Ack) {
		applied++
	}
	s.inputs = slices.Delete(s.inputs, 0, applied)
	if serial.After(owned.Ack, s.last) { // the server has stood in for some
		s.last = owned.Ack
	}
}

// unwritten returns the inputs that the upload has yet to be given. A resync that it has not
// had starts them again from there, since a predictor may mark an input after sending it.
func (s *inputSender) unwritten() []protocol.Input {
	first := slices.IndexFunc(s.inputs, func(in protocol.Input) bool {
		return !s.writing || serial.After(in.Seq, s.written) || in.Resync && in.Seq != s.resync
	})
	if first < 0 {
		return nil
	}
	return s.inputs[first:]
}

func (s *inputSender) markWritten(in *protocol.Input) {
	if s.writing, s.written = true, in.Seq; in.Resync {
		s.resync = in.Seq
	}
}

// batches packs the inputs into one report of version 1, or two if they do not all fit.
// Then the first has the oldest, which the server may be waiting for, and the second the newest.
func batches(senders []inputSender) (oldest, newest []protocol.Batch) {
	busy := 0
	for _, s := range senders {
		busy += min(len(s.inputs), 1)
	}
	for channel, s := range senders {
		if len(s.inputs) == 0 {
			continue
		}
		room := protocol.BatchRoom / busy
		n := protocol.Fit(s.inputs, room)
		oldest = append(oldest, protocol.Batch{Channel: channel, Inputs: s.inputs[:n]})
		if n < len(s.inputs) {
			rest := s.inputs[max(n, len(s.inputs)-n):]
			for protocol.Fit(rest, room) < len(rest) {
				rest = rest[1:]
			}
			newest = append(newest, protocol.Batch{Channel: channel, Inputs: rest})
		}
	}
	return oldest, newest
}
