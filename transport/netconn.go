package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// A client lingers inside Close, since its process may exit right after.
	clientLinger = 250 * time.Millisecond

	// sendBuffer caps the bytes that wait for a WebSocket peer that has stopped
	// reading. Left alone, they grow to minutes of stale messages.
	sendBuffer = 64 << 10
)

var errOversize = fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, MaxMessage)

// A rawConn is one library's or browser's connection. Its calls may block for
// as long as the peer likes, until abort.
type rawConn interface {
	// read returns the next message, of which MaxMessage+1 bytes are enough.
	// The peer's goodbye is a *ClosedError.
	read() ([]byte, error)
	// write reports no error: read does, and knows the peer's reason.
	write(msg []byte)
	// closeGracefully sends the reason and waits until the peer has it.
	closeGracefully(reason string)
	// abort frees everything at once. It may be called again, and concurrently.
	abort(reason string)
}

// An inbox is a queue that drops its oldest message when it is full, so that
// a reader who falls behind catches up on what is fresh. It has one producer.
type inbox chan []byte

func (in inbox) put(msg []byte) {
	if len(in) == cap(in) {
		select {
		case <-in:
		default:
		}
	}
	in <- msg
}

// A netConn makes a Conn of a rawConn. Only its own two goroutines block on
// the network, so an ended context or a silent peer holds no caller up.
type netConn struct {
	kind    Kind
	raw     rawConn
	remote  netip.Addr // the client's, on a server
	inbox   inbox
	outbox  chan []byte
	release func() // frees a server's place; nil on a client

	once   sync.Once
	ended  chan struct{} // closed once err and reason are set
	err    error
	reason *string       // to tell the peer; nil if it has gone
	freed  chan struct{} // closed when run returns
}

func newNetConn(kind Kind, raw rawConn) *netConn {
	return &netConn{
		kind:   kind,
		raw:    raw,
		inbox:  make(inbox, maxQueue),
		outbox: make(chan []byte),
		ended:  make(chan struct{}),
		freed:  make(chan struct{}),
	}
}

// run moves messages until the connection ends. It then gives the goodbye
// time to arrive, for linger or until ctx ends, and frees the rawConn.
func (c *netConn) run(ctx context.Context, linger time.Duration) {
	defer close(c.freed)
	var loops sync.WaitGroup
	defer loops.Wait()
	ctx, said := context.WithCancel(ctx)
	loops.Go(c.readAll)
	loops.Go(func() {
		defer said()
		c.writeAll()
	})

	<-c.ended
	if c.reason == nil {
		c.raw.abort("")
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(linger):
	}
	c.raw.abort(*c.reason)
}

func (c *netConn) readAll() {
	for !isClosed(c.ended) {
		msg, err := c.raw.read()
		switch closed, ok := errors.AsType[*ClosedError](err); {
		case ok:
			c.end(&ClosedError{Reason: truncateReason(closed.Reason)}, nil)
		case err != nil:
			c.end(fmt.Errorf("transport: %s connection lost: %w", c.kind, err), nil)
		case len(msg) > MaxMessage:
			c.end(fmt.Errorf("transport: from the peer: %w", errOversize), new(errOversize.Error()))
		default:
			c.inbox.put(msg)
		}
	}
}

func (c *netConn) writeAll() {
	for {
		select {
		case msg := <-c.outbox:
			c.raw.write(msg)
		case <-c.ended:
			if c.reason != nil {
				c.raw.closeGracefully(*c.reason)
			}
			return
		}
	}
}

func (c *netConn) end(err error, reason *string) {
	c.once.Do(func() {
		c.err, c.reason = err, reason
		if c.release != nil {
			c.release()
		}
		close(c.ended)
	})
}

func (c *netConn) Kind() Kind { return c.kind }

func (c *netConn) RemoteAddr() netip.Addr { return c.remote }

func (c *netConn) Send(ctx context.Context, msg []byte) error {
	if err := checkSize(msg); err != nil {
		return err
	}
	if isClosed(c.ended) {
		return c.err
	}
	select {
	case c.outbox <- bytes.Clone(msg):
		return nil
	case <-c.ended:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *netConn) Receive(ctx context.Context) ([]byte, error) {
	if !isClosed(c.ended) {
		select {
		case msg := <-c.inbox:
			return msg, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-c.ended:
		}
	}
	if c.reason == nil && len(c.inbox) > 0 { // the peer's last words
		return <-c.inbox, nil
	}
	return nil, c.err
}

func (c *netConn) Close(reason string) error {
	c.end(net.ErrClosed, new(truncateReason(reason)))
	if c.release == nil {
		<-c.freed
	}
	return nil
}
