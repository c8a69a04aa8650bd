package netserver

import (
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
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
	current     sentFrame[S]                // at or before Time: it says who exists
	other       sentFrame[S]                // the next one or, to extrapolate from, the one before
	view        netclient.View              // the claim, if it has a detail
	seat        func(netclient.Entity[S]) S // nil unless it is from Attach
}

// At returns one entity, or false if it was not there.
func (r Rewind[S]) At(id netclient.ID) (netclient.Entity[S], bool) {
	e, next := r.current.find(id, 0)
	if e == nil || !r.current.shows(id) {
		return netclient.Entity[S]{}, false
	}
	drawn, _ := r.draw(next-1, 0, r.replay())
	return r.seated(drawn), true
}

// All yields every entity, in order of ID.
func (r Rewind[S]) All(except ...netclient.ID) iter.Seq[netclient.Entity[S]] {
	return func(yield func(netclient.Entity[S]) bool) { r.each(except, yield) }
}

func (r *Rewind[S]) each(except []netclient.ID, yield func(netclient.Entity[S]) bool) {
	hint, serial := 0, -1
	var replay *replay[S]
	for i := range r.current.entities {
		e := &r.current.entities[i]
		if !r.current.shows(e.ID) || slices.Contains(except, e.ID) {
			continue
		}
		var drawn netclient.Entity[S]
		if kept := &r.compensator.replay; serial != kept.serial { // at first, and if yield has used another claim
			replay = r.replay()
			serial = kept.serial
		}
		if drawn, hint = r.draw(i, hint, replay); !yield(r.seated(drawn)) {
			return
		}
	}
}

// replay returns that of the claim's detail, or nil if the rewind is drawn straight.
func (r *Rewind[S]) replay() *replay[S] {
	if r.view.Detail == (netclient.View{}).Detail {
		return nil
	}
	if p := r.compensator.replayOf(r); p.usable {
		return p
	}
	return nil
}

// draw does to entity i of the current frame what the client did, by the same
// code. It takes and returns a hint for find.
func (r *Rewind[S]) draw(i, hint int, replay *replay[S]) (netclient.Entity[S], int) {
	e, c := &r.current.entities[i], r.compensator
	drawn := *e
	if replay != nil {
		drawn.State = r.redraw(replay, i)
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
	drawn.State, _ = buffer.Extrapolate(r.Time, c.sampler.Blend)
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
