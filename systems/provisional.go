package systems

import (
	"slices"
	"sort"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/netclient"
)

// spawnProvisional spawns what a predictor has, ahead of the server.
func (l *layer[S, H]) spawnProvisional() {
	for i := range l.reader.predicted {
		if p := &l.reader.predicted[i]; p.Unconfirmed() && l.find(p.ID) == nil && !l.closed {
			var samples components.InterpolationBuffer[S]
			samples.Insert(components.Sample[S]{State: p.State})
			e := spawned[H]{id: p.ID, handle: l.storage.spawn(netclient.Entity[S]{ID: p.ID, State: p.State}, &samples)}
			at := sort.Search(len(l.provisional), func(i int) bool { return l.provisional[i].id > e.id })
			l.provisional = slices.Insert(l.provisional, at, e)
		}
	}
}

// confirm turns a provisional entity into the server's, if that is what s is.
func (l *layer[S, H]) confirm(s *store.Spawn[S]) (confirmed spawned[H], ok bool) {
	for _, p := range l.reader.of(s.Record.ID) {
		if e := l.find(p.Provisional); e != nil && p.Provisional != 0 {
			if buffer := l.storage.buffer(&e.handle); buffer != nil {
				*buffer = s.Buffer
			}
			e.gone = true
			return spawned[H]{id: p.ID, handle: e.handle}, true
		}
	}
	return confirmed, false
}

// updateProvisional draws the provisional entities, and despawns those that are withdrawn.
func (l *layer[S, H]) updateProvisional() {
	for i := 0; i < len(l.provisional) && !l.closed; i++ {
		if e, p := &l.provisional[i], l.reader.of(l.provisional[i].id); len(p) > 0 {
			l.storage.show(&e.handle, p[0].State)
		} else {
			l.despawn(e)
		}
	}
	l.provisional = slices.DeleteFunc(l.provisional, func(e spawned[H]) bool { return e.gone })
}
