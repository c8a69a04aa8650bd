package prediction

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

const (
	// firstProvisional begins the IDs that spawns have until the server's are known.
	firstProvisional ID = math.MaxUint64 - math.MaxUint32
	// spawnGrace is how much later than predicted the server may make a spawn.
	spawnGrace = 100 * time.Millisecond
)

// spawns is what a group needs for the entities that its step makes.
type spawns[S any] struct {
	GroupConfig[S]
	made    func(spawn S) bool // may be nil
	onSpent func(provisional ID, last S)

	unconfirmed int
	due         outbox[spawnNotice[S]]
	living      []store.Record[S]  // scratch
	removed     []store.Reading[S] // scratch
}

// spawnNotice tells of a spawn that has become the server's entity id, or else of one that has ended.
type spawnNotice[S any] struct {
	provisional, id ID
	ended           func(provisional ID, last S)
	last            S
}

// OnSpent has a spawn that no snapshot shows go to spent, and not be withdrawn,
// if made finds from the controlled entity in players that the server made it.
func OnSpent[S, P any](g *Group[S], players *Stream[P], made func(player P, spawn S) bool, spent func(provisional ID, last S)) {
	g.spawns.onSpent = spent
	g.spawns.made = func(spawn S) bool {
		for _, c := range players.controls {
			if c.rules.sim == g.sim && c.heard {
				return made(c.basis, spawn)
			}
		}
		return false
	}
}

// Spawn adds an entity in the tick that is being simulated, or finds the one that an earlier run of it added.
func (g *Group[S]) Spawn(state S) {
	sim := g.sim
	if !sim.stepping || g.spawns.Match == nil {
		panic("netclient: Group.Spawn must be called in the predictor's step, on a group that has a GroupConfig.Match")
	}
	for _, m := range g.members {
		if m.provisional != 0 && g.spawns.Match(m.spawnedAs, state) {
			if m.unconfirmed() || !m.present {
				m.begin(sim.at, state)
			}
			return
		}
	}
	switch {
	case sim.at <= sim.base: // the server has already acknowledged that tick
	case g.spawns.unconfirmed < g.spawns.MaxSpawns && (g.same(state, state) || !g.hasNaN(state)):
		g.stream.spawns++
		m := g.add(firstProvisional + ID(g.stream.spawns))
		m.provisional = m.id
		m.spawnedAs, m.spawnedAt = state, g.stream.Store.Newest()
		m.begin(sim.at, state)
		g.spawns.unconfirmed++
	case !sim.replaying:
		sim.drop("a spawn was dropped: it has a NaN, or GroupConfig.MaxSpawns (%d) are waiting for the server", g.spawns.MaxSpawns)
	}
}

// Despawn removes an entity in the tick that is being simulated.
func (g *Group[S]) Despawn(id ID) {
	if !g.sim.stepping {
		panic("netclient: Group.Despawn must be called in the predictor's step")
	}
	if m := g.byID[id]; m != nil && m.present {
		m.end(g.sim.at)
	}
}

func (s *Stream[S]) wasProvisional(id ID) bool {
	return id > firstProvisional && id <= firstProvisional+ID(s.spawns)
}

func (m *member[S]) unconfirmed() bool { return m.provisional != 0 && m.id == m.provisional }

// confirmSpawns gives each spawn the ID of the server's entity that matches it.
// That may have come and gone since the group last looked.
func (g *Group[S]) confirmSpawns() {
	s := &g.spawns
	s.living = g.stream.Store.AppendLatest(s.living[:0])
	s.removed = g.stream.Store.AppendRemoved(s.removed[:0])
	for _, m := range g.members {
		for i := 0; i < len(s.living) && m.unconfirmed(); i++ {
			g.confirm(m, &s.living[i])
		}
		for i := 0; i < len(s.removed) && m.unconfirmed(); i++ {
			if r := &s.removed[i]; r.At > m.spawnedAt {
				g.confirm(m, &r.Record)
			}
		}
	}
}

func (g *Group[S]) confirm(m *member[S], r *store.Record[S]) {
	if !g.spawns.Match(m.spawnedAs, r.State) || g.byID[r.ID] != nil {
		return
	}
	delete(g.byID, m.id)
	m.id = r.ID
	g.byID[m.id] = m
	g.changed = true
	g.spawns.unconfirmed--
	g.spawns.due.put(spawnNotice[S]{provisional: m.provisional, id: m.id})
}

// withdrawSpawns removes those that the replay did not make again, or that the server is too late with.
func (g *Group[S]) withdrawSpawns() {
	sim, newest := g.sim, g.stream.Store.Newest()
	playhead, playing := g.stream.Store.Playhead()
	g.removeFunc(func(m *member[S]) bool {
		if !m.unconfirmed() {
			return false
		}
		// One that has ended is kept for as long as a late snapshot could draw it again.
		heardUntil := newest
		if m.died != never && playing {
			heardUntil = min(newest, playhead)
		}
		gone := m.born == never || !sim.active ||
			m.born <= sim.base && (heardUntil >= sim.timeOf(m.born)+spawnGrace || sim.base-m.born > sim.backlog/2)
		if gone {
			g.withdraw(m, g.spawns.made != nil && g.spawns.made(m.spawnedAs))
		}
		return gone
	})
}

// withdraw notes a callback for a spawn that goes unconfirmed, unless the step had despawned it anyway.
func (g *Group[S]) withdraw(m *member[S], spent bool) {
	ended := g.spawns.OnWithdraw
	if spent {
		ended = g.spawns.onSpent
	}
	if m.unconfirmed() && m.died == never && ended != nil {
		g.spawns.due.put(spawnNotice[S]{provisional: m.id, ended: ended, last: m.last()})
	}
}

func (s *spawns[S]) notify() {
	for notice, ok := s.due.take(); ok; notice, ok = s.due.take() {
		if notice.ended != nil {
			notice.ended(notice.provisional, notice.last)
		} else if s.OnConfirm != nil {
			s.OnConfirm(notice.provisional, notice.id)
		}
	}
}
