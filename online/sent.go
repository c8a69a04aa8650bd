package online

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxOwnerships is how many changes to what a client steers are remembered, for a rewind.
const maxOwnerships = 64

// Sent is the log of what a client has been sent of this stream in its present room, for
// [netserver.Compensator.Rewind]. It makes the rewind round each state as the client got it.
func (s *Stream[S]) Sent(p *Peer) *netserver.SentLog[S] {
	p.server.schema.must(s.channel)
	if p.logs[s.channel.index] == nil {
		log := &typedLog[S]{stream: s, rounds: s.roundsFor(p)}
		log.clear()
		p.logs[s.channel.index] = log
	}
	return &p.logs[s.channel.index].(*typedLog[S]).log
}

// keepLog starts a peer's log, unless no rewind is to be expected. It cannot wait for the game to
// call Sent, since the first shot is at a picture that was sent before.
func (s *Stream[S]) keepLog(p *Peer) {
	if p.logs[s.channel.index] == nil && !p.server.config.NoRewind && p.server.schema.uses(kindInput) {
		s.Sent(p)
	}
}

// A sentLog is one peer's log of a stream of any type.
type sentLog interface {
	add(*protocol.Snapshot)
	clear()
}

type typedLog[S any] struct {
	stream     *Stream[S]
	rounds     bool
	log        netserver.SentLog[S]
	ownerships []ownership // oldest first; only if it rounds
}

// An ownership lists the entities that crossed unrounded, in the snapshots from a time on.
type ownership struct {
	from time.Duration
	ids  []uint64
}

func (l *typedLog[S]) clear() {
	l.log, l.ownerships = netserver.SentLog[S]{}, nil
	if l.rounds {
		l.log.SetRounding(l.round)
	}
}

func (l *typedLog[S]) add(s *protocol.Snapshot) {
	buffer := l.stream.logBuffers.get()
	defer l.stream.logBuffers.put(buffer)
	*buffer = slices.Grow((*buffer)[:0], len(s.Records))[:len(s.Records)]
	for i, record := range s.Records {
		(*buffer)[i].ID = netclient.ID(record.ID) // a SentLog keeps no states
	}
	l.log.Add(netclient.Snapshot[S]{Time: s.Time, Entities: *buffer})

	same := func(id uint64, o protocol.Owned) bool { return id == o.ID }
	if l.rounds && !slices.EqualFunc(l.ownedAt(s.Time), s.Owned, same) {
		change := ownership{from: s.Time}
		for _, o := range s.Owned {
			change.ids = append(change.ids, o.ID)
		}
		l.ownerships = append(l.ownerships[max(0, len(l.ownerships)+1-maxOwnerships):], change)
	}
}

func (l *typedLog[S]) ownedAt(t time.Duration) []uint64 {
	for _, o := range slices.Backward(l.ownerships) {
		if o.from <= t {
			return o.ids
		}
	}
	return nil
}

func (l *typedLog[S]) round(t time.Duration, id netclient.ID, state S) S {
	if slices.Contains(l.ownedAt(t), uint64(id)) {
		return state
	}
	return l.stream.rounder.Round(state)
}
