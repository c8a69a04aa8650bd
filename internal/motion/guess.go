package motion

import (
	"math"
	"time"
)

// history is how many samples a guess is made from.
const history = 8

// MaxGuess returns how far past the newest sample a position may be drawn, given a game's setting.
func MaxGuess(setting time.Duration) time.Duration {
	if setting == 0 {
		return time.Second
	}
	return max(setting, 0)
}

// Guess is one way to guess: an estimator and a damping.
type Guess uint8

// Model is a [Guess], and the longest fade that takes a wrong one back. Every value is valid.
type Model uint8

// estimator finds the velocity and acceleration at the newest sample.
type estimator struct {
	memory float64 // the weight of a sample against the next, in a fitted parabola; 0 for none
	bend   float64 // how much of the acceleration is believed
	brake  float64 // how much further a sudden loss of speed is taken to go
}

var estimators = [...]estimator{
	{bend: 1, brake: 1}, // characters, which stop and turn at once
	{bend: 1},
	{memory: 0.02, bend: 1}, // vehicles
	{memory: 0.1, bend: 0.6},
	{memory: 0.35, bend: 1}, // rounded positions, whose noise must be averaged out
	{memory: 0.4, bend: 0.6},
	{memory: 0.8, bend: 1},
	{memory: 0.8, bend: 0.4},
}

// damping is how soon a guess stops trusting its estimate.
type damping struct {
	drag    float64 // on the velocity, for each second
	caution float64 // more drag, on an axis along which the entity has lately accelerated hard
	wear    float64 // on the acceleration, for each second
}

var dampings = [...]damping{
	{drag: 2, caution: 0.15, wear: 6},
	{drag: 1, caution: 0.4, wear: 10},
	{drag: 0, caution: 0.15, wear: 3},
	{drag: 1, caution: 0.02, wear: 6},
	{drag: 0.3, wear: 3},
	{drag: 0.3, wear: 0.5},
	{wear: 3},
	{wear: 0.5},
}

// fades are the longest times over which a wrong guess may be taken back.
var fades = [...]time.Duration{longestFade / 8, longestFade / 4, longestFade / 2, longestFade}

// guessModels counts the pairs of an estimator and a damping.
const guessModels = len(estimators) * len(dampings)

func (m Model) estimator() estimator { return estimators[int(m)%guessModels/len(dampings)] }
func (m Model) damping() damping     { return dampings[int(m)%len(dampings)] }
func (m Model) fade() time.Duration  { return fades[int(m)/guessModels] }

// guess returns the movement past the last sample. The samples are one run.
func (s samples) guess() piece {
	model := s[len(s)-1].Model
	p, d := s.estimate(model.estimator()), model.damping()
	var agility Vec
	if d.caution > 0 {
		agility = s.agility()
	}
	p.damp(d, agility)
	return p
}

func (p *piece) damp(d damping, agility Vec) {
	p.guessed, p.wear, p.drag = true, d.wear, Vec{d.drag, d.drag}.add(agility.scale(d.caution))
}

// agility is the greatest acceleration along each axis, as a multiple of the latest speed.
func (s samples) agility() (most Vec) {
	if len(s) < 3 {
		return most
	}
	speed := s.velocity(len(s) - 2).length()
	if speed == 0 {
		return most
	}
	for i := 1; i < len(s)-1; i++ {
		a := s.acceleration(i)
		most = Vec{max(most.X, math.Abs(a.X)), max(most.Y, math.Abs(a.Y))}
	}
	return most.scale(1 / speed)
}

func (s samples) estimate(e estimator) piece {
	last := len(s) - 1
	p := piece{origin: s[last].Time, position: s[last].Position}
	switch {
	case last == 0:
	case last < 3:
		p.velocity = s.velocity(last - 1)
	case e.memory > 0:
		p.velocity, p.square = s.fit(e)
	default:
		p.velocity, p.square = s.follow(e)
	}
	return p
}

// follow continues the last step, with the acceleration that the last two
// estimates agree on. The rest of the latest one was a sudden change.
func (s samples) follow(e estimator) (velocity, square Vec) {
	i := len(s) - 2
	latest, earlier, gap := s.acceleration(i), s.acceleration(i-1), s.gap(i)
	lasting := Vec{minmod(latest.X, earlier.X), minmod(latest.Y, earlier.Y)}.scale(e.bend)
	velocity = s.velocity(i).add(lasting.scale(gap / 2))
	braked := velocity.add(latest.sub(lasting).scale(gap * e.brake))
	return Vec{minmod(velocity.X, braked.X), minmod(velocity.Y, braked.Y)}, lasting.scale(0.5)
}

// fit finds the parabola of least squares, in which older samples weigh less.
func (s samples) fit(e estimator) (velocity, square Vec) {
	last := &s[len(s)-1]
	var t0, t1, t2, t3, t4 float64 // weighted sums of the powers of time,
	var p0, p1, p2 Vec             // and of the position times those powers
	for i, w := len(s)-1, 1.0; i >= 0; i, w = i-1, w*e.memory {
		t, p := seconds(s[i].Time-last.Time), s[i].Position.sub(last.Position)
		wt := w * t
		wtt := wt * t
		t0, t1, t2, t3, t4 = t0+w, t1+wt, t2+wtt, t3+wtt*t, t4+wtt*t*t
		p0, p1, p2 = p0.add(p.scale(w)), p1.add(p.scale(wt)), p2.add(p.scale(wtt))
	}
	// Taking out the constant term leaves two normal equations.
	mean1, mean2 := t1/t0, t2/t0
	a, b, c := t2-t1*mean1, t3-t1*mean2, t4-t2*mean2
	p1, p2 = p1.sub(p0.scale(mean1)), p2.sub(p0.scale(mean2))
	if determinant := a*c - b*b; determinant > 0 {
		square = p2.scale(a).sub(p1.scale(b)).scale(e.bend / determinant)
	}
	return p1.sub(square.scale(b)).scale(1 / a), square
}
