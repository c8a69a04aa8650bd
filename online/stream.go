package online

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A Stream is a channel that carries the states of one type of entity from server to client.
type Stream[S any] struct {
	channel *channel
	codec   wire.Codec[S]
}

// DeclareStream adds a stream to a schema. A nil codec means [wire.Struct].
// A state may take 1,024 bytes.
func DeclareStream[S any](schema *Schema, name string, codec wire.Codec[S]) *Stream[S] {
	c := &channel{schema: schema, kind: kindStream, name: name}
	return &Stream[S]{c, declare(c, codec)}
}

// Update encodes all the entities of the stream, for [Server.Publish], which reports any fault.
// It does not keep the slice, and ignores each entity's Ack.
//
// Publish asks visible which entities each client sees. Nil means all of them.
// A client always sees the entities that it has been assigned.
func (s *Stream[S]) Update(entities []netclient.Entity[S], visible func(*Peer, netclient.Entity[S]) bool) Update {
	if s.codec == nil {
		return Update{channel: s.channel} // Serve has refused its schema
	}
	entities = slices.Clone(entities)
	slices.SortFunc(entities, func(a, b netclient.Entity[S]) int { return cmp.Compare(a.ID, b.ID) })
	encoded, err := s.encode(entities)

	var chosen []protocol.Entity
	var logged []netclient.Entity[S]
	show := func(p *Peer, now time.Duration, into *publication) {
		snapshot := &protocol.Snapshot{Time: now, Owned: p.ownedIn(s.channel), Entities: encoded}
		if visible != nil {
			chosen = chosen[:0]
			for i, e := range entities {
				if _, own := ackOf(snapshot.Owned, e.ID); own || visible(p, e) {
					chosen = append(chosen, encoded[i])
				}
			}
			snapshot.Entities = slices.Clone(chosen)
		}
		into.picture[s.channel.index] = snapshot
		into.notes[s.channel.index] = func() {
			logged = logged[:0]
			for _, e := range snapshot.Entities {
				logged = append(logged, netclient.Entity[S]{ID: netclient.ID(e.ID)}) // a SentLog keeps no states
			}
			s.Sent(p).Add(netclient.Snapshot[S]{Time: now, Entities: logged})
		}
	}
	return Update{channel: s.channel, err: err, show: show}
}

func (s *Stream[S]) encode(entities []netclient.Entity[S]) ([]protocol.Entity, error) {
	encoded := make([]protocol.Entity, len(entities))
	var records []byte
	for i, e := range entities {
		if i > 0 && e.ID == entities[i-1].ID {
			return nil, fmt.Errorf("entity %d is given twice", e.ID)
		}
		state, err := encode(records, s.codec, e.State, protocol.MaxState)
		if err != nil {
			return nil, fmt.Errorf("entity %d: %w", e.ID, err)
		}
		start := len(records)
		records = protocol.EndRecord(state, e.Life, e.Teleports)
		encoded[i] = protocol.Entity{ID: uint64(e.ID), Record: records[start:]}
		if i == 0 {
			records = slices.Grow(records, len(records)*(len(entities)-1)) // most states are of one size
		}
	}
	return encoded, nil
}

func ackOf(owned []protocol.Owned, id netclient.ID) (ack uint32, ok bool) {
	for _, o := range owned {
		if o.ID == uint64(id) {
			return o.Ack, true
		}
	}
	return 0, false
}

// Sent is the log of what a client has been sent of this stream, for [netserver.Compensator.Rewind].
func (s *Stream[S]) Sent(p *Peer) *netserver.SentLog[S] {
	p.server.contract.must(s.channel)
	log, ok := p.logs[s.channel.index].(*netserver.SentLog[S])
	if !ok {
		log = new(netserver.SentLog[S])
		p.logs[s.channel.index] = log
	}
	return log
}

// Feed tells [Connect] where the stream's snapshots go.
func (s *Stream[S]) Feed(into *netclient.Stream[S]) Feed {
	if into == nil {
		return Feed{channel: s.channel, err: errors.New("it feeds a nil netclient.Stream")}
	}
	var entities []netclient.Entity[S]
	push := func(snapshot *protocol.Snapshot) error {
		entities = slices.Grow(entities[:0], len(snapshot.Entities))[:len(snapshot.Entities)]
		for i, from := range snapshot.Entities {
			e := &entities[i]
			var state []byte
			var err error
			state, e.Life, e.Teleports = from.Fields()
			if e.State, err = s.codec.Decode(state); err != nil {
				return malformed(fmt.Errorf("%v: entity %d: %w", s.channel, from.ID, err))
			}
			e.ID = netclient.ID(from.ID)
			e.Ack, _ = ackOf(snapshot.Owned, e.ID)
		}
		return into.Push(netclient.Snapshot[S]{Time: snapshot.Time, Entities: entities})
	}
	return Feed{channel: s.channel, timeline: into.Client(), snapshot: push}
}
