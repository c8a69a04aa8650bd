package transport

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
)

// maxBacklog is how many connections may wait for Accept.
const maxBacklog = 1024

// The reasons that a listener gives when it refuses or closes a connection.
const (
	reasonFull        = "server full"
	reasonAddressFull = reasonFull + ": too many connections from this address"
	reasonDraining    = "server draining"
	reasonShutdown    = "server shutting down"
)

// An acceptQueue admits a listener's connections, holds them for Accept, and
// keeps track of them until they close.
type acceptQueue struct {
	quota    *quota
	backlog  chan Conn
	closed   chan struct{}
	draining atomic.Bool

	mu   sync.Mutex
	open map[Conn]struct{}
}

func newAcceptQueue(limit, limitPerAddr int) *acceptQueue {
	return &acceptQueue{
		quota:   newQuota(limit, limitPerAddr),
		backlog: make(chan Conn, maxBacklog),
		closed:  make(chan struct{}),
		open:    map[Conn]struct{}{},
	}
}

// admit queues c for accept, or closes it with the reason why not.
func (q *acceptQueue) admit(c Conn) {
	if refusal := q.add(c); refusal != "" {
		c.Close(refusal)
	}
}

func (q *acceptQueue) add(c Conn) (refusal string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if refusal := q.refusal(); refusal != "" {
		return refusal
	}
	if len(q.backlog) == maxBacklog {
		return reasonFull
	}
	if refusal := q.quota.acquire(RemoteAddr(c)); refusal != "" {
		return refusal
	}
	q.open[c] = struct{}{}
	q.backlog <- c
	return ""
}

// remove frees c's place, if it was admitted.
func (q *acceptQueue) remove(c Conn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, admitted := q.open[c]; admitted {
		delete(q.open, c)
		q.quota.release(RemoteAddr(c))
	}
}

func (q *acceptQueue) accept(ctx context.Context) (Conn, error) {
	if isClosed(q.closed) {
		return nil, net.ErrClosed
	}
	select {
	case c := <-q.backlog:
		return c, nil
	case <-q.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// refusal says why no connection will be admitted again. It is empty until
// drain or close.
func (q *acceptQueue) refusal() string {
	switch {
	case isClosed(q.closed):
		return reasonShutdown
	case q.draining.Load():
		return reasonDraining
	}
	return ""
}

// drain refuses later connections.
func (q *acceptQueue) drain() { q.draining.Store(true) }

// close closes the open connections and refuses later ones.
func (q *acceptQueue) close() {
	q.mu.Lock()
	if !isClosed(q.closed) {
		close(q.closed)
	}
	open := slices.Collect(maps.Keys(q.open))
	q.mu.Unlock()
	for _, c := range open {
		c.Close(reasonShutdown)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
