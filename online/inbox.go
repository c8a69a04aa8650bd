package online

import (
	"fmt"
	"sync"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxArrived is how many inputs wait for the next tick. More are dropped, and come again.
const maxArrived = 1024

// An inbox takes one client's inputs of one channel from its connection to the game.
type inbox interface {
	receive([]protocol.Input) error // on the connection's goroutine
	collect()                       // on the game's
	ack() uint32                    // on the game's
}

type typedInbox[I any] struct {
	input *Input[I]
	queue *netserver.InputQueue[I]

	mu      sync.Mutex
	arrived []netclient.Input[I]
}

func (in *Input[I]) newInbox(config netserver.InputConfig) inbox {
	queue, _ := netserver.NewInputQueue[I](config) // Serve has checked the config
	return &typedInbox[I]{input: in, queue: queue}
}

func (b *typedInbox[I]) receive(inputs []protocol.Input) error {
	for _, in := range inputs {
		value, err := b.input.codec.Decode(in.Value)
		if err != nil {
			return fmt.Errorf("%v: %w", b.input.channel, err)
		}
		view := netclient.View{Time: in.View[0], From: in.View[1], To: in.View[2]}
		b.mu.Lock()
		if len(b.arrived) < maxArrived {
			b.arrived = append(b.arrived, netclient.Input[I]{Seq: in.Seq, Resync: in.Resync, View: view, Value: value})
		}
		b.mu.Unlock()
	}
	return nil
}

func (b *typedInbox[I]) collect() {
	b.mu.Lock()
	defer b.mu.Unlock()
	_ = b.queue.Push(b.arrived...) // those too far ahead come again
	b.arrived = b.arrived[:0]
}

func (b *typedInbox[I]) ack() uint32 { return b.queue.Ack() }
