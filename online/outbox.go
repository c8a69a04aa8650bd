package online

import (
	"time"

	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// An outbox holds the inputs of one channel until the server has applied them.
type outbox struct {
	entity   netclient.ID
	assigned bool
	inputs   []protocol.Input

	last  uint32      // the number that add gave last
	times []time.Time // when add took each of inputs; it may have older ones too
}

// add numbers an input and queues it.
func (o *outbox) add(in protocol.Input, now time.Time) {
	const backlog, age = 10, time.Second
	n := len(o.inputs)
	if n > len(o.times) || n >= protocol.MaxBatch || n >= backlog && now.Sub(o.times[len(o.times)-n]) > age {
		o.inputs, in.Resync = nil, true
	}
	o.last++
	in.Seq = o.last
	o.times = append(o.times[len(o.times)-len(o.inputs):], now)
	o.inputs = append(o.inputs, in)
}

// replace takes inputs that are numbered already.
func (o *outbox) replace(inputs []protocol.Input) {
	if o.inputs, o.times = inputs, nil; len(inputs) > 0 {
		o.last = inputs[len(inputs)-1].Seq
	}
}

func (o *outbox) acknowledge(owned protocol.Owned) {
	o.entity, o.assigned = netclient.ID(owned.ID), true
	for len(o.inputs) > 0 && !serial.After(o.inputs[0].Seq, owned.Ack) {
		o.inputs = o.inputs[1:]
	}
}

// batches packs the outboxes into one report's worth of inputs, or two if they do not all fit.
// Then the first has the oldest, which the server may be waiting for, and the second the newest.
func batches(outboxes []outbox) (oldest, newest []protocol.Batch) {
	busy := 0
	for _, o := range outboxes {
		busy += min(len(o.inputs), 1)
	}
	for channel, o := range outboxes {
		if len(o.inputs) == 0 {
			continue
		}
		room := protocol.BatchRoom / busy
		n := protocol.Fit(o.inputs, room)
		oldest = append(oldest, protocol.Batch{Channel: channel, Inputs: o.inputs[:n]})
		if n < len(o.inputs) {
			rest := o.inputs[max(n, len(o.inputs)-n):]
			for protocol.Fit(rest, room) < len(rest) {
				rest = rest[1:]
			}
			newest = append(newest, protocol.Batch{Channel: channel, Inputs: rest})
		}
	}
	return oldest, newest
}
