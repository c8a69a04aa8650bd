package online

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/netlerp/netlerp/internal/protocol"
	"github.com/netlerp/netlerp/netclient"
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
	p := &Peer{server: s, link: newLink(context.Background(), conn), messages: newMessageLimit()}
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

func (p *Peer) receiveLoop() error {
	for {
		message, err := p.receive()
		if err != nil {
			return err
		}
		if protocol.IsHello(message) {
			continue // a repeat, which the next packet answers
		}
		if err := p.handle(message); err != nil {
			return malformed(err)
		}
	}
}

func (p *Peer) handle(message []byte) error {
	report, err := protocol.ParseReport(message)
	if err != nil {
		return err
	}
	for _, batch := range report.Batches {
		if !p.server.contract.has(batch.Channel, kindInput) {
			return fmt.Errorf("channel %d is not an input", batch.Channel)
		}
		if err := p.inboxes[batch.Channel].receive(batch.Inputs); err != nil {
			return err
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.link.now()
	if err := p.out.acknowledge(report, now); err != nil {
		return err
	}
	// Counted from the packet's sending, so that a client cannot fall ever further behind.
	if report.Seq > 0 {
		p.link.watchdog.Reset(p.out.budget.acked.at + p.server.config.Timeout - now)
	}
	if p.leaving != nil {
		p.link.wake()
	}
	return nil
}

func (p *Peer) sendLoop() error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var message []byte
	for {
		p.mu.Lock()
		now := p.link.now()
		leaving, flushed := p.leaving, len(p.out.events) == 0
		plan := p.out.plan(now)
		p.mu.Unlock()
		if leaving != nil && flushed {
			return leaving
		}

		packets := plan.packets() // the slow part, so outside the lock that the tick takes
		p.mu.Lock()
		p.out.commit(plan, packets, now)
		idle := p.out.idle(now)
		p.mu.Unlock()

		size := 0
		for _, packet := range packets {
			message = packet.Append(message[:0])
			if err := p.link.send(message); err != nil {
				return err
			}
			size += len(message)
		}
		p.server.count(func(st *ServerStats) {
			st.Sent += plan.sent
			st.Skipped += plan.skipped
			st.BytesSent += uint64(size)
		})
		if idle > 0 && !p.link.sleep(timer, idle) {
			return nil
		}
	}
}
