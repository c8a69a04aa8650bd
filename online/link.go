package online

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/netlerp/netlerp/transport"
)

const (
	defaultTimeout   = 10 * time.Second
	handshakeTimeout = 5 * time.Second
)

// A link is the life of one connection, at either end.
type link struct {
	conn     transport.Conn
	start    time.Time
	ctx      context.Context
	end      context.CancelCauseFunc // never waits; the first error wins
	wakeup   chan struct{}           // for the goroutine that sends
	watchdog *time.Timer
}

// newLink returns a link that ends with ctx, or if the handshake takes too long.
func newLink(ctx context.Context, conn transport.Conn) *link {
	l := &link{conn: conn, start: time.Now(), wakeup: make(chan struct{}, 1)}
	l.ctx, l.end = context.WithCancelCause(ctx)
	l.watchdog = l.endAfter(handshakeTimeout, fmt.Errorf("%w: no handshake within %v", ErrTimeout, handshakeTimeout))
	return l
}

func (l *link) endAfter(d time.Duration, err error) *time.Timer {
	return time.AfterFunc(d, func() { l.end(err) })
}

// run runs the loops until one returns or the link is ended. It then closes the connection,
// waits for the loops, and says why it ended.
func (l *link) run(loops ...func() error) error {
	var wg sync.WaitGroup
	for _, loop := range loops {
		wg.Go(func() { l.end(heard(loop())) })
	}
	<-l.ctx.Done()
	err := context.Cause(l.ctx)
	l.conn.Close(reason(err))
	wg.Wait()
	l.watchdog.Stop()
	return err
}

// established swaps the handshake's deadline for one that the caller must keep resetting.
func (l *link) established(timeout time.Duration) {
	l.watchdog.Stop()
	l.watchdog = l.endAfter(timeout, fmt.Errorf("%w: no answer for %v", ErrTimeout, timeout))
}

// send and receive are unblocked by run's Close. A context would close the connection
// without giving the reason.
func (l *link) send(message []byte) error {
	err := l.conn.Send(context.Background(), message)
	if err != nil {
		select { // the receiver may be about to learn the other end's reason
		case <-l.ctx.Done():
		case <-time.After(time.Second):
		}
	}
	return err
}

func (l *link) receive() ([]byte, error) {
	message, err := l.conn.Receive(context.Background())
	if errors.Is(err, transport.ErrTooLarge) {
		return nil, malformed(err)
	}
	return message, err
}

func (l *link) now() time.Duration { return time.Since(l.start) }

func (l *link) wake() {
	select {
	case l.wakeup <- struct{}{}:
	default:
	}
}

// sleep waits for a wake, or for d. It reports false once the link has ended.
func (l *link) sleep(timer *time.Timer, d time.Duration) bool {
	timer.Reset(d)
	select {
	case <-l.wakeup:
	case <-timer.C:
	case <-l.ctx.Done():
	}
	return l.ctx.Err() == nil
}
