package transport

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// headStart is how long WebTransport is tried alone: enough to repeat a lost
// first packet, and too short for a player to mind.
const headStart = 500 * time.Millisecond

// fallBack dials first, and also second once first has failed or used up its
// lead. The earlier connection wins. An untrusted certificate ends both, since
// a way round it would be a downgrade.
func fallBack(ctx context.Context, first Dialer, lead time.Duration, second Dialer) (Conn, error) {
	type result struct {
		conn Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results, firstFailed := make(chan result), make(chan struct{})
	go func() {
		c, err := first(ctx)
		results <- result{c, err}
	}()
	go func() {
		select {
		case <-time.After(lead):
		case <-firstFailed:
		case <-ctx.Done():
			results <- result{err: ctx.Err()}
			return
		}
		c, err := second(ctx)
		results <- result{c, err}
	}()

	a := <-results
	if a.err == nil || errors.Is(a.err, ErrCertificate) {
		cancel()
		if b := <-results; b.err == nil {
			b.conn.Close("connected another way")
		}
		return a.conn, a.err
	}
	close(firstFailed)
	b := <-results
	if b.err != nil {
		return nil, fmt.Errorf("%w; %w", a.err, b.err)
	}
	return b.conn, nil
}
