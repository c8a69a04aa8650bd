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

	oldest, limit := g.sim.base, g.oldest()
	g.removeFunc(func(m *member[S]) bool {
		if m.unconfirmed() {
			return false
		}
		r, at, ok := g.stream.queue.Latest(m.id)
		if !ok || !m.wanted && m.handover.Delayed() || g.stream.controlled(m.id) {
			if !ok && m.heard {
				g.stream.queue.SkipLives(m.id)
			}
			return m.heard || ok || !m.wanted
		}
		tick, first := g.tickOf(at), !m.heard
		if first || at != m.time {
			tick = max(tick, limit)
			oldest = min(oldest, tick)
		}
		change := m.hear(g.sim, &g.rules, &r, at, tick)
		if first || change == prediction.Reborn {
			g.stream.queue.SkipLives(m.id)
		}
		if change != prediction.Moved {
			m.handover.Finish(m.wanted)
		}
		return false
	})
	return oldest, true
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
	for _, m := range g.members {
		m.Record(tick)
	}
}

func (g *Group[S]) settle() (c correction) {
	for _, m := range g.members {
		c = c.with(m.settle(g.stream))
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
func (g *Group[S]) appendDrawn(dst []playback.Predicted[S]) []playback.Predicted[S] {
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
