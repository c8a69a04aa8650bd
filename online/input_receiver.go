package online

import (
	"fmt"
	"sync"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxArrived is how many inputs wait for the next tick. It is more than a client keeps
// unacknowledged, so one that passes it is dropped with no loss.
const maxArrived = 1024

// An inputReceiver takes one client's inputs of one channel from its connection to the game.
// All but receive are for the game's goroutine.
type inputReceiver interface {
	receive(item *protocol.Item, plain bool) error
	collect(now time.Duration)
	acks() (applied, received uint32)
	// restart forgets every input, and refuses those given before the client's latest change of room.
	restart(moves uint64)
}

type typedReceiver[I any] struct {
	input   *Input[I]
	config  netserver.InputConfig
	queue   *netserver.InputQueue[I]
	started bool // the queue's clock

	mu      sync.Mutex
	moves   uint64
	arrived []netclient.Input[I]
}

func (in *Input[I]) newReceiver(config netserver.InputConfig) inputReceiver {
	if in.config != nil {
		config = *in.config
	}
	r := &typedReceiver[I]{input: in, config: config}
	r.restart(0)
	return r
}

func (r *typedReceiver[I]) restart(moves uint64) {
	r.queue, _ = netserver.NewInputQueue[I](r.config) // Serve has checked the config
	r.mu.Lock()
	defer r.mu.Unlock()
	r.moves, r.arrived, r.started = moves, nil, false
}

func (r *typedReceiver[I]) receive(item *protocol.Item, plain bool) error {
	value, err := codecFor(r.input.codec, plain).Decode(item.Value)
	if err != nil {
		return fmt.Errorf("%v: %w", r.input.channel, err)
	}
	view := netclient.View{Time: item.View[0], From: item.View[1], To: item.View[2], Detail: item.Detail}
	r.mu.Lock()
	defer r.mu.Unlock()
	if item.Moves == r.moves && len(r.arrived) < maxArrived {
		r.arrived = append(r.arrived, netclient.Input[I]{Seq: item.Seq, Resync: item.Resync, View: view, Value: value})
	}
	return nil
}

func (r *typedReceiver[I]) collect(now time.Duration) {
	if !r.started && !r.config.StandIn {
		r.started = true
		for range r.queue.Due(now) { // it is empty; from here on the client saves up time
			continue
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.queue.Push(r.arrived...) // a client that is too far ahead resynchronises
	r.arrived = r.arrived[:0]
}

func (r *typedReceiver[I]) acks() (applied, received uint32) {
	return r.queue.Ack(), r.queue.Received()
}
