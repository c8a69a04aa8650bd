package online

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

// linger is how long a client that is told to leave has to acknowledge its last events.
const linger = time.Second

// A Peer is one connection, as a server's game sees it. A client that reconnects is a new Peer.
// One that has left is still safe to use: what is sent to it is dropped.
type Peer struct {
	server   *Server
	link     *link
	messages *rate.Limiter
	id       uint64
	token    string
	inboxes  []inbox // by channel; nil but for inputs

	// These belong to the game's goroutine.
	owned  []protocol.Owned
	logs   []any // by channel; a stream's *netserver.SentLog[S]
	latest publication

	mu      sync.Mutex
	out     sender
	leaving error
}

func newPeer(s *Server, conn transport.Conn) *Peer {
	p := &Peer{server: s, link: newLink(context.Background(), conn), messages: rate.NewLimiter(maxMessageRate, maxMessageBurst)}
	p.inboxes, p.logs = make([]inbox, len(s.contract.channels)), make([]any, len(s.contract.channels))
	for i, c := range s.contract.channels {
		if c.kind == kindInput {
			p.inboxes[i] = c.newInbox(s.config.Inputs)
		}
	}
	p.out.budget = newBudget(conn.Kind())
	return p
}

// ID counts a server's peers from 1, and is never used again. It can serve as the ID of the
// peer's entity, in a game whose other entities keep clear of it.
func (p *Peer) ID() netclient.ID { return netclient.ID(p.id) }

// Token is what the client gave as [ClientConfig.Token].
func (p *Peer) Token() string { return p.token }

// RoundTrip is the smoothed round-trip time, or zero until it has been measured.
func (p *Peer) RoundTrip() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.budget.roundTrip
}

// Kick disconnects the client, which is shown the reason and does not come back by itself.
// Events already sent get up to a second to arrive. The next Tick reports that it has left.
func (p *Peer) Kick(reason string) { p.leave(fmt.Errorf("%w: %s", ErrKicked, reason)) }

// Err says why the client has left, or is nil if it has not.
func (p *Peer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.leaving != nil {
		return p.leaving
	}
	return context.Cause(p.link.ctx)
}

// leave ends the connection once its events have arrived.
func (p *Peer) leave(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.leaving == nil && p.link.ctx.Err() == nil {
		p.leaving = err
		p.out.backdate()
		timer := p.link.endAfter(linger, err)
		context.AfterFunc(p.link.ctx, func() { timer.Stop() })
		p.link.wake()
	}
}

// collect brings to the game's goroutine what the connection's have done since the last tick.
func (p *Peer) collect() {
	// Inputs first, so that every snapshot which they can name is then in the log.
	for _, in := range p.inboxes {
		if in != nil {
			in.collect()
		}
	}
	p.mu.Lock()
	notes := p.out.notes
	p.out.notes = nil
	p.mu.Unlock()
	for _, note := range notes {
		note()
	}
}
