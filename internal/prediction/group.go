package prediction

import (
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

// GroupConfig is netclient.GroupConfig, checked and with its defaults filled in.
type GroupConfig[S any] struct {
	KeepUnsent func(server, predicted S) S
	Match      func(spawned, other S) bool
	OnConfirm  func(provisional, id ID)
	OnWithdraw func(provisional ID, last S)
	MaxSpawns  int
}

// Group is entities of one stream that a simulation rolls back beside the player's.
type Group[S any] struct {
	rules[S]
	members []*member[S] // by ID, but for those added since the last replay
	byID    map[ID]*member[S]
	spare   []*member[S]
	spawns  spawns[S]

	version  int                // of the store, as last read
	changed  bool               // a member has been added since
	readings []store.Reading[S] // of the members, as they were then
}

type member[S any] struct {
	id      ID
	wanted  bool // or else it is fading out
	leaving bool // scratch
	hidden  bool // from the delayed picture, for the step has despawned it

	provisional ID // 0 unless it was spawned

	entity[S]

	spawnedAs S
	spawnedAt time.Duration // the time of the newest snapshot then
	shown     bool
}

// Join adds a zero group to a simulation. It must not be copied after that.
func (g *Group[S]) Join(sim *Simulation, stream *Stream[S], same func(a, b S) bool, config GroupConfig[S]) {
	g.rules = rules[S]{sim, stream, same, config.KeepUnsent}
	g.byID = map[ID]*member[S]{}
	g.spawns.GroupConfig = config
	sim.parts = append(sim.parts, g)
	if config.Match != nil {
		sim.notices = append(sim.notices, g.spawns.notify)
	}
}

// Predict moves an entity to the predicted timeline, or back to the delayed one.
func (g *Group[S]) Predict(id ID, predict bool) {
	if m := g.byID[id]; m != nil {
		m.wanted = predict
	} else if predict && g.stream.holder(id) == nil && !g.stream.wasProvisional(id) && !g.stream.Store.Removed(id) {
		g.add(id).handover.finish(false)
	}
}

// All yields the entities in order of ID, spawns last.
func (g *Group[S]) All() iter.Seq2[ID, *S] {
	return func(yield func(ID, *S) bool) {
		if sim := g.sim; !sim.stepping {
			sim.reconcile()
		}
		for _, m := range g.members {
			if m.present && !yield(m.id, &m.state) {
				return
			}
		}
	}
}

// Get returns one entity as All would yield it.
func (g *Group[S]) Get(id ID) (*S, bool) {
	if !g.sim.stepping {
		g.sim.reconcile()
	}
	if m := g.byID[id]; m != nil && m.present {
		return &m.state, true
	}
	return nil, false
}

// Snap makes an entity's picture jump to the tick that is being simulated.
func (g *Group[S]) Snap(id ID) {
	if m := g.byID[id]; m != nil {
		m.snap(g.sim.at)
	}
}

func (g *Group[S]) add(id ID) *member[S] {
	var m *member[S]
	if n := len(g.spare); n > 0 {
		m, g.spare = g.spare[n-1], g.spare[:n-1]
	} else {
		m = new(member[S])
	}
	*m = member[S]{entity: m.entity, id: id, wanted: true}
	m.reset(&g.rules)
	g.members = append(g.members, m)
	g.byID[id] = m
	g.changed = true
	if !slices.Contains(g.stream.groups, g) {
		g.stream.groups = append(g.stream.groups, g)
	}
	return m
}

// removeFunc takes members out of the group.
func (g *Group[S]) removeFunc(gone func(*member[S]) bool) {
	g.members = slices.DeleteFunc(g.members, func(m *member[S]) bool {
		if !gone(m) {
			return false
		}
		if m.unconfirmed() {
			g.spawns.unconfirmed--
		}
		g.hide(m, false)
		delete(g.byID, m.id)
		g.spare = append(g.spare, m)
		return true
	})
}

// appendDrawn lists the members as this frame shows them.
func (g *Group[S]) appendDrawn(dst []Predicted[S]) []Predicted[S] {
	sim := g.sim
	sim.reconcile()
	gap := sim.gap(g.stream.Store.Playhead())
	for _, m := range g.members {
		g.hide(m, sim.active && m.heard && m.died != never)
		// A spawn gets one frame, even if its whole life fell between two.
		if m.present || m.unconfirmed() && !m.shown {
			drawn := m.draw(gap, m.wanted && sim.active || m.unconfirmed())
			drawn.ID, drawn.Provisional = m.id, m.provisional
			dst = append(dst, drawn)
			m.shown = true
		} else if !sim.active {
			m.handover.finish(false)
		}
		g.changed = g.changed || !m.wanted && m.handover.delayed()
	}
	return dst
}

func (g *Group[S]) hide(m *member[S], hidden bool) {
	if m.hidden != hidden {
		m.hidden = hidden
		g.stream.Store.SetHidden(m.id, hidden)
	}
}
