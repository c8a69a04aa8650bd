package prediction

import (
	"cmp"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

func (g *Group[S]) hear(_ time.Duration, again bool) (oldest int) {
	if len(g.members) == 0 {
		return never
	}
	sim, snapshots := g.sim, g.stream.Store
	if !again && !g.changed && snapshots.Version() == g.version {
		return never
	}
	if g.spawns.unconfirmed > 0 {
		g.confirmSpawns()
	}
	if g.changed || len(g.readings) != len(g.members) {
		g.listMembers()
	}
	g.version = snapshots.Read(g.readings)

	oldest = sim.base
	at, tick := sim.timeOf(sim.base), sim.base
	leaving := false
	for i, m := range g.members {
		r := &g.readings[i]
		if m.leaving = m.leaves(r); m.leaving || !r.Found || m.unconfirmed() {
			leaving = leaving || m.leaving
			continue
		}
		if r.At != at {
			at, tick = r.At, g.tickOf(r.At)
		}
		basis := tick
		if tick < sim.base && (!m.heard || at != m.time) {
			basis = max(tick, sim.oldest())
			oldest = min(oldest, basis)
		}
		sim.lastBasis = max(sim.lastBasis, basis)
		first := !m.heard
		how := m.hear(&r.Record, r.At, basis)
		if first || how == reborn {
			snapshots.SkipLives(m.id)
		}
		if how != moved {
			m.handover.finish(m.wanted)
		}
	}
	if leaving {
		g.removeFunc(func(m *member[S]) bool {
			if m.leaving && m.known() {
				snapshots.SkipLives(m.id) // so that it does not come back in the delayed picture
			}
			return m.leaving
		})
	}
	return oldest
}

// listMembers puts the members in order, each with its reading.
func (g *Group[S]) listMembers() {
	slices.SortFunc(g.members, func(a, b *member[S]) int { return cmp.Compare(a.id, b.id) })
	g.readings = slices.Grow(g.readings[:0], len(g.members))[:len(g.members)]
	for i, m := range g.members {
		g.readings[i].ID = m.id
	}
	g.changed = false
}

// known reports whether some snapshot has had the member.
func (m *member[S]) known() bool { return m.heard || m.provisional != 0 && !m.unconfirmed() }

// leaves reports whether a member has faded out, turned local or been removed.
func (m *member[S]) leaves(r *store.Reading[S]) bool {
	switch {
	case m.unconfirmed():
		return false
	case r.Found:
		return r.Local || !m.wanted && m.handover.delayed()
	}
	return m.known() || !m.wanted
}

// tickOf is the tick that a member's state of some server time belongs to.
func (g *Group[S]) tickOf(at time.Duration) int {
	sim := g.sim
	tick := sim.base + sim.ticksIn(at-sim.timeOf(sim.base))
	if tick < sim.base-sim.backlog { // the server has been silent, so nothing has changed
		return sim.base
	}
	return min(tick, sim.newest)
}

func (g *Group[S]) rewind(tick int) {
	for _, m := range g.members {
		m.rewind(tick)
	}
}

func (g *Group[S]) record(tick int) {
	slot := tick & (g.sim.history - 1)
	for _, m := range g.members {
		m.past[slot] = m.state
	}
}

func (g *Group[S]) takeBases(tick int) {
	for _, m := range g.members {
		if tick == m.basisTick {
			m.takeBasis(&m.state)
		}
	}
}

func (g *Group[S]) settle() {
	for _, m := range g.members {
		m.settle(g.sim.outcome.jumped)
	}
	if g.spawns.unconfirmed > 0 {
		g.withdrawSpawns()
	}
}

func (g *Group[S]) skip(d time.Duration) {
	for _, m := range g.members {
		m.skip(d)
	}
}

func (g *Group[S]) release() {
	for _, m := range g.members {
		m.wanted = false
	}
}

func (g *Group[S]) clear() {
	g.removeFunc(func(m *member[S]) bool {
		g.withdraw(m, false)
		return m.heard || m.unconfirmed()
	})
}
