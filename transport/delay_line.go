package transport

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netlerp/netlerp/netclient/netsim"
)

// A delayLine runs a netsim.Link in real time, between one goroutine that puts and
// one that takes.
type delayLine struct {
	wanted  *atomic.Pointer[netsim.Profile] // the Simulator's current profile, already checked
	start   time.Time
	changed chan struct{}
	timer   *time.Timer

	mu      sync.Mutex
	profile *netsim.Profile
	link    *netsim.Link[[]byte]
	err     error // what take returns once nothing is in flight
	aborted bool  // take returns err at once
}

func newDelayLine(wanted *atomic.Pointer[netsim.Profile], seed uint64) *delayLine {
	l := &delayLine{wanted: wanted, profile: wanted.Load(), start: time.Now(), changed: make(chan struct{}, 1), timer: time.NewTimer(0)}
	l.link, _ = netsim.NewLink[[]byte](*l.profile, seed)
	return l
}

func (l *delayLine) put(msg []byte) {
	l.change(func() {
		if wanted := l.wanted.Load(); wanted != l.profile {
			l.profile = wanted
			_ = l.link.SetProfile(*wanted)
		}
		l.link.Send(time.Since(l.start), msg)
	})
}

// close ends the line after the messages in flight.
func (l *delayLine) close(err error) {
	l.change(func() {
		if l.err == nil {
			l.err = err
		}
	})
}

// abort ends the line now.
func (l *delayLine) abort(err error) { l.change(func() { l.err, l.aborted = err, true }) }

func (l *delayLine) change(f func()) {
	l.mu.Lock()
	f()
	l.mu.Unlock()
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// take waits for the next arrival.
func (l *delayLine) take(ctx context.Context) ([]byte, error) {
	for {
		if msg, ok, err := l.poll(); ok || err != nil {
			return msg, err
		}
		select {
		case <-l.timer.C:
		case <-l.changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// poll returns a message that has arrived, or sets the timer for the next.
func (l *delayLine) poll() (msg []byte, ok bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next, inFlight := l.link.Next()
	if !inFlight || l.aborted {
		return nil, false, l.err
	}
	now := time.Since(l.start)
	for _, msg := range l.link.Receive(now) {
		return bytes.Clone(msg), true, nil // a duplicate shares its bytes
	}
	l.timer.Reset(next - now)
	return nil, false, nil
}
