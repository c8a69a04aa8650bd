package systems

import (
	"slices"

	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/netclient"
)

// moved reports whether the playhead is in another scene than when lives were last settled.
func (r *roster[S, H]) moved() bool {
	return r.window.Current >= 0 && r.played != r.mark(r.window.Current)
}

// spawnArrivals spawns the entities that the playhead has reached, and local ones.
func (r *roster[S, H]) spawnArrivals() {
	w := r.window
	if r.moved() {
		first := min(scene.UpTo(w.Scenes, max(r.played.time, w.View-scene.ReplayLimit)), w.Current)
		for i := first; i <= w.Current; i++ {
			r.spawnFrom(&w.Scenes[i])
		}
	}
	for _, local := range w.Locals {
		if i := w.Anchor(local.ID); i >= 0 && r.find(local.ID) == nil {
			if e, _ := w.Scenes[i].Find(local.ID, 0); e != nil {
				r.welcome(e)
				r.enrol()
			}
		}
	}
}

func (r *roster[S, H]) spawnFrom(s *scene.Scene[S]) {
	known := r.members
	for i := range s.Entities {
		e := &s.Entities[i]
		for len(known) > 0 && known[0].id < e.ID {
			known = known[1:]
		}
		if (len(known) == 0 || known[0].id != e.ID) && !r.window.Withheld(e.ID, s.Time) {
			r.welcome(e)
		}
	}
	r.enrol()
}

func (r *roster[S, H]) welcome(e *scene.Entity[S]) {
	if !r.shut {
		r.newcomers = append(r.newcomers, member[H]{id: e.ID, gone: true})
		r.spawn(&r.newcomers[len(r.newcomers)-1], e)
	}
}

func (r *roster[S, H]) spawn(m *member[H], e *scene.Entity[S]) {
	*m = member[H]{id: e.ID, life: e.Life, handle: r.home.spawn(netclient.Entity[S](*e))}
	r.refill(m, 0)
}

// enrol merges the newcomers into the members, from the back.
func (r *roster[S, H]) enrol() {
	old, fresh := len(r.members)-1, len(r.newcomers)-1
	r.members = append(r.members, r.newcomers...)
	for to := len(r.members) - 1; fresh >= 0; to-- {
		if old >= 0 && r.members[old].id > r.newcomers[fresh].id {
			r.members[to], old = r.members[old], old-1
		} else {
			r.members[to], fresh = r.newcomers[fresh], fresh-1
		}
	}
	clear(r.newcomers)
	r.newcomers = r.newcomers[:0]
}

// despawnDeparted despawns the entities whose life has ended at the playhead.
func (r *roster[S, H]) despawnDeparted() {
	w := r.window
	if r.moved() {
		hint := 0
		for i := range r.members {
			hint = r.settle(&r.members[i], hint)
		}
		r.played = r.mark(w.Current)
	} else {
		for _, local := range w.Locals {
			if m := r.find(local.ID); m != nil {
				r.settle(m, 0)
			}
		}
	}
	if r.departures {
		r.members, r.departures = slices.DeleteFunc(r.members, func(m member[H]) bool { return m.gone }), false
	}
}

// settle despawns a member if its life has ended. Where its id lives on as
// another entity, that one is spawned straight after.
func (r *roster[S, H]) settle(m *member[H], hint int) int {
	anchor := r.window.Anchor(m.id)
	if anchor < 0 {
		return hint
	}
	s := &r.window.Scenes[anchor]
	e, hint := s.Find(m.id, hint)
	if e == nil || e.Life != m.life || m.ends <= s.Time {
		r.despawn(m)
		if e != nil && !r.shut {
			r.spawn(m, e)
		}
	}
	return hint
}

func (r *roster[S, H]) despawn(m *member[H]) {
	m.gone, r.departures = true, true
	delete(r.returns.entities, m.id)
	r.home.despawn(&m.handle)
}

func (r *roster[S, H]) despawnAll() {
	for i := range r.members {
		r.despawn(&r.members[i])
	}
	r.members, r.appended, r.played, r.returns = nil, nowhere, nowhere, returns[S]{}
}
