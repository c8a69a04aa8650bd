package transport

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"
)

// maxBacklog is how many connections may wait for Accept.
const maxBacklog = 1024

// The reasons that a listener gives on its own account.
const (
	reasonFull     = "server full"
	reasonShutdown = "server shutting down"
)

// A roster is a listener's list of open connections.
type roster struct {
	limit   int
	backlog chan Conn
	closed  chan struct{}

	mu   sync.Mutex
	open map[Conn]struct{}
}

func newRoster(limit int) *roster {
	return &roster{
		limit:   limit,
		backlog: make(chan Conn, maxBacklog),
		closed:  make(chan struct{}),
		open:    map[Conn]struct{}{},
	}
}

// admit queues c for accept, or closes it with the reason why not.
func (r *roster) admit(c Conn) {
	if refusal := r.add(c); refusal != "" {
		c.Close(refusal)
	}
}

func (r *roster) add(c Conn) (refusal string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case isClosed(r.closed):
		return reasonShutdown
	case len(r.open) >= r.limit || len(r.backlog) == maxBacklog:
		return reasonFull
	}
	r.open[c] = struct{}{}
	r.backlog <- c
	return ""
}

func (r *roster) remove(c Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, c)
}

func (r *roster) accept(ctx context.Context) (Conn, error) {
	if isClosed(r.closed) {
		return nil, net.ErrClosed
	}
	select {
	case c := <-r.backlog:
		return c, nil
	case <-r.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// close closes the open connections and refuses later ones.
func (r *roster) close() {
	r.mu.Lock()
	if !isClosed(r.closed) {
		close(r.closed)
	}
	open := slices.Collect(maps.Keys(r.open))
	r.mu.Unlock()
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
