package transport

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"net"
	"sync"
)

// Memory is a [Listener] within one process, for tests and single-player
// games. It loses nothing, keeps order, starts no goroutine and works inside
// testing/synctest. Send blocks while 256 messages wait for the peer.
type Memory struct{ queue *acceptQueue }

// NewMemory returns a Memory that is listening.
func NewMemory() *Memory { return &Memory{queue: newAcceptQueue(math.MaxInt, 0)} }

// Dial is the [Dialer] for m. It does not wait for Accept.
func (m *Memory) Dial(ctx context.Context) (Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if isClosed(m.queue.closed) {
		return nil, fmt.Errorf("transport: dial memory: %w", net.ErrClosed)
	}
	client, server := newMemoryPair()
	server.release = func() { m.queue.remove(server) }
	m.queue.admit(server)
	return client, nil
}

// Accept implements [Listener].
func (m *Memory) Accept(ctx context.Context) (Conn, error) { return m.queue.accept(ctx) }

// Drain closes every later connection with the reason "server draining". Open
// connections carry on.
func (m *Memory) Drain() { m.queue.drain() }

// Close implements [Listener].
func (m *Memory) Close() error {
	m.queue.close()
	return nil
}

type memoryConn struct {
	peer    *memoryConn
	inbox   chan []byte
	release func()

	once   sync.Once
	closed chan struct{}
	reason string // set before closed is
}

func newMemoryPair() (a, b *memoryConn) {
	end := func() *memoryConn {
		return &memoryConn{inbox: make(chan []byte, maxQueue), release: func() {}, closed: make(chan struct{})}
	}
	a, b = end(), end()
	a.peer, b.peer = b, a
	return a, b
}

func (c *memoryConn) Kind() Kind { return KindMemory }

func (c *memoryConn) Send(ctx context.Context, msg []byte) error {
	if err := checkSize(msg); err != nil {
		return err
	}
	if err := c.err(); err != nil {
		return err
	}
	msg = bytes.Clone(msg)
	select {
	case c.peer.inbox <- msg: // much cheaper alone than in the select below
		return nil
	default:
	}
	select {
	case c.peer.inbox <- msg:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.closed:
	case <-c.peer.closed:
	}
	return c.err()
}

func (c *memoryConn) Receive(ctx context.Context) ([]byte, error) {
	if isClosed(c.closed) {
		return nil, net.ErrClosed
	}
	select {
	case msg := <-c.inbox:
		return msg, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.closed:
	case <-c.peer.closed:
		if len(c.inbox) > 0 {
			return <-c.inbox, nil
		}
	}
	return nil, c.err()
}

func (c *memoryConn) Close(reason string) error {
	c.once.Do(func() {
		c.reason = truncateReason(reason)
		close(c.closed)
		c.release()
	})
	return nil
}

func (c *memoryConn) err() error {
	switch {
	case isClosed(c.closed):
		return net.ErrClosed
	case isClosed(c.peer.closed):
		return &ClosedError{Reason: c.peer.reason}
	}
	return nil
}
