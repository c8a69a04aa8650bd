package netserver

import (
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/playback"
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
	current     sentFrame[S] // at or before Time: it says who exists
	other       sentFrame[S] // the next one or, to extrapolate from, the one before
	replay      replay
	seat        func(netclient.Entity[S]) S // nil unless it is from Attach
}

// At returns one entity, or false if it was not there.
func (r Rewind[S]) At(id netclient.ID) (netclient.Entity[S], bool) {
	e, _ := r.current.find(id, 0)
	if e == nil || !r.current.shows(id) {
		return netclient.Entity[S]{}, false
	}
	drawn, _ := r.draw(e, 0)
	return r.seated(drawn), true
}

// All yields every entity, in order of ID.
func (r Rewind[S]) All(except ...netclient.ID) iter.Seq[netclient.Entity[S]] {
	return func(yield func(netclient.Entity[S]) bool) { r.each(except, yield) }
}

func (r *Rewind[S]) each(except []netclient.ID, yield func(netclient.Entity[S]) bool) {
	hint := 0
	for i := range r.current.entities {
		e := &r.current.entities[i]
		if !r.current.shows(e.ID) || slices.Contains(except, e.ID) {
			continue
		}
		var drawn netclient.Entity[S]
		if drawn, hint = r.draw(e, hint); !yield(r.seated(drawn)) {
			return
		}
	}
}

// draw does what the client did, by the same code. It takes and returns a hint for find.
func (r *Rewind[S]) draw(e *netclient.Entity[S], hint int) (netclient.Entity[S], int) {
	drawn, c := *e, r.compensator
	if r.replay.count > 0 {
		drawn.State = r.redraw(e)
		return drawn, hint
	}
	current := r.current.sample(e)
	drawn.State = current.State
	other, hint := r.other.find(e.ID, hint)
	if other == nil || other.Life != e.Life || !r.other.shows(e.ID) {
		return drawn, hint
	}
	earlier, later := current, r.other.sample(other)
	if later.Time < earlier.Time {
		earlier, later = later, earlier
	}
	if c.teleported != nil && c.teleported(earlier.State, later.State) {
		later.Teleports++
	}
	var buffer components.InterpolationBuffer[S]
	buffer.Insert(earlier)
	buffer.Insert(later)
	drawn.State, _ = playback.Sample(&buffer, r.Time, c.blend, true)
	return drawn, hint
}

// reborn reports whether e's ID has since passed to another life: one with
// another Life, or after a gap.
func (r *Rewind[S]) reborn(e netclient.Entity[S]) bool {
	frames, ended := r.compensator.frames, false
	for i := r.compensator.upTo(r.current.time); i < len(frames); i++ {
		later, _ := frames[i].find(e.ID, 0)
		if later != nil && (ended || later.Life != e.Life) {
			return true
		}
		ended = later == nil
	}
	return false
}
