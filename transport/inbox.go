package transport

import (
	"context"
	"sync"
)

// maxQueue is how many messages may wait for Receive.
const maxQueue = 256

// An inbox is a queue that drops its oldest message when it is full, so that
// a reader who falls behind catches up on what is fresh.
type inbox struct {
	messages chan []byte

	mu  sync.Mutex
	err error // set before messages is closed
}

func newInbox() *inbox { return &inbox{messages: make(chan []byte, maxQueue)} }

// put never blocks, and does nothing after close.
func (in *inbox) put(msg []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err != nil {
		return
	}
	if len(in.messages) == maxQueue {
		select {
		case <-in.messages:
		default:
		}
	}
	in.messages <- msg
}

// close makes take return err once no message is left. Later calls do nothing.
func (in *inbox) close(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err == nil {
		in.err = err
		close(in.messages)
	}
}

// take waits for the oldest message.
func (in *inbox) take(ctx context.Context) ([]byte, error) {
	var msg []byte
	var ok bool
	if ctx.Done() == nil {
		msg, ok = <-in.messages // much cheaper than a select
	} else {
		select {
		case msg, ok = <-in.messages:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if !ok {
		return nil, in.err
	}
	return msg, nil
}
