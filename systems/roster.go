package systems

import (
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/backstage"
	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/netclient"
)

// home is where entities live. A handle H stands for one of them.
type home[S, H any] interface {
	spawn(e netclient.Entity[S]) H
	// buffer returns nil if the game has removed the entity.
	buffer(h *H) *components.InterpolationBuffer[S]
	// render writes what each member is to show; returns is nil unless it has work to do.
	render(members []member[H], w *scene.Window[S], returns *returns[S])
	despawn(h *H)
}

// member is one life of one entity.
type member[H any] struct {
	id     netclient.ID
	life   uint8
	gone   bool          // despawned, and about to be struck off
	ends   time.Duration // the first scene that it is missing from, as far as appended
	handle H
}

// roster keeps one stream's entities in one home. The systems go through its
// list and never through the game's world, which may change under a query.
type roster[S, H any] struct {
	stream *netclient.Stream[S]
	window *scene.Window[S]
	home   home[S, H]
	shut   bool

	members    []member[H] // sorted by id
	newcomers  []member[H] // likewise, while a scene's spawns are under way
	departures bool        // some members are gone

	epoch    int
	appended mark // the last scene in the buffers
	played   mark // the last scene whose spawns and despawns are done
	returns  returns[S]
}

// mark is a place in the window, good for as long as the window's revision.
type mark struct {
	time     time.Duration
	revision int
}

var nowhere = mark{-scene.Never, -1}

func newRoster[S, H any](sys *Systems, stream *netclient.Stream[S], h home[S, H]) *roster[S, H] {
	if sys == nil || stream == nil {
		panic("systems: the Systems or the Stream is nil")
	}
	r := &roster[S, H]{stream: stream, window: backstage.Open(stream), home: h, appended: nowhere, played: nowhere}
	sys.add(r)
	return r
}

func (r *roster[S, H]) client() *netclient.Client { return r.stream.Client() }

func (r *roster[S, H]) collect() { r.window.Collect() }

func (r *roster[S, H]) closed() bool { return r.shut }

func (r *roster[S, H]) mark(i int) mark { return mark{r.window.Scenes[i].Time, r.window.Revision} }

// find returns the member with the given id, or nil.
func (r *roster[S, H]) find(id netclient.ID) *member[H] {
	for _, members := range [...][]member[H]{r.members, r.newcomers} {
		i := sort.Search(len(members), func(i int) bool { return members[i].id >= id })
		if i < len(members) && members[i].id == id && !members[i].gone {
			return &members[i]
		}
	}
	return nil
}
