package netserver

import (
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/netclient"
)

// Rewind is the world at one moment of its past. Spawns, despawns and teleports
// happen in it exactly when a client draws them. It is good until its
// compensator or its sent log next changes.
//
// Each query over many entities leaves out the IDs in except, such as the shooter's.
type Rewind[S any] struct {
	Time    time.Duration // rewound to
	Verdict Verdict

	compensator *Compensator[S]
	current     seenFrame[S] // at or before Time: it says who exists
	other       seenFrame[S] // the next one or, to extrapolate from, the one before
}

// At returns one entity, or false if it was not there.
func (r Rewind[S]) At(id netclient.ID) (netclient.Entity[S], bool) {
	e, _ := r.current.Find(id, 0)
	if e == nil || !r.current.shows(id) {
		return netclient.Entity[S]{}, false
	}
	drawn, _ := r.draw(e, 0)
	return drawn, true
}

// All yields every entity, in order of ID.
func (r Rewind[S]) All(except ...netclient.ID) iter.Seq[netclient.Entity[S]] {
	return func(yield func(netclient.Entity[S]) bool) { r.each(except, yield) }
}

func (r *Rewind[S]) each(except []netclient.ID, yield func(netclient.Entity[S]) bool) {
	hint := 0
	for i := range r.current.Entities {
		e := &r.current.Entities[i]
		var drawn netclient.Entity[S]
		if drawn, hint = r.draw(e, hint); r.current.shows(e.ID) && !slices.Contains(except, e.ID) && !yield(drawn) {
			return
		}
	}
}

// draw does what the client did, by the same code. It takes and returns a hint for Find.
func (r *Rewind[S]) draw(e *scene.Entity[S], hint int) (netclient.Entity[S], int) {
	drawn := netclient.Entity[S](*e)
	other, hint := r.other.Find(e.ID, hint)
	if other != nil && other.Life == e.Life && r.other.shows(e.ID) {
		var buffer components.InterpolationBuffer[S]
		buffer.Insert(r.current.Sample(e))
		buffer.Insert(r.other.Sample(other))
		drawn.State, _ = buffer.Extrapolate(r.Time, r.compensator.blend)
	}
	return drawn, hint
}

// reborn reports whether e's ID has since passed to another life: one with
// another Life, or after a gap.
func (r *Rewind[S]) reborn(e netclient.Entity[S]) bool {
	frames, ended := r.compensator.frames, false
	for i := scene.UpTo(frames, r.current.Time); i < len(frames); i++ {
		later, _ := frames[i].Find(e.ID, 0)
		if later != nil && (ended || later.Life != e.Life) {
			return true
		}
		ended = later == nil
	}
	return false
}
