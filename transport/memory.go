package transport

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"sync"
)

const (
	memoryBacklog = 256 // connections that wait for Accept before Dial blocks
	memoryQueue   = 256 // messages that wait for Receive before Send blocks
)

// Memory is a [Listener] within one process, for tests and single-player
// games. It loses nothing, keeps order, starts no goroutine and works inside
// testing/synctest. Send blocks while 256 messages wait for the peer.
type Memory struct {
	backlog chan Conn
	closed  chan struct{}

	mu   sync.Mutex
	open map[*memoryConn]struct{} // the server's ends; nil once closed
}

// NewMemory returns a Memory that is listening.
func NewMemory() *Memory {
	return &Memory{
		backlog: make(chan Conn, memoryBacklog),
		closed:  make(chan struct{}),
		open:    map[*memoryConn]struct{}{},
	}
}

// Dial is the [Dialer] for m. It does not wait for Accept, unless 256
// connections already do.
func (m *Memory) Dial(ctx context.Context) (Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	client, server := newMemoryPair()
	server.release = func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.open, server)
	}
	m.mu.Lock()
	listening := m.open != nil
	if listening {
		m.open[server] = struct{}{}
	}
	m.mu.Unlock()
	if listening {
		select {
		case m.backlog <- server:
			return client, nil
		case <-ctx.Done():
			server.release()
			return nil, ctx.Err()
		case <-m.closed:
		}
	}
	return nil, fmt.Errorf("transport: dial memory: %w", net.ErrClosed)
}

// Accept implements [Listener].
func (m *Memory) Accept(ctx context.Context) (Conn, error) {
	return accept(ctx, m.backlog, m.closed)
}

// Close implements [Listener].
func (m *Memory) Close() error {
	m.mu.Lock()
	open := m.open
	m.open = nil
	m.mu.Unlock()
	if open == nil {
		return nil
	}
	close(m.closed)
	for c := range open {
		c.Close(reasonShutdown)
	}
	return nil
}

func accept(ctx context.Context, backlog <-chan Conn, closed <-chan struct{}) (Conn, error) {
	select {
	case <-closed:
		return nil, net.ErrClosed
	default:
	}
	select {
	case c := <-backlog:
		return c, nil
	case <-closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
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
		return &memoryConn{inbox: make(chan []byte, memoryQueue), release: func() {}, closed: make(chan struct{})}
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
	select {
	case c.peer.inbox <- bytes.Clone(msg):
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
		c.reason = clipReason(reason)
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

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
