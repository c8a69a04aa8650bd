package netlerp

import (
	"fmt"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

// A source is a server's entities of a kind.
type source[S any, R comparable] struct {
	*table[S, R]
	server   *Server
	history  *netserver.Compensator[S] // nil unless the kind is rewound
	visible  func(*online.Peer, netclient.Entity[S]) bool
	handles  []handle[R]
	listed   []*record[S, R] // in the last snapshot
	snapshot []netclient.Entity[S]
	seating  bool // rewind is under way
	hits     []netserver.Hit[S]
}

// anySource is a source of any kind, as the server's tick drives it.
type anySource interface {
	moveAll()
	adopt()
	removeID(netclient.ID)
	seatRiders()
	update() online.Update
}

func (k *Kind[S, R]) serve(s *Server) (_ any, err error) {
	src := &source[S, R]{table: newTable(k, &s.end), server: s}
	src.side = src
	src.newID = s.newID
	if k.body.isSet() || k.carries {
		src.history, err = k.newHistory(s.rewinding)
	}
	s.sources = append(s.sources, src)
	return src.table, err
}

// ShowTo chooses which entities of the kind each player is sent; nil means all.
// A player always sees their own. Call it in [Rules.Start].
func (k *Kind[S, R]) ShowTo(s *Server, sees func(p *Player, entity R) bool) {
	src := k.source(s)
	src.visible = nil
	if sees != nil {
		src.visible = func(peer *online.Peer, e netclient.Entity[S]) bool {
			entity, ok := src.find(e.ID)
			return ok && s.byPeer[peer] != nil && sees(s.byPeer[peer], entity)
		}
	}
}

// Control gives a player the entity that their input steers, in place of any
// other. With nil, or once that entity is removed, they are a spectator.
func (k *Kind[S, R]) Control(p *Player, entity R) {
	if !k.steered {
		panic(fmt.Sprintf("netlerp: no input steers a %s: declare one with NewInput", k.name))
	}
	p.entity = k.ID(p.server, entity)
}

// Of returns the entity that a player controls, or false if they have none of this kind.
func (k *Kind[S, R]) Of(p *Player) (R, bool) { return k.Find(p.server, p.entity) }

func (s *source[S, R]) me() netclient.ID {
	if s.server.acting == nil {
		return 0
	}
	return s.server.acting.entity
}

func (s *source[S, R]) remove(h handle[R]) { s.storage.remove(h) }

func (s *source[S, R]) removeID(id netclient.ID) {
	if r := s.byID[id]; r != nil {
		s.storage.remove(r.handle)
	}
}

func (s *source[S, R]) teleport(id netclient.ID) {
	if r := s.byID[id]; r != nil {
		r.teleports++
	}
}

// moveAll runs the kind's Move, each entity's on behalf of its owner.
func (s *source[S, R]) moveAll() {
	if !s.kind.moves() {
		return
	}
	s.each(func(h handle[R], entity R) bool {
		r := s.recordOf(h, true)
		if r.steppedAt == s.server.ticks {
			return true
		}
		s.server.begin(r.owner)
		if !s.kind.tick(s.server, entity) {
			s.storage.remove(h)
		}
		s.server.finish()
		return true
	})
}

// adopt gives what a step has made to the player whose step it was.
func (s *source[S, R]) adopt() {
	for _, h := range s.created {
		s.recordOf(h, true).owner = s.server.acting
	}
	s.created = s.created[:0]
}

// update takes the kind's snapshot, for the clients and for the history.
func (s *source[S, R]) update() online.Update {
	s.listRecords()
	s.snapshot = s.snapshot[:0]
	for _, r := range s.listed {
		entity, _ := s.storage.get(r.handle)
		if state, err := s.load(entity); err != nil {
			s.end.report(fmt.Errorf("netlerp: %w", err))
		} else {
			s.snapshot = append(s.snapshot, netclient.Entity[S]{ID: r.id, Teleports: r.teleports, State: *state})
		}
	}
	if s.history != nil {
		s.end.check(s.history.Record(netclient.Snapshot[S]{Time: s.server.Time(), Entities: s.snapshot}))
	}
	return s.kind.stream.Update(s.snapshot, s.visible)
}

// listRecords finds the record of each entity, and forgets those of entities that are gone.
func (s *source[S, R]) listRecords() {
	s.handles = s.storage.appendAll(s.handles[:0])
	s.listed = s.listed[:min(len(s.listed), len(s.handles))]
	for i, h := range s.handles {
		// Most entities are where they were last time, which saves a search.
		if i == len(s.listed) {
			s.listed = append(s.listed, s.recordOf(h, true))
		} else if s.listed[i].handle != h {
			s.listed[i] = s.recordOf(h, true)
		}
		s.listed[i].listedAt = s.server.ticks
	}
	if len(s.listed) < len(s.byID) {
		for _, r := range s.byID {
			if r.listedAt != s.server.ticks {
				s.forget(r)
			}
		}
	}
}
