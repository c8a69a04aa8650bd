package motion

import (
	"math"
	"time"
)

// leads are how far ahead guesses are graded, in snapshot intervals.
var leads = [...]int{1, 2, 4, 8, 16}

const (
	// trailSamples is the longest lead, and a guess's history before it.
	trailSamples = 16 + history
	// unnoticed is the wrong movement that nobody sees, as a share of an entity's usual speed.
	unnoticed = 0.2
	// joltFactor allows for taking a wrong guess back, which is wrong movement too.
	joltFactor = 1.5
	// wildSpeed is how many times its usual speed an entity cannot have travelled at.
	wildSpeed = 30

	// longestGap, in seconds, is a hole in the samples that no grade reaches across.
	longestGap = 0.6

	// These are in seconds of movement. The memory is long because a game's worst surprises are rare.
	gradeMemory    = 20.0
	speedMemory    = 10.0
	enoughMovement = 0.3 // for grades to be believed
	heaviestGrade  = 0.2 // that one sample may stand for
)

// grades is the record of one entity, or of several in turn: how wrong each
// model's guesses would have been. Distances are in seconds of the entity's
// travel, so that they compare between entities and games.
type grades struct {
	trail [trailSamples]Sample // one run
	count int

	speed   float64 // the entity's usual one; 0 until it has moved
	watched float64 // the seconds behind that

	graded time.Duration // the time of the last sample that was
	byLead [len(leads)]tally
	streak streak
}

// tally is fading sums over the guesses of one lead.
type tally struct {
	movement float64              // the weight of the guesses, in seconds at the usual speed
	off      [guessModels]float64 // their distance from the truth
	jolt     [guessModels]float64 // the part of it that came on fast enough to be seen
}

// observe takes the entity's next sample, and reports whether it continues a movement.
func (g *grades) observe(s Sample) bool {
	if g.count == len(g.trail) {
		g.count = copy(g.trail[:], g.trail[1:])
	}
	g.trail[g.count] = s
	g.count++
	trail, i := samples(g.trail[:g.count]), g.count-2
	if i < 0 {
		return false
	}
	speed := trail.velocity(i).length()
	moving := trail[0].Position != s.Position || speed > 0
	plausible := g.speed == 0 || speed < wildSpeed*g.speed
	switch {
	case !trail.joined(i) || trail.gap(i) > longestGap:
		plausible = false
	case g.speed == 0 && i >= 2: // one wild position makes two wild steps
		g.speed = min(speed, trail.velocity(i-1).length(), trail.velocity(i-2).length())
		if g.watched = 0; g.speed > 0 {
			g.count = copy(g.trail[:], trail[i-1:])
		}
	case moving && g.speed > 0:
		g.watched = min(g.watched+trail.gap(i), speedMemory)
		g.speed += (min(speed, wildSpeed*g.speed) - g.speed) * trail.gap(i) / (g.watched + trail.gap(i))
	}
	if !plausible {
		g.trail[0], g.count = s, 1
	}
	return plausible && moving && g.speed > 0
}

// grade sets the newest sample against what each model would have guessed from earlier ones.
func (g *grades) grade(interval time.Duration) {
	trail := samples(g.trail[:g.count])
	truth := &trail[g.count-1]
	weight := min(seconds(truth.Time-g.graded), heaviestGrade)
	keep, movement := math.Exp(-weight/gradeMemory), trail.velocity(g.count-2).length()/g.speed
	g.graded = truth.Time
	for k, lead := range leads {
		nominal := time.Duration(lead) * interval
		i := trail.upTo(truth.Time - nominal + interval/2)
		if i = min(i, g.count-2); i < 3 {
			return
		}
		past, t := trail[max(0, i+1-history):i+1], &g.byLead[k]
		t.movement = t.movement*keep + weight*movement
		// A lost snapshot makes the lead longer than the one that it stands for.
		perDistance := float64(nominal) / float64(truth.Time-past[len(past)-1].Time) / g.speed
		agility, free, best := past.agility(), unnoticed*seconds(nominal), math.Inf(1)
		for e := range estimators {
			guess := past.estimate(estimators[e])
			for d := range dampings {
				guess.damp(dampings[d], agility)
				m, off := e*len(dampings)+d, guess.at(truth.Time).sub(truth.Position).length()*perDistance
				t.off[m] = fading(t.off[m], keep) + weight*off
				t.jolt[m] = fading(t.jolt[m], keep) + weight*max(0, off-free)
				best = min(best, off)
			}
		}
		if k == 1 && g.streak.tooLong(best > free, weight*movement) {
			g.forgetErrors()
		}
	}
}

// forgetErrors forgets the errors, and keeps just enough weight to be believed.
func (g *grades) forgetErrors() {
	for k := range g.byLead {
		g.byLead[k] = tally{movement: min(g.byLead[k].movement, 2*enoughMovement)}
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

// rates is what a picture costs, in seconds of lag, while it is guessed by up to each of the leads.
type rates [len(leads)]float64

// rates prices a model's errors. Being off the path is twice as bad as being
// late on it, and each 1% of movement that is visibly wrong costs the price.
func (g *grades) rates(guess Guess, interval, price time.Duration) (r rates) {
	var lead, off, jolt, rate float64 // of the lead before
	for k := range leads {
		if t := &g.byLead[k]; t.movement > enoughMovement {
			nextLead, nextOff, nextJolt := float64(leads[k])*seconds(interval), t.off[guess]/t.movement, t.jolt[guess]/t.movement
			rate = off + nextOff + joltFactor*100*seconds(price)*max(0, nextJolt-jolt)/(nextLead-lead)
			lead, off, jolt = nextLead, nextOff, nextJolt
		}
		r[k] = rate
	}
	return r
}
