package online

import (
	"iter"
	"slices"
	"time"
)

// A Room is one match: the peers in it see its entities, and no other room's. Its IDs are its own,
// and its Publish costs only what is in it.
// All of a server's rooms run on the clock given to [Server.Tick]. A room needs no closing: the
// server knows of it only through the peers that are in it.
type Room struct {
	server  *Server
	peers   []*Peer  // replaced when one leaves, since the game may be ranging over it
	updates []Update // the last of each stream, by channel, for those who come later

	publishedTick uint64 // 0 before the first
	publishedAt   time.Duration
}

// NewRoom returns an empty room.
func (s *Server) NewRoom() *Room {
	return &Room{server: s, updates: make([]Update, len(s.schema.channels))}
}

// Lobby is the room that every peer starts in, and that [Server.Publish] publishes to.
func (s *Server) Lobby() *Room { return s.lobby }

// Peers yields the peers in the room, in the order that they entered. They may be moved meanwhile.
func (r *Room) Peers() iter.Seq[*Peer] {
	return func(yield func(*Peer) bool) {
		for _, p := range r.peers {
			if p.room == r && !yield(p) {
				return
			}
		}
	}
}

// Len is the number of peers in the room.
func (r *Room) Len() int { return len(r.peers) }

// Room is the room that the peer is in or, if it has left the server, was last in.
func (p *Peer) Room() *Room { return p.room }

// MoveTo takes a peer out of its room and puts it in another, on the same connection. Its client
// despawns every entity, and then gets the new room's. The peer steers nothing there until
// [Input.Assign], and inputs given for the old room are dropped. Events and commands are not.
//
// It does nothing to a peer that has left, and panics if the room is nil or another server's.
func (p *Peer) MoveTo(r *Room) {
	if r == nil || r.server != p.server {
		panic("online: MoveTo needs a room of the peer's own server")
	}
	if r == p.room || p.reported {
		return
	}
	p.room.remove(p)
	r.add(p)
	p.owned = nil
	if _, shown := p.latest.snapshots.Newest(); !shown {
		return // so the client need not know
	}
	p.latest = publication{moves: p.latest.moves + 1}
	for channel := range p.server.schema.channels {
		if in := p.inputs[channel]; in != nil {
			in.restart(p.latest.moves)
		}
		if log := p.logs[channel]; log != nil {
			log.clear()
		}
	}
}

func (r *Room) add(p *Peer) {
	r.peers, p.room, p.enteredAt = append(r.peers, p), r, time.Now()
}

func (r *Room) remove(p *Peer) {
	i := slices.Index(r.peers, p)
	r.peers = slices.Concat(r.peers[:i], r.peers[i+1:])
}
