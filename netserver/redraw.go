package netserver

import (
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/netclient"
)

// redrawing is the memory in which one entity is redrawn.
type redrawing[S any] struct {
	samples [motion.LogEntries]components.Sample[S] // by step
	hints   [motion.LogEntries]int                  // for find
	path    motion.Path
	buffer  components.InterpolationBuffer[S]
	state   S
}

// redraw gives a path the samples that the client gave its own, at the same view times.
func (r *Rewind[S]) redraw(e *netclient.Entity[S]) S {
	c, p, d := r.compensator, &r.replay, r.compensator.redrawing
	first, end := r.gatherLife(e)

	d.path.Clear()
	ended := p.count // the first step known to lack the entity
	for i, j := range p.order[:p.count] {
		j, at := int(j), p.steps[j].at
		if i < p.faded { // only its sample still matters
			at = motion.BeforeAll
		}
		switch s := &d.samples[j]; {
		case j >= end && j < ended:
			ended = j
			d.path.Add(at, motion.End(c.frames[p.steps[j].frame].time))
		case j >= first && j < end:
			d.path.Add(at, motion.Sample{Time: s.Time, Position: c.position.Get(&s.State), Teleports: s.Teleports, Model: p.steps[j].model})
		}
		if i+1 == p.count || p.steps[p.order[i+1]].at != p.steps[j].at {
			d.path.Settle()
		}
	}

	end = min(end, p.anchor+1+playback.AheadOfCurves)
	d.buffer.Clear()
	for _, s := range d.samples[max(first, end-components.Capacity):end] {
		d.buffer.Insert(s)
	}
	var segment motion.Segment
	d.path.Cut(&segment, r.Time)
	c.position.Draw(&d.state, &segment, &d.buffer, r.Time, c.blend)
	return d.state
}

// gatherLife finds the samples of e's life, and returns the range of the steps that have one.
func (r *Rewind[S]) gatherLife(e *netclient.Entity[S]) (first, end int) {
	c, p, d := r.compensator, &r.replay, r.compensator.redrawing
	gather := func(j int) bool {
		f := sentFrame[S]{frame: c.frames[p.steps[j].frame], log: r.current.log}
		f.listedAt = f.time
		var found *netclient.Entity[S]
		if found, d.hints[j] = f.find(e.ID, d.hints[j]); found == nil || found.Life != e.Life || !f.shows(e.ID) {
			return false
		}
		d.samples[j] = f.sample(found)
		return true
	}
	for first = p.anchor; first > 0 && gather(first-1); {
		first--
	}
	for end = p.anchor; end < p.count && gather(end); {
		end++
	}
	if c.teleported != nil {
		var found uint8
		for j := first + 1; j < end; j++ {
			if c.teleported(d.samples[j-1].State, d.samples[j].State) {
				found++
			}
			d.samples[j].Teleports += found
		}
	}
	return first, end
}
