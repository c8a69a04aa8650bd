package netclient

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

const (
	// firstProvisional begins the IDs that spawns have until the server's are known.
	firstProvisional ID = math.MaxUint64 - math.MaxUint32
	// spawnGrace is how much later than predicted the server may make a spawn.
	spawnGrace = 100 * time.Millisecond
)

// spawnOutcome is a callback that is due.
type spawnOutcome[S any] struct {
	provisional, id ID
	withdrawn       bool
	last            S
}

// Spawn adds an entity that the server is expected to make in the same tick. It
// is in the stream's stores and worlds from the next Render, under a provisional
// ID from the top 2³² of all IDs. When an entity that [GroupConfig.Match] accepts
// arrives, it becomes that one. If none does, it is withdrawn.
//
// Call it in the step, which will call it again in each replay, for the same
// entity. A call from elsewhere, or with no Match, is a fault in the program and panics.
func (g *Group[S]) Spawn(state S) {
	sim := g.sim
	if !sim.stepping || g.config.Match == nil {
		panic("netclient: Group.Spawn must be called in the predictor's step, on a group that has a GroupConfig.Match")
	}
	for _, m := range g.members {
		if m.provisional != 0 && g.config.Match(m.spawnedAs, state) {
			if m.unconfirmed() || !m.Present {
				m.Begin(sim.at, state)
			}
			return
		}
	}
	switch {
	case sim.at <= sim.base: // the server has had its say on that tick
	case g.unconfirmed < g.config.MaxSpawns && !g.rules.Unusable(&state):
		m := g.add(g.stream.provisionalID())
		m.provisional, m.spawnedAs = m.id, state
		m.Begin(sim.at, state)
		g.unconfirmed++
	case !sim.replaying:
		sim.fail("a spawn was dropped: it has a NaN, or GroupConfig.MaxSpawns (%d) are waiting for the server", g.config.MaxSpawns)
		sim.client.count(func(s *Stats) { s.Dropped++ })
	}
}

// Despawn removes an entity that the server is expected to remove in the same
// tick. It comes back if the server does not. Call it in the step, or it panics.
func (g *Group[S]) Despawn(id ID) {
	if !g.sim.stepping {
		panic("netclient: Group.Despawn must be called in the predictor's step")
	}
	if m := g.byID[id]; m != nil && m.Present {
		m.End(g.sim.at)
	}
}

func (m *member[S]) unconfirmed() bool { return m.provisional != 0 && m.id == m.provisional }

// confirmSpawns gives each spawn the ID of the server's entity that matches it.
func (g *Group[S]) confirmSpawns() {
	g.candidates = g.stream.queue.AppendLatest(g.candidates[:0])
	for _, m := range g.members {
		for i := 0; i < len(g.candidates) && m.unconfirmed(); i++ {
			c := &g.candidates[i]
			if g.config.Match(m.spawnedAs, c.State) && g.byID[c.ID] == nil {
				delete(g.byID, m.id)
				m.id, g.byID[c.ID], g.changed = c.ID, m, true
				g.unconfirmed--
				g.outcomes = append(g.outcomes, spawnOutcome[S]{provisional: m.provisional, id: m.id})
			}
		}
	}
}

// withdrawSpawns removes those that the replay did not make again, or that the server is too late with.
func (g *Group[S]) withdrawSpawns() {
	sim, newest := g.sim, g.stream.queue.Newest()
	g.removeFunc(func(m *member[S]) bool {
		if !m.unconfirmed() {
			return false
		}
		gone := m.Born == prediction.Never || !sim.active ||
			m.Born <= sim.base && (newest >= sim.timeOf(m.Born)+spawnGrace || sim.base-m.Born > sim.backlog/2)
		if gone {
			g.withdraw(m)
		}
		return gone
	})
}

// withdraw notes a callback for a spawn that goes unconfirmed, unless the step had despawned it anyway.
func (g *Group[S]) withdraw(m *member[S]) {
	if m.unconfirmed() && m.Died == prediction.Never {
		g.outcomes = append(g.outcomes, spawnOutcome[S]{provisional: m.id, withdrawn: true, last: m.Last()})
	}
}

// notify runs the callbacks that are due. They may call the predictor.
func (g *Group[S]) notify() {
	for len(g.outcomes) > 0 {
		o := g.outcomes[0]
		g.outcomes = append(g.outcomes[:0], g.outcomes[1:]...)
		if o.withdrawn && g.config.OnWithdraw != nil {
			g.config.OnWithdraw(o.provisional, o.last)
		} else if !o.withdrawn && g.config.OnConfirm != nil {
			g.config.OnConfirm(o.provisional, o.id)
		}
	}
}
