package systems

import (
	"sort"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/inner"
	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/netclient"
)

// storage is where entities live: a store, or the game's world. A handle H stands for one of them.
type storage[S, H any] interface {
	spawn(e netclient.Entity[S], samples *components.InterpolationBuffer[S]) H
	// buffer returns nil if the game has removed the entity.
	buffer(h *H) *components.InterpolationBuffer[S]
	// render writes the state that each remote entity is to show.
	render(entities []spawned[H], reader *overlay[S])
	// show writes a state that does not come from the buffer.
	show(h *H, state S)
	despawn(h *H)
}

// spawned is one life of one entity.
type spawned[H any] struct {
	id     netclient.ID
	gone   bool // despawned, and about to leave the list
	handle H
}

// layer keeps one stream's entities in one storage. The systems go through its
// list and never through the game's world, which may change under a query.
type layer[S, H any] struct {
	owner   *netclient.Client
	reader  *overlay[S]
	storage storage[S, H]
	closed  bool

	entities    []spawned[H]      // by ID
	newcomers   []spawned[H]      // likewise, while one snapshot's spawns are under way
	provisional []spawned[H]      // likewise: what a predictor has spawned, and the server has yet to
	frame       *store.Changes[S] // while a Render is under way
}

// anyLayer is a layer of any state and handle.
type anyLayer interface {
	client() *netclient.Client
	isClosed() bool
	network()
	beginFrame()
	spawnArrivals()
	despawnDeparted()
	despawnAll()
	stage()
	render()
	rings(yield func(Ring) bool) bool
}

func newLayer[S, H any](sys *Systems, stream *netclient.Stream[S], in storage[S, H]) *layer[S, H] {
	if sys == nil || stream == nil {
		panic("systems: the Systems or the Stream is nil")
	}
	l := &layer[S, H]{owner: stream.Client(), reader: newOverlay(inner.Open(stream.Playback())), storage: in}
	sys.add(l)
	return l
}

func (l *layer[S, H]) client() *netclient.Client { return l.owner }

func (l *layer[S, H]) isClosed() bool { return l.closed }

// find returns the entity with the given id, or nil.
func (l *layer[S, H]) find(id netclient.ID) *spawned[H] {
	for _, list := range [...][]spawned[H]{l.entities, l.newcomers, l.provisional} {
		i := sort.Search(len(list), func(i int) bool { return list[i].id >= id })
		if i < len(list) && list[i].id == id && !list[i].gone {
			return &list[i]
		}
	}
	return nil
}
