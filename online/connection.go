package online

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netlerp/netlerp/transport"
)

const (
	defaultTimeout   = 10 * time.Second
	handshakeTimeout = 5 * time.Second
)

// A connection is a transport.Conn with a clock, a timeout and a reason for ending, at either end.
type connection struct {
	conn  transport.Conn
	start time.Time
	ctx   context.Context
	end   context.CancelCauseFunc // never waits; the first error wins

	dialect dialect

	timeout   atomic.Int64 // a Duration; zero during the handshake
	lastHeard atomic.Int64 // a Duration since start

	wakeup chan struct{} // for the goroutine that sends
	// These belong to that goroutine.
	alarm   *time.Timer
	alarmAt time.Duration
}

// newConnection returns a connection that ends with ctx, or if the handshake takes too long.
func newConnection(ctx context.Context, conn transport.Conn) *connection {
	c := &connection{conn: conn, start: time.Now(), wakeup: make(chan struct{}, 1)}
	c.ctx, c.end = context.WithCancelCause(ctx)
	c.alarm = time.AfterFunc(0, c.wake)
	return c
}

// run runs the loops until one returns or the connection is ended. It then closes the
// connection, waits for the loops, and says why it ended.
func (c *connection) run(loops ...func() error) error {
	var wg sync.WaitGroup
	for _, loop := range loops {
		wg.Go(func() { c.end(fromReason(loop())) })
	}
	c.watch()
	err := context.Cause(c.ctx)
	c.wake()
	c.conn.Close(reason(err))
	wg.Wait()
	c.alarm.Stop()
	return err
}

// watch waits for the connection to end, and ends it if it times out.
func (c *connection) watch() {
	for {
		timeout := time.Duration(c.timeout.Load())
		left := time.Duration(c.lastHeard.Load()) + timeout - c.now()
		switch {
		case timeout == 0 && c.now() >= handshakeTimeout:
			c.end(fmt.Errorf("%w: no handshake within %v", ErrTimeout, handshakeTimeout))
		case timeout == 0:
			left = min(handshakeTimeout-c.now(), minTimeout)
		case left <= 0:
			c.end(fmt.Errorf("%w: no answer for %v", ErrTimeout, timeout))
		}
		if c.ctx.Err() != nil {
			return
		}
		select {
		case <-c.ctx.Done():
			return
		case <-time.After(left):
		}
	}
}

// established ends the handshake. From here on, the connection times out unless heardAt is called.
func (c *connection) established(timeout time.Duration) {
	c.heardAt(c.now())
	c.timeout.Store(int64(timeout))
}

func (c *connection) heardAt(t time.Duration) { c.lastHeard.Store(int64(t)) }

// send and receive are unblocked by run's Close. A context would close the connection
// without giving the reason.
func (c *connection) send(message []byte) error {
	err := c.conn.Send(context.Background(), message)
	if err != nil {
		select { // the receiver may be about to learn the other end's reason
		case <-c.ctx.Done():
		case <-time.After(time.Second):
		}
	}
	return err
}

func (c *connection) receive() ([]byte, error) {
	message, err := c.conn.Receive(context.Background())
	if errors.Is(err, transport.ErrTooLarge) {
		return nil, malformed(err)
	}
	return message, err
}

func (c *connection) now() time.Duration { return time.Since(c.start) }

func (c *connection) wake() {
	select {
	case c.wakeup <- struct{}{}:
	default:
	}
}

// sleep waits for a wake, or until a time at the latest. It reports false once the connection has
// ended. An alarm that is set for earlier is left to ring, which is cheaper than moving it each time.
func (c *connection) sleep(now, until time.Duration) bool {
	if c.alarmAt <= now || until < c.alarmAt {
		c.alarmAt = until
		c.alarm.Reset(until - now)
	}
	if c.ctx.Err() == nil {
		<-c.wakeup
	}
	return c.ctx.Err() == nil
}
