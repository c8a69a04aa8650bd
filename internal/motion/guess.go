package motion

// Model says how to guess. Its low bits choose one of the estimators, which need
// only positions. With [Stepped] added, the game's step is used where there is one.
type Model uint8

const (
	// Stepped follows the estimators, so the models up to it are every way to guess.
	Stepped = Model(len(estimators))
	// Models counts those ways.
	Models = int(Stepped) + 1
)

// estimator continues a run from its velocity and acceleration.
type estimator struct {
	memory float64 // the weight of a sample against the next, in a fitted parabola; 0 to follow the last step
	brake  float64 // how much further a sudden loss of speed is taken to go
	drag   float64 // on the velocity, for each second
	wear   float64 // on the acceleration, for each second
}

var estimators = [4]estimator{
	{brake: 1, drag: 2, wear: 6}, // characters, which stop and turn at once
	{memory: 0.02, wear: 3},      // vehicles
	{memory: 0.35, wear: 3},      // rounded positions, whose noise must be averaged out
	{memory: 0.8, wear: 0.5},     // coarsely rounded ones
}

// guess returns the movement past the last point.
func (s run) guess(model Model) shape {
	e := &estimators[model%Stepped]
	guess := shape{drag: e.drag, wear: e.wear}
	switch {
	case len(s) >= 3 && e.memory > 0:
		guess.velocity, guess.square = s.parabola(e.memory)
	case len(s) >= 4:
		guess.velocity, guess.square = s.follow(e.brake)
	default:
		guess.velocity = s.lastVelocity()
	}
	// What has stopped along an axis stays so. A parabola would have it bounce.
	last := s.lastVelocity()
	if last.X == 0 {
		guess.velocity.X, guess.square.X = 0, 0
	}
	if last.Y == 0 {
		guess.velocity.Y, guess.square.Y = 0, 0
	}
	return guess
}

// follow continues the last step, with the acceleration that the last two
// estimates agree on. The rest of the latest one was a sudden change.
func (s run) follow(brake float64) (velocity, square Vec) {
	i := len(s) - 2
	latest, earlier := s.acceleration(i), s.acceleration(i-1)
	lasting := Vec{minmod(latest.X, earlier.X), minmod(latest.Y, earlier.Y)}
	velocity = s.velocity(i).add(lasting.scale(s.gap(i) / 2))
	braked := velocity.add(latest.sub(lasting).scale(s.gap(i) * brake))
	return Vec{minmod(velocity.X, braked.X), minmod(velocity.Y, braked.Y)}, lasting.scale(0.5)
}

// parabola fits one by least squares, in which older points weigh less.
func (s run) parabola(memory float64) (velocity, square Vec) {
	last := &s[len(s)-1]
	var t0, t1, t2, t3, t4 float64 // weighted sums of the powers of time,
	var p0, p1, p2 Vec             // and of the position times those powers
	for i, w := len(s)-1, 1.0; i >= 0; i, w = i-1, times(w, memory) {
		t, p := seconds(s[i].time-last.time), s[i].place.sub(last.place)
		wt := times(w, t)
		wtt := times(wt, t)
		t0 += w
		t1 += wt
		t2 += wtt
		t3 += times(wtt, t)
		t4 += times(wtt, t*t)
		p0 = p0.add(p.scale(w))
		p1 = p1.add(p.scale(wt))
		p2 = p2.add(p.scale(wtt))
	}
	// Taking out the constant term leaves two normal equations.
	mean1, mean2 := t1/t0, t2/t0
	a := t2 - times(t1, mean1)
	b := t3 - times(t1, mean2)
	c := t4 - times(t2, mean2)
	p1, p2 = p1.sub(p0.scale(mean1)), p2.sub(p0.scale(mean2))
	if determinant := times(a, c) - times(b, b); determinant > 0 {
		square = p2.scale(a).sub(p1.scale(b)).scale(1 / determinant)
	}
	return p1.sub(square.scale(b)).scale(1 / a), square
}
