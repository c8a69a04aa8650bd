package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// clientLinger is how long a client's Close waits for its reason to arrive,
	// since the process may exit right after.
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
	// If the peer has closed on purpose, the error is a *ClosedError.
	read() ([]byte, error)
	// write does not keep msg. It reports no error: read does, and knows the
	// peer's reason.
	write(msg []byte)
	// closeGracefully sends the reason and waits until the peer has it.
	closeGracefully(reason string)
	// abort frees everything at once. It may be called again, and concurrently.
	abort(reason string)
}

// A netConn makes a Conn of a rawConn. Only its own two goroutines block on
// the network, so an ended context or a silent peer holds no caller up.
type netConn struct {
	kind    Kind
	raw     rawConn
	remote  netip.Addr // the client's, on a server
	release func()     // frees a server's place; nil on a client
	inbox   *inbox
	outbox  chan *[]byte // from sendBuffers; nil only wakes the writer

	once   sync.Once
	ended  context.Context // its cause is what Send and Receive return
	cancel context.CancelCauseFunc
	reason *string       // to tell the peer; nil if it has gone. Set before ended is
	freed  chan struct{} // closed when run returns
}

// sendBuffers hold messages between Send and the writer.
var sendBuffers = sync.Pool{New: func() any { return new([]byte) }}

func newNetConn(kind Kind, raw rawConn) *netConn {
	c := &netConn{kind: kind, raw: raw, inbox: newInbox(), outbox: make(chan *[]byte, 1), freed: make(chan struct{})}
	c.ended, c.cancel = context.WithCancelCause(context.Background())
	return c
}

// run moves messages until the connection ends. It then gives the reason time
// to arrive, for linger or until ctx ends, and frees the rawConn.
func (c *netConn) run(ctx context.Context, linger time.Duration) {
	defer close(c.freed)
	ctx, writerDone := context.WithCancel(ctx)
	aborted := make(chan struct{})
	context.AfterFunc(c.ended, func() {
		defer close(aborted)
		c.abortAfter(ctx, linger)
	})
	var reader sync.WaitGroup
	reader.Go(c.readLoop)
	c.writeLoop()
	writerDone()
	reader.Wait()
	<-aborted
}

func (c *netConn) abortAfter(ctx context.Context, linger time.Duration) {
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

func (c *netConn) readLoop() {
	for c.ended.Err() == nil {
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

// writeLoop writes what Send has taken, and then the reason for closing.
func (c *netConn) writeLoop() {
	for c.ended.Err() == nil || len(c.outbox) > 0 {
		if buffer := <-c.outbox; buffer != nil {
			c.raw.write(*buffer)
			sendBuffers.Put(buffer)
		}
	}
	if c.reason != nil {
		c.raw.closeGracefully(*c.reason)
	}
}

func (c *netConn) end(err error, reason *string) {
	c.once.Do(func() {
		if c.release != nil {
			c.release()
		}
		c.reason = reason
		c.cancel(err)
		c.inbox.close(err)
		c.offer(nil)
	})
}

// offer hands a buffer to the writer, unless one is waiting already.
func (c *netConn) offer(buffer *[]byte) bool {
	select {
	case c.outbox <- buffer:
		return true
	default:
		return false
	}
}

func (c *netConn) Kind() Kind { return c.kind }

func (c *netConn) RemoteAddr() netip.Addr { return c.remote }

func (c *netConn) Send(ctx context.Context, msg []byte) error {
	if err := checkSize(msg); err != nil {
		return err
	}
	if c.ended.Err() != nil {
		return context.Cause(c.ended)
	}
	buffer := sendBuffers.Get().(*[]byte)
	*buffer = append((*buffer)[:0], msg...)
	if c.offer(buffer) {
		return nil
	}
	select {
	case c.outbox <- buffer:
		return nil
	case <-c.ended.Done():
		return context.Cause(c.ended)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Receive still returns what came before the peer closed, but nothing once this
// side has.
func (c *netConn) Receive(ctx context.Context) ([]byte, error) {
	switch {
	case c.ended.Err() == nil:
		return c.inbox.take(ctx)
	case c.reason == nil:
		return c.inbox.take(context.Background())
	}
	return nil, context.Cause(c.ended)
}

func (c *netConn) Close(reason string) error {
	c.end(net.ErrClosed, new(truncateReason(reason)))
	if c.release == nil {
		<-c.freed
	}
	return nil
}
