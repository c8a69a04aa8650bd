package online

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

// linger is how long a connection that is closing waits for its last events or commands to be acknowledged.
const linger = time.Second

// A Peer is one connection, as a server's game sees it. A client that reconnects is a new Peer.
// One that has left is still safe to use: what is sent to it is dropped.
type Peer struct {
	server   *Server
	conn     *connection
	id       uint64
	token    string
	inputs   []inputReceiver  // by channel; nil but for inputs
	commands *commandReceiver // nil if the schema has none

	// These belong to the goroutine that receives.
	guard  floodGuard
	upload uploadReceiver

	// These belong to the game's goroutine.
	room      *Room
	enteredAt time.Time // zero once it has been shown all of the room's streams
	latest    publication
	owned     []protocol.Owned // in order of channel
	shown     []shownSnapshots // by channel
	logs      []sentLog        // by channel
	logging   []sentSnapshot   // a buffer, which takes turns with the sender's
	reported  bool             // by Tick, as left

	mu      sync.Mutex
	out     sender
	leaving error
}

func newPeer(s *Server, conn transport.Conn) *Peer {
	p := &Peer{server: s, conn: newConnection(context.Background(), conn), guard: newFloodGuard(s.schema)}
	p.inputs, p.logs = make([]inputReceiver, len(s.schema.channels)), make([]sentLog, len(s.schema.channels))
	p.shown = make([]shownSnapshots, len(s.schema.channels))
	p.out.flow = newFlowControl(conn.Kind())
	return p
}

// ID counts a server's peers from 1, and is never used again. It can serve as the ID of the
// peer's entity, in a game whose other entities keep clear of it.
func (p *Peer) ID() netclient.ID { return netclient.ID(p.id) }

// Token is what the client gave as [ClientConfig.Token].
func (p *Peer) Token() string { return p.token }

// Addr is the client's address, as [transport.RemoteAddr] gives it. It is zero in memory.
func (p *Peer) Addr() netip.Addr { return transport.RemoteAddr(p.conn.conn) }

// RoundTrip is the smoothed round-trip time, or zero until it has been measured.
func (p *Peer) RoundTrip() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.flow.roundTrip
}

// Kick disconnects the client, which is shown the reason and does not come back by itself.
// Events already sent get up to a second to arrive. The next Tick reports that it has left.
func (p *Peer) Kick(reason string) {
	p.leave(fmt.Errorf("%w: %s", ErrKicked, reason))
}

// Err says why the client has left, or is nil if it has not.
func (p *Peer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.leaving != nil || p.conn.ctx.Err() == nil {
		return p.leaving
	}
	return context.Cause(p.conn.ctx)
}

// leave ends the connection once its events have arrived.
func (p *Peer) leave(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.leaving == nil && p.conn.ctx.Err() == nil {
		p.leaving = err
		p.out.backdate()
		timer := time.AfterFunc(linger, func() { p.conn.end(err) })
		context.AfterFunc(p.conn.ctx, func() { timer.Stop() })
		p.conn.wake()
	}
}

// collect brings to the game's goroutine what the connection's have done since the last tick.
// zero is the real time at which the game's clock would have read 0.
func (p *Peer) collect(zero time.Time) {
	// Inputs first, so that every snapshot which they can name is then in the log.
	for _, in := range p.inputs {
		if in != nil {
			in.collect(p.server.now, zero)
		}
	}
	p.collectCommands()

	p.mu.Lock()
	p.logging, p.out.unlogged = p.out.unlogged, p.logging[:0]
	oldest := p.out.oldest
	p.mu.Unlock()
	for _, sent := range p.logging {
		if log := p.logs[sent.channel]; log != nil && sent.moves == p.latest.moves {
			log.add(sent.Snapshot)
		}
	}
	clear(p.logging)
	if oldest != nil {
		for channel := range p.shown {
			p.shown[channel].freeBefore(oldest.Snapshots[channel])
		}
	}
}
