package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/internal/inner"
	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A Stream is a channel that carries the states of one type of entity from server to client.
//
// If the state has round tags, a client still gets the entities that it steers unrounded, so that
// it predicts from the server's own state.
type Stream[S any] struct {
	channel *channel
	codec   channelCodec[S]
	rounder rounder[S] // nil without round tags
	*streamState[S]
}

// streamState is behind a pointer so that a Stream is comparable.
type streamState[S any] struct {
	onFeed      []func(*netclient.Stream[S]) // tell its predictors of its inputs' rounding and presses
	spareWorlds spares[world[S]]
	logBuffers  spares[[]netclient.Entity[S]] // for all of its logs, on any server
}

// DeclareStream adds a stream to a schema. A nil codec means [wire.Struct].
// A state may take 1,024 bytes.
func DeclareStream[S any](schema *Schema, name string, codec wire.Codec[S]) *Stream[S] {
	s := &Stream[S]{channel: &channel{schema: schema, kind: kindStream, name: name}, streamState: new(streamState[S])}
	s.codec = declare(s.channel, codec)
	s.rounder, _ = s.codec.Codec.(rounder[S])
	return s
}

// Feed tells [Connect] where the stream's snapshots go.
func (s *Stream[S]) Feed(into *netclient.Stream[S]) Feed {
	if into == nil {
		return Feed{channel: s.channel, err: errors.New("it feeds a nil netclient.Stream")}
	}
	inner.Open(into.Playback()).Queue.Configure(func(c *store.Config[S]) { c.Ordered = true })
	for _, setUp := range s.onFeed {
		setUp(into)
	}
	var entities []netclient.Entity[S]
	push := func(snapshot *protocol.Snapshot, predicted ackChoice, d dialect) error {
		codec := s.codec.in(d)
		entities = slices.Grow(entities[:0], len(snapshot.Records))[:len(snapshot.Records)]
		for i, record := range snapshot.Records {
			if err := s.decodeEntity(&entities[i], codec, record, snapshot.Owned, predicted); err != nil {
				return malformed(fmt.Errorf("%v: entity %d: %w", s.channel, record.ID, err))
			}
		}
		return into.Push(netclient.Snapshot[S]{Time: snapshot.Time, Entities: entities})
	}
	predictions := inner.Open(into.Playback()).Predictions
	return Feed{channel: s.channel, timeline: into.Client(), snapshot: push, noteInput: predictions.NoteInput, withhold: predictions.Withhold}
}

// An ackChoice has bit n set if a predictor feeds input channel n. An entity that several inputs
// steer gets the Ack of that one, or else of the first.
type ackChoice uint32

func (s *Stream[S]) decodeEntity(e *netclient.Entity[S], codec wire.Codec[S], record protocol.Record, owned []protocol.Owned, predicted ackChoice) (err error) {
	acked := false
	state, life, teleports := record.Fields()
	*e = netclient.Entity[S]{ID: netclient.ID(record.ID), Life: life, Teleports: teleports}
	for _, o := range owned {
		if o.ID != record.ID {
			continue
		}
		if !acked || predicted&(1<<o.Channel) != 0 {
			e.Ack, e.Received, acked = o.Ack, o.Received, true
		}
		if len(o.Exact) > 0 {
			codec, state = s.codec.fallback, o.Exact
		}
	}
	e.State, err = codec.Decode(state)
	return err
}
