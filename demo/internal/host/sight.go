package host

import (
	"slices"
	"time"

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

func (w *World) seenBy(peer *online.Peer) []netclient.ID { return w.look(w.players[peer]) }

func (w *World) sees(player *ship, id netclient.ID) bool { return slices.Contains(w.look(player), id) }

func (w *World) look(player *ship) []netclient.ID {
	if w.now >= player.sight.until {
		player.sight = sight{w.appendNearest(player.sight.ids[:0], player), w.now + lookEvery}
	}
	return player.sight.ids
}

// appendNearest adds the player's ship and the MostSeen nearest to it. Most of a crowd is further
// than all those kept so far, and costs one comparison.
func (w *World) appendNearest(ids []netclient.ID, player *ship) []netclient.ID {
	distances := make([]float32, 0, MostSeen+1) // squared, of ids, nearest first
	for _, s := range w.ships {
		d := s.State.Pos.Sub(player.State.Pos)
		distance := d.X*d.X + d.Y*d.Y
		if s == player || len(ids) == MostSeen && distance >= distances[MostSeen-1] {
			continue
		}
		i, _ := slices.BinarySearch(distances, distance)
		n := min(len(ids)+1, MostSeen)
		ids, distances = slices.Insert(ids, i, s.ID)[:n], slices.Insert(distances, i, distance)[:n]
	}
	return append(ids, player.ID)
}
