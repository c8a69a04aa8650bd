package netclient

import (
	"cmp"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
)

// hear reads the members' newest states if there is news, or the predictor has
// some. It returns the oldest tick that has a new one.
func (g *Group[S]) hear(again bool) (oldest int, changed bool) {
	if len(g.members) == 0 {
		return 0, false
	}
	version := g.stream.queue.Version()
	if version == g.version && !g.changed && !again {
		return 0, false
	}
	if g.unconfirmed > 0 {
		g.confirmSpawns()
	}
	if g.changed {
		slices.SortFunc(g.members, func(a, b *member[S]) int { return cmp.Compare(a.id, b.id) })
	}
	g.version, g.changed = version, false

	g.readings = slices.Grow(g.readings[:0], len(g.members))[:len(g.members)]
	for i, m := range g.members {
		g.readings[i].ID = m.id
	}
	g.stream.queue.Read(g.readings)

	oldest, g.lastBasis = g.sim.base, g.sim.base
	leaving, at, tick := false, g.sim.timeOf(g.sim.base), g.sim.base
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
		if tick < g.sim.base && (!m.heard || at != m.time) {
			basis = max(tick, g.oldest())
			oldest = min(oldest, basis)
		}
		g.lastBasis = max(g.lastBasis, basis)
		g.take(m, r, basis)
	}
	if leaving {
		g.removeFunc(func(m *member[S]) bool {
			if m.leaving && m.heard {
				g.stream.queue.SkipLives(m.id) // so that it does not come back in the delayed picture
			}
			return m.leaving
		})
	}
	return oldest, true
}

// leaves reports whether a member has faded out, turned local or been removed.
func (m *member[S]) leaves(r *playback.Reading[S]) bool {
	switch {
	case m.unconfirmed():
		return false
	case r.Found:
		return r.Local || !m.wanted && m.handover.Delayed()
	}
	return m.heard || !m.wanted
}

// take gives a member the server's state for a tick.
func (g *Group[S]) take(m *member[S], r *playback.Reading[S], tick int) {
	first := !m.heard
	change := m.hear(g.sim, &g.rules, &r.Record, r.At, tick)
	if first || change == prediction.Reborn {
		g.stream.queue.SkipLives(m.id)
	}
	if change != prediction.Moved {
		m.handover.Finish(m.wanted)
	}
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
		m.Rewind(tick)
	}
}

func (g *Group[S]) record(tick int) {
	if tick <= g.lastBasis {
		for _, m := range g.members {
			m.Record(tick)
		}
		return
	}
	for _, m := range g.members {
		m.Save(tick)
	}
}

func (g *Group[S]) settle() (c correction) {
	for _, m := range g.members {
		c = c.with(m.settle(g.sim, g.stream, g.rules.Same))
	}
	if g.unconfirmed > 0 {
		g.withdrawSpawns()
	}
	return c
}

func (g *Group[S]) skip(d time.Duration) {
	for _, m := range g.members {
		m.Skip(d)
	}
}

// appendDrawn lists the members as this frame shows them.
func (g *Group[S]) appendDrawn(dst []prediction.Predicted[S]) []prediction.Predicted[S] {
	g.sim.reconcile()
	gap := g.sim.gap(g.stream.queue.Playhead())
	for _, m := range g.members {
		g.hide(m, g.sim.active && m.heard && m.Died != prediction.Never)
		if m.Present {
			drawn := m.draw(g.sim, gap, m.wanted && g.sim.active || m.unconfirmed())
			drawn.ID, drawn.Provisional = m.id, m.provisional
			dst = append(dst, drawn)
		} else if !g.sim.active {
			m.handover.Finish(false)
		}
		g.changed = g.changed || !m.wanted && m.handover.Delayed()
	}
	return dst
}

func (g *Group[S]) hide(m *member[S], hidden bool) {
	if m.hidden != hidden {
		m.hidden = hidden
		g.stream.queue.SetHidden(m.id, hidden)
	}
}
