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

// speedRatio bounds the speed with which a guess starts, and that which it gains, against the top speed of its run.
const speedRatio = 1.5

// estimator continues a run from its velocity and acceleration.
type estimator struct {
	memory float64 // the weight of a sample against the next, in a fitted parabola; 0 to follow the last step
	brake  float64 // how much further a sudden loss of speed is taken to go
	drag   float64 // on the velocity, for each second
	wear   float64 // on the acceleration, for each second
}

// Of two that guess equally well the first is used, so the more cautious come first.
var estimators = [4]estimator{
	{brake: 2, drag: 3, wear: 6}, // characters, which stop and turn at once
	{brake: 0.5, wear: 3},        // what flies or falls
	{memory: 0.02, wear: 3},      // vehicles
	{memory: 0.5, wear: 2},       // rounded positions, whose noise must be averaged out
}

func (m Model) estimator() *estimator { return &estimators[m%Stepped] }

// oldest returns the first of a ring's samples that weighs enough to matter in a guess from the newest.
func (m Model) oldest(newest int) int {
	if m.estimator().memory > 0.1 {
		return 0
	}
	return max(0, newest-history)
}

// guess makes a shape, which stands still, the movement past the last point.
func (s run) guess(guess *shape, model Model, fit *parabola) {
	e := model.estimator()
	if len(s) < 2 {
		return
	}
	last := s[len(s)-2].velocity
	guess.velocity = last
	guess.drag, guess.wear = e.drag, e.wear
	switch {
	case len(s) >= 3 && e.memory > 0:
		guess.velocity, guess.square = fit.through(s, e.memory)
	case len(s) >= 4:
		guess.velocity, guess.square = s.follow(e.brake)
	}
	s.limit(guess, last)
	// What has stopped along an axis stays so. A parabola would have it bounce.
	if last.X == 0 {
		guess.velocity.X, guess.square.X = 0, 0
	}
	if last.Y == 0 {
		guess.velocity.Y, guess.square.Y = 0, 0
	}
}

// limit keeps a guess to the speeds of its run, for a bounce looks like a vast
// acceleration. The speed that a guess gains in the end is its square ÷ its wear.
func (s run) limit(guess *shape, last Vec) {
	const ratio = speedRatio * speedRatio // all speeds here are squared
	top, wear := last.dot(last), guess.wear*guess.wear
	if guess.velocity.dot(guess.velocity) <= ratio*top && guess.square.dot(guess.square) <= ratio*top*wear {
		return
	}
	for i := range len(s) - 2 {
		top = max(top, s[i].velocity.dot(s[i].velocity))
	}
	guess.velocity, guess.square = guess.velocity.within(ratio*top), guess.square.within(ratio*top*wear)
}

// follow continues the last step, with the acceleration that the last two
// estimates agree on. The rest of the latest one was a sudden change.
func (s run) follow(brake float64) (velocity, square Vec) {
	i := len(s) - 2
	latest, earlier := s.acceleration(i), s.acceleration(i-1)
	lasting := Vec{minmod(latest.X, earlier.X), minmod(latest.Y, earlier.Y)}
	velocity = s[i].velocity.add(lasting.scale(s[i].gap / 2))
	braked := velocity.add(latest.sub(lasting).scale(s[i].gap * brake))
	return Vec{minmod(velocity.X, braked.X), minmod(velocity.Y, braked.Y)}, lasting.scale(0.5)
}
