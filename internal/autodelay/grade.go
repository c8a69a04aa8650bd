package autodelay

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

// leads are how far ahead guesses are graded, in snapshot intervals.
var leads = [...]int{1, 2, 4, 8, 16}

const (
	// trailSamples is the longest lead, and a ring before it.
	trailSamples = 16 + components.Capacity
	// unnoticed is the wrong movement that nobody sees, as a share of an entity's usual speed.
	unnoticed = 0.2
	// joltFactor allows for taking a wrong guess back, which is wrong movement too.
	joltFactor = 1.5
	// wildSpeed is how many times its usual speed an entity cannot have travelled at.
	wildSpeed = 30
	// longestGap is a hole in the samples that no grade reaches across.
	longestGap = 600 * time.Millisecond

	// These are in seconds of movement. The memory is long because a game's worst surprises are rare.
	gradeMemory    = 20.0
	speedMemory    = 10.0
	enoughMovement = 0.3 // for grades to be believed
	heaviestGrade  = 0.2 // that one sample may stand for
)

// trail is one entity's latest unbroken movement.
type trail[S any] struct {
	samples [trailSamples]components.Sample[S]
	speeds  [trailSamples]float64 // over the step to each sample
	count   int

	speed   float64 // the entity's usual one; 0 until it has moved
	watched float64 // the seconds behind that
}

// extend takes the entity's next sample, and reports whether it continues a movement.
func (t *trail[S]) extend(sampler *motion.Sampler[S], s *components.Sample[S]) bool {
	if t.count == trailSamples {
		t.keepLast(trailSamples - 1)
	}
	n := t.count
	t.samples[n] = *s
	if t.count++; n == 0 {
		return false
	}
	before := &t.samples[n-1]
	gap := (s.Time - before.Time).Seconds()
	speed := sampler.Distance(&before.State, &s.State) / gap
	t.speeds[n] = speed
	moving := speed > 0 || sampler.Distance(&t.samples[0].State, &s.State) > 0
	plausible := t.speed == 0 || speed < wildSpeed*t.speed
	switch {
	case s.Teleports != before.Teleports || s.Time-before.Time > longestGap || !(speed < math.MaxFloat64):
		plausible = false
	case t.speed == 0 && n >= 3: // one wild position makes two wild steps
		t.speed, t.watched = min(speed, t.speeds[n-1], t.speeds[n-2]), 0
		if t.speed > 0 {
			t.keepLast(3)
		}
	case moving && t.speed > 0:
		t.watched = min(t.watched+gap, speedMemory)
		t.speed += (min(speed, wildSpeed*t.speed) - t.speed) * gap / (t.watched + gap)
	}
	if !plausible {
		t.keepLast(1)
	}
	return plausible && moving && t.speed > 0
}

func (t *trail[S]) keepLast(n int) {
	copy(t.speeds[:], t.speeds[t.count-n:t.count])
	t.count = copy(t.samples[:], t.samples[t.count-n:t.count])
}

// grades is the record of one entity, or of several in turn: how wrong each
// model's guesses would have been. Distances are in seconds of the entity's
// travel, so that they compare between entities and games.
type grades struct {
	byLead [len(leads)]errorSums
	streak streak
}

// errorSums are fading sums over the guesses of one lead.
type errorSums struct {
	movement float64                // the weight of the guesses, in seconds at the usual speed
	off      [motion.Models]float64 // their distance from the truth
	jolt     [motion.Models]float64 // the part of it that came on fast enough to be seen
}

// grade sets a slot's newest sample against what each model would have guessed from earlier ones.
func (a *Advisor[S]) grade(s *slot[S], interval time.Duration) {
	t := &s.trail
	truth := &t.samples[t.count-1]
	weight := min((truth.Time - s.graded).Seconds(), heaviestGrade)
	keep, movement := math.Exp(-weight/gradeMemory), weight*t.speeds[t.count-1]/t.speed
	s.graded = truth.Time
	from := t.count - 2
	for k, lead := range leads {
		nominal := time.Duration(lead) * interval
		for from >= 0 && t.samples[from].Time > truth.Time-nominal+interval/2 {
			from--
		}
		if from < 3 {
			return
		}
		a.ring.Clear()
		for _, sample := range t.samples[max(0, from+1-components.Capacity) : from+1] {
			a.ring.Insert(sample)
		}
		// A lost snapshot makes the lead longer than the one that it stands for.
		perDistance := float64(nominal) / float64(truth.Time-t.samples[from].Time) / t.speed
		sums, free, best := &s.byLead[k], unnoticed*nominal.Seconds(), math.Inf(1)
		sums.movement = sums.movement*keep + movement
		for model, distance := range a.sampler.Try(&a.memory, &a.ring, truth) {
			off := distance * perDistance
			if worst := wildSpeed * nominal.Seconds(); !(off < worst) {
				off = worst
			}
			sums.off[model] = fading(sums.off[model], keep) + weight*off
			sums.jolt[model] = fading(sums.jolt[model], keep) + weight*max(0, off-free)
			best = min(best, off)
		}
		if k == 1 && s.streak.tooLong(best > free, movement) {
			s.forgetErrors()
		}
	}
}

// forgetErrors forgets the errors, and keeps just enough weight to be believed.
func (g *grades) forgetErrors() {
	for k := range g.byLead {
		g.byLead[k] = errorSums{movement: min(g.byLead[k].movement, 2*enoughMovement)}
	}
}

// fading stops short of the subnormal floats, which are slow.
func fading(x, keep float64) float64 {
	if x < 1e-30 {
		return 0
	}
	return x * keep
}

func (g *grades) believed() bool { return g.byLead[1].movement > enoughMovement }

// meanError is that of a model's guesses two intervals ahead, or 0 until it is known.
func (g *grades) meanError(model motion.Model) float64 {
	if !g.believed() {
		return 0
	}
	return g.byLead[1].off[model] / g.byLead[1].movement
}

// rates is what a picture costs, in seconds of lag, while it is guessed by up to each of the leads.
type rates [len(leads)]float64

// rates prices a model's errors. Being off the path is twice as bad as being
// late on it, and each 1% of movement that is visibly wrong costs the price.
func (g *grades) rates(model motion.Model, l Link) (r rates) {
	var lead, off, jolt, rate float64 // of the lead before
	for k := range leads {
		if sums := &g.byLead[k]; sums.movement > enoughMovement {
			nextLead := float64(leads[k]) * l.Interval.Seconds()
			nextOff, nextJolt := sums.off[model]/sums.movement, sums.jolt[model]/sums.movement
			rate = off + nextOff + joltFactor*100*l.Price.Seconds()*max(0, nextJolt-jolt)/(nextLead-lead)
			lead, off, jolt = nextLead, nextOff, nextJolt
		}
		r[k] = rate
	}
	return r
}
