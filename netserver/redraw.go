package netserver

import (
	"math"
	"slices"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/motion"
)

// redrawing is the memory in which bodies are drawn as a client's sampler drew them.
type redrawing[S any] struct {
	bodies []redrawn[S] // by index in the frame that says who exists

	// Of the body being drawn:
	samples    [claim.Entries]components.Sample[S] // by index in the replay's frames
	first, end int                                 // the range of those that are of its life
	hints      [claim.Entries]int                  // for find
	ring       components.InterpolationBuffer[S]
	memory     motion.Memory[S]
}

// redrawn is a body as one replay has it, kept for that claim's other queries.
type redrawn[S any] struct {
	replay int
	state  S
}

// redraw returns the state of body i of the rewind's frame, with its curves, guesses and corrections.
func (r *Rewind[S]) redraw(p *replay[S], i int) S {
	d := &r.compensator.redrawing
	if missing := len(r.current.entities) - len(d.bodies); missing > 0 {
		d.bodies = append(d.bodies, make([]redrawn[S], missing)...)
	}
	body := &d.bodies[i]
	if body.replay != p.serial {
		r.gatherLife(p, i)
		d.correct(&r.compensator.sampler, p)
		body.replay, body.state = p.serial, d.draw(&r.compensator.sampler, p)
	}
	return body.state
}

// gatherLife finds the samples that the client had of the life of body i.
func (r *Rewind[S]) gatherLife(p *replay[S], i int) {
	c, d, e := r.compensator, &r.compensator.redrawing, &r.current.entities[i]
	gather := func(j int) bool {
		f, sent := &c.frames[p.frames[j]], r.current.log
		found, hint := f.find(e.ID, d.hints[j])
		if d.hints[j] = hint; found == nil || found.Life != e.Life || sent != nil && !sent.has(f.time, e.ID) {
			return false
		}
		sample := &d.samples[j]
		sample.Time, sample.Teleports = f.time, found.Teleports
		sample.State = sent.decoded(f.time, e.ID, found.State)
		return true
	}
	for d.first = p.anchor; d.first > p.oldest && gather(d.first-1); {
		d.first--
	}
	for d.end = p.anchor; d.end < len(p.frames) && gather(d.end); {
		d.end++
	}
	if c.teleported != nil {
		var found uint8
		for j := d.first + 1; j < d.end; j++ {
			if c.teleported(d.samples[j-1].State, d.samples[j].State) {
				found++
			}
			d.samples[j].Teleports += found
		}
	}
}

// correct gives the ring its samples in the client's order, and makes the corrections that still show.
func (d *redrawing[S]) correct(sampler *motion.Sampler[S], p *replay[S]) {
	d.ring.Clear()
	d.memory.Forget()
	entries := p.log.Entries()
	moment := motion.Moment{Guess: true, MadeUp: math.MinInt64}
	for i, j := range p.order {
		if e := &entries[i]; e.Fade > 0 && d.ring.Len() > 0 { // the guess that is about to be replaced
			moment.Time, moment.CorrectAt = e.At, e.At
			moment.Model = entries[i-1].Model
			sampler.Follow(&d.memory, &d.ring, &moment)
			moment.Fade = e.Fade
		}
		if j >= d.first && j < d.end {
			d.ring.Insert(d.samples[j])
			d.memory.Changed(true)
		}
		if moment.Fade > 0 && (i+1 == len(entries) || !entries[i+1].SameFrame) {
			moment.Model = entries[i].Model
			moment.Guess = !slices.ContainsFunc(p.order[:i+1], func(j int) bool { return j >= d.end })
			sampler.Follow(&d.memory, &d.ring, &moment)
			moment.Guess, moment.Fade = true, 0
		}
	}
}

// draw returns the state at the time claimed.
func (d *redrawing[S]) draw(sampler *motion.Sampler[S], p *replay[S]) S {
	if end := p.anchor + 3; end < d.end { // late snapshots have taken the place of those that came early
		d.ring.Clear()
		for _, s := range d.samples[d.first:end] {
			d.ring.Insert(s)
		}
		d.memory.Changed(true)
	}
	state, _ := sampler.Draw(&d.memory, &d.ring, &motion.Moment{
		Time: p.of.view.Time, Guess: d.end == len(p.frames), MadeUp: math.MinInt64,
		Model: p.log.Model, Ahead: p.log.Ahead, FieldsLag: p.log.FieldsLag,
	})
	return state
}
