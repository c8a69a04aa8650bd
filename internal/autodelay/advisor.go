// Package autodelay chooses how far back a stream with a position is drawn, and
// how it is guessed. It grades what each model would have guessed of a few
// entities, and sets those errors against how late the link's snapshots come.
// docs/curves.md explains the method.
//
// Everything here belongs to the game's goroutine.
package autodelay

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/store"
)

const (
	// worstShare is the weight of the least predictable entity, against the mean of all those graded.
	worstShare = 0.4
	// statsWindow is half of the longest time that the figures cover.
	statsWindow = time.Second
)

// Advisor advises on one stream.
type Advisor[S any] struct {
	queue   *store.Queue[S]
	sampler *motion.Sampler[S]
	planner planner

	slots           [slots]slot[S]
	newest, rotated time.Duration // the last stamp seen, and that of the last rotation
	searched        int           // entities looked at for a slot
	worst           struct {      // the entity that was drawn most wrongly since that rotation
		id     store.ID
		travel float64
	}

	recent, earlier figures
	since           time.Duration // the local time at which recent began

	// Scratch:
	samples []components.Sample[S]
	ring    components.InterpolationBuffer[S]
	memory  motion.Memory[S]
}

// figures count frames, and the guesses that snapshots have replaced.
type figures struct {
	frames, guessedFrames, guesses int
	distance                       float64
}

// NewAdvisor returns an advisor on a queue that is drawn by a sampler.
// If that has the game's step, it is trusted until it has been graded.
func NewAdvisor[S any](queue *store.Queue[S], sampler *motion.Sampler[S]) *Advisor[S] {
	a := &Advisor[S]{queue: queue, sampler: sampler}
	if sampler.Physics.Step != nil {
		a.planner.plan.Model = motion.Stepped
	}
	return a
}

// Restart lets go of the entities, whose IDs now mean others. Their grades stay.
func (a *Advisor[S]) Restart() {
	for i := range a.slots {
		a.slots[i].taken = false
	}
}

// Plan returns the latest plan.
func (a *Advisor[S]) Plan() Plan { return a.planner.plan }

// Advise takes a frame.
func (a *Advisor[S]) Advise(l Link) Advice {
	models := int(motion.Stepped)
	if a.sampler.Physics.Step != nil {
		models++
	}
	if !l.Still {
		a.planner.frame(l, models, a.rates)
	}
	if l.Now-a.since > statsWindow {
		a.earlier, a.recent = a.recent, figures{}
		a.since = l.Now
	}
	if a.recent.frames++; l.Lead > 0 && !l.Still {
		a.recent.guessedFrames++
	}
	return Advice{
		Plan: a.planner.plan, Graded: a.planner.known && l.MaxGuess > 0,
		Guessed: float64(a.recent.guessedFrames+a.earlier.guessedFrames) / float64(a.recent.frames+a.earlier.frames),
		Guesses: a.recent.guesses + a.earlier.guesses, Distance: a.recent.distance + a.earlier.distance,
	}
}

// Note takes a guess that has been replaced in the picture.
func (a *Advisor[S]) Note(id store.ID, miss motion.Miss) {
	a.recent.guesses++
	a.recent.distance += miss.Distance
	if miss.Travel > a.worst.travel && !a.isGraded(id) {
		a.worst.id, a.worst.travel = id, miss.Travel
	}
}

// rates returns those of the stream, or false if nothing has been graded enough.
func (a *Advisor[S]) rates(model motion.Model, l Link) (r rates, ok bool) {
	var sum, worst rates
	n := 0.0
	for i := range a.slots {
		if g := &a.slots[i].grades; g.believed() {
			n++
			for k, rate := range g.rates(model, l) {
				sum[k] += rate
				worst[k] = max(worst[k], rate)
			}
		}
	}
	for k := range r {
		r[k] = worstShare*worst[k] + (1-worstShare)*sum[k]/max(n, 1)
	}
	return r, n > 0
}
