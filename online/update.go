package online

import (
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// An Update is one stream's part of a call to [Server.Publish]. [Stream.Update] makes it.
type Update struct {
	channel  *channel
	err      error // names the entities that are left out
	world    anyWorld
	releases uint64 // the world's count when this was made
	// asksVisible is set if the world calls the function given to [Stream.Update].
	asksVisible bool
}

// Update encodes all the entities of the stream, for [Server.Publish], which reports any fault.
// It does not keep the slice, and ignores each entity's Ack.
//
// Publish asks visible which entities each client sees. Nil means all of them.
// A client always sees the entities that it has been assigned.
//
// [Server.Publish] does not keep visible, so a client that joins later waits for the stream's next
// update. [Room.Publish] keeps it until then, and it or Tick asks again about a newcomer.
func (s *Stream[S]) Update(entities []netclient.Entity[S], visible func(*Peer, netclient.Entity[S]) bool) Update {
	return s.update(entities, visible, nil)
}

// UpdateEach is Update for a game that knows what each client sees, and costs no pass over every
// client and entity. list returns a client's IDs, in any order, and may use one slice for all.
// An ID that is listed twice, or is not among the entities, is ignored.
//
// list is kept until the stream's next update: Publish or Tick asks it about a client that has joined since.
func (s *Stream[S]) UpdateEach(entities []netclient.Entity[S], list func(*Peer) []netclient.ID) Update {
	return s.update(entities, nil, list)
}

func (s *Stream[S]) update(entities []netclient.Entity[S], visible func(*Peer, netclient.Entity[S]) bool, list func(*Peer) []netclient.ID) Update {
	if s.codec.Codec == nil {
		return Update{channel: s.channel} // Serve has refused its schema
	}
	w := s.spareWorlds.get()
	w.stream, w.visible, w.list = s, visible, list
	w.hold()
	err := w.encode(entities)
	return Update{channel: s.channel, err: err, world: w, releases: w.releases.Load(), asksVisible: visible != nil}
}

// Release says that the update will not be published again. Its memory then serves a later one,
// once no client needs it, so that a tick allocates nothing. A game need not call it.
func (u Update) Release() {
	if u.world != nil {
		u.world.release(u.releases)
	}
}

func (s *Stream[S]) roundsFor(p *Peer) bool { return s.channel.packed(p.conn.dialect) }

// encodeState appends a state. One that rounds must be within the limit unrounded too.
func (s *Stream[S]) encodeState(dst []byte, state S) ([]byte, error) {
	const widest = 8 // times as many bytes as a packed number takes
	longer, err := encode(dst, s.codec.Codec, state, protocol.MaxState)
	if err == nil && s.rounder != nil && (len(longer)-len(dst))*widest > protocol.MaxState {
		_, err = encode(nil, s.codec.fallback, state, protocol.MaxState)
	}
	return longer, err
}
