package systems

import (
	"slices"

	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/netclient"
)

// beginFrame learns what the playhead has reached, and appends the newest samples.
func (l *layer[S, H]) beginFrame() {
	l.recoverFromPanic()
	l.reader.readPredictions()
	l.frame = l.reader.Frame()
	l.appendSamples(l.frame)
}

// recoverFromPanic starts afresh if one of the game's functions cut the last frame short.
func (l *layer[S, H]) recoverFromPanic() {
	if l.frame != nil {
		l.frame = nil
		l.reader.Restart()
	}
}

// spawnArrivals spawns the entities that the playhead has reached, and local ones.
func (l *layer[S, H]) spawnArrivals() {
	spawns := l.frame.Spawns
	for i := 0; i < len(spawns) && !l.closed; i++ {
		if i > 0 && spawns[i].Time != spawns[i-1].Time {
			l.listNewcomers()
		}
		l.newcomers = append(l.newcomers, l.spawn(&spawns[i]))
	}
	l.listNewcomers()
	l.spawnProvisional()
}

func (l *layer[S, H]) spawn(s *store.Spawn[S]) spawned[H] {
	if confirmed, ok := l.confirm(s); ok {
		return confirmed
	}
	e := netclient.Entity[S](s.Record)
	return spawned[H]{id: e.ID, handle: l.storage.spawn(e, &s.Buffer)}
}

func (l *layer[S, H]) listNewcomers() {
	l.entities = store.Merge(l.entities, l.newcomers, func(e *spawned[H]) netclient.ID { return e.id })
	clear(l.newcomers)
	l.newcomers = l.newcomers[:0]
}

// despawnDeparted despawns the entities whose life has ended at the playhead.
// Where an ID lives on as another entity, that one is spawned straight after.
func (l *layer[S, H]) despawnDeparted() {
	despawns, next := l.frame.Despawns, l.entities
	for i := 0; i < len(despawns) && !l.closed; i++ {
		for next[0].id != despawns[i].ID {
			next = next[1:]
		}
		if l.despawn(&next[0]); despawns[i].Reborn && !l.closed {
			next[0] = l.spawn(&despawns[i].Successor)
		}
	}
	if len(despawns) > 0 {
		l.entities = slices.DeleteFunc(l.entities, func(e spawned[H]) bool { return e.gone })
	}
	l.updateProvisional()
	l.frame = nil
}

func (l *layer[S, H]) despawn(e *spawned[H]) {
	if !e.gone {
		e.gone = true
		if stage := l.reader.source.Riders; stage != nil {
			stage.Forget(e.id)
		}
		l.storage.despawn(&e.handle)
	}
}

func (l *layer[S, H]) despawnAll() {
	l.listNewcomers()
	for i := range l.entities {
		l.despawn(&l.entities[i])
	}
	for i := range l.provisional {
		l.despawn(&l.provisional[i])
	}
	l.entities, l.provisional = nil, nil
}
