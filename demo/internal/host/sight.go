package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
)

// MostSeen is how many other ships a player is sent: the nearest. It keeps a
// snapshot within one datagram, however full the arena.
const MostSeen = 20

// lookEvery is how long a choice stands. One that changed with every snapshot
// would make ships flicker, and defeat the deltas.
const lookEvery = 400 * time.Millisecond

// sight is the ships that a player is being sent, with its own.
type sight struct {
	ids   []netclient.ID
	until time.Duration
}

func (w *World) visible(peer *online.Peer, e netclient.Entity[arena.Ship]) bool {
	return w.sees(w.players[peer], e.ID)
}

func (w *World) sees(player *ship, id netclient.ID) bool {
	if w.now >= player.sight.until {
		player.sight = sight{w.nearest(player), w.now + lookEvery}
	}
	return slices.Contains(player.sight.ids, id)
}

func (w *World) nearest(player *ship) []netclient.ID {
	type neighbour struct {
		id       netclient.ID
		distance float32
	}
	others := make([]neighbour, 0, len(w.ships))
	for _, s := range w.ships {
		if s != player {
			others = append(others, neighbour{s.ID, s.State.Pos.Sub(player.State.Pos).Len()})
		}
	}
	slices.SortFunc(others, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	ids := []netclient.ID{player.ID}
	for _, n := range others[:min(len(others), MostSeen)] {
		ids = append(ids, n.id)
	}
	return ids
}
