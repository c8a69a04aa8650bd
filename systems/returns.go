package systems

import (
	"maps"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/ease"
	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/netclient"
)

// returns extrapolates a starved stream, and eases each entity back from its
// guess when snapshots return.
type returns[S any] struct {
	entities map[netclient.ID]guess[S] // those that are extrapolated or easing

	now, view   time.Duration // of this frame
	then        time.Duration // the view a frame ago, had it not skipped
	guessedFrom mark          // the newest scene, if the last frame ran past it
	guessed     bool
	proved      bool // the last frame's guess has been overtaken by news
}

type guess[S any] struct {
	drawn     S
	at        time.Duration // the frame that drew it
	teleports uint8
	offset    ease.Offset[S]
}

// begin starts a frame, and reports whether its entities need more than plain sampling.
func (r *returns[S]) begin(w *scene.Window[S]) bool {
	if len(w.Scenes) == 0 {
		return false
	}
	newest := mark{w.Scenes[len(w.Scenes)-1].Time, w.Revision}
	r.proved = r.guessed && newest != r.guessedFrom
	maps.DeleteFunc(r.entities, func(_ netclient.ID, g guess[S]) bool {
		return g.at != r.now || !r.guessed && !g.offset.Active(w.Now)
	})
	r.now, r.view, r.then = w.Now, w.View, max(r.view, w.View-(w.Now-r.now))
	r.guessed, r.guessedFrom = w.Extrapolating(), newest
	if r.guessed && r.entities == nil {
		r.entities = map[netclient.ID]guess[S]{}
	}
	return r.guessed || len(r.entities) > 0
}

func (r *returns[S]) sample(w *scene.Window[S], id netclient.ID, buffer *components.InterpolationBuffer[S]) S {
	at := buffer.At
	if r.guessed {
		at = buffer.Extrapolate
	}
	state, status := at(w.View, w.Blend)
	teleports := teleportsAt(buffer, w.View)
	g, known := r.entities[id]
	switch {
	case status == components.Absent || !known && !r.guessed:
		return state
	case !known || g.teleports != teleports:
		g = guess[S]{teleports: teleports}
	case r.proved:
		// Where it should have been in the last frame, given where it is in this one.
		then := r.then
		if teleportsAt(buffer, then) != teleports {
			then = w.View
		}
		truth, _ := at(then, w.Blend)
		g.offset = ease.Start(truth, g.drawn, g.at, w.ReturnHalfLife)
	}
	g.drawn, g.at = g.offset.Apply(w.Blend, state, w.Now), w.Now
	r.entities[id] = g
	return g.drawn
}

// teleportsAt is the count of the sample that is shown at time t.
func teleportsAt[S any](buffer *components.InterpolationBuffer[S], t time.Duration) (teleports uint8) {
	first := true
	for s := range buffer.All() {
		if first || s.Time <= t {
			teleports, first = s.Teleports, false
		}
	}
	return teleports
}
