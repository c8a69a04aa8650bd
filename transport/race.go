package transport

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// An attempt is one way to connect.
type attempt[T any] func(context.Context) (T, error)

// race starts the attempts in order, each when the one before has run for delay
// or any has failed. The first to succeed wins, and a later success goes to
// discard. An untrusted certificate ends them all, since a way round it would be
// a downgrade. No attempt is still running when race returns.
func race[T any](ctx context.Context, attempts []attempt[T], delay time.Duration, discard func(T)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithCancel(ctx)
	results, running := make(chan result), 0
	defer func() {
		cancel()
		for range running {
			if late := <-results; late.err == nil {
				discard(late.value)
			}
		}
	}()

	var failed result
	for len(attempts) > 0 || running > 0 {
		var startNext <-chan time.Time
		if len(attempts) > 0 {
			go func(try attempt[T]) {
				value, err := try(ctx)
				results <- result{value, err}
			}(attempts[0])
			attempts, running, startNext = attempts[1:], running+1, time.After(delay)
		}
		select {
		case <-startNext:
		case r := <-results:
			running--
			switch {
			case r.err == nil || errors.Is(r.err, ErrCertificate):
				return r.value, r.err
			case failed.err != nil:
				r.err = fmt.Errorf("%w; %w", failed.err, r.err)
			}
			if failed = r; ctx.Err() != nil {
				attempts = nil
			}
		}
	}
	return failed.value, failed.err
}
