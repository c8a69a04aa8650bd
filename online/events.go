package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// Events is a channel that carries one type of event from server to client. While a connection
// lasts, each event arrives once and in order, whatever is lost.
type Events[E any] struct {
	channel *channel
	codec   channelCodec[E]
}

// DeclareEvents adds an event channel to a schema. A nil codec means [wire.Struct].
// An event may take 1,024 bytes.
func DeclareEvents[E any](schema *Schema, name string, codec wire.Codec[E]) *Events[E] {
	c := &channel{schema: schema, kind: kindEvents, name: name}
	return &Events[E]{c, declare(c, codec)}
}

// Send stamps an event with the time of this tick, and queues it for one client. It goes out
// with the next [Server.Publish]. A client that falls 256 KiB of events behind is dropped.
// If the peer has left, the event goes nowhere, and [Peer.Err] says why.
func (e *Events[E]) Send(to *Peer, event E) error { return e.send(to.server, event, to) }

// Broadcast is Send to all of [Server.Peers] that are still there, whatever their room.
func (e *Events[E]) Broadcast(s *Server, event E) error { return e.send(s, event, s.peers...) }

// BroadcastIn is Send to all of [Room.Peers] that are still there.
func (e *Events[E]) BroadcastIn(r *Room, event E) error { return e.send(r.server, event, r.peers...) }

func (e *Events[E]) send(s *Server, event E, to ...*Peer) error {
	if err := s.schema.check(e.channel); err != nil {
		return fmt.Errorf("online: %w", err)
	}
	value, err := encode(nil, e.codec.Codec, event, protocol.MaxState)
	fallback, fallsBack := value, func(p *Peer) bool { return e.channel.fallsBack(p.conn.dialect) }
	if err == nil && slices.ContainsFunc(to, fallsBack) {
		fallback, err = encode(nil, e.codec.fallback, event, protocol.MaxState)
	}
	if err != nil {
		return fmt.Errorf("online: %v: %w", e.channel, err)
	}
	for _, p := range to {
		queued := protocol.Event{Channel: e.channel.index, Time: s.now, Value: value}
		if fallsBack(p) {
			queued.Value = fallback
		}
		p.mu.Lock()
		ok := p.leaving != nil || p.out.events.add(queued)
		p.mu.Unlock()
		if !ok {
			p.conn.end(fmt.Errorf("%w: over the limit of %d bytes of unacknowledged events", ErrProtocol, maxEventBacklog))
		}
	}
	return nil
}

// Feed tells [Connect] where the channel's events go.
func (e *Events[E]) Feed(into *netclient.Events[E]) Feed {
	if into == nil {
		return Feed{channel: e.channel, err: errors.New("it feeds a nil netclient.Events")}
	}
	push := func(id uint64, event protocol.Event, d dialect) error {
		value, err := e.codec.in(d).Decode(event.Value)
		if err != nil {
			return malformed(fmt.Errorf("%v: %w", e.channel, err))
		}
		return into.Push(netclient.Event[E]{ID: id, Time: event.Time, Value: value})
	}
	return Feed{channel: e.channel, event: push}
}
