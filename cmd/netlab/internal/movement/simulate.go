package movement

import (
	"math"
	"math/rand/v2"
	"time"
)

const (
	tickRate = 120
	dt       = 1.0 / tickRate
	entities = 6 // in a simulated scene
)

// A mover returns its position after one more tick. Distances are in pixels and
// times in seconds.
type mover func() Vec

var kinds = []struct {
	name  string
	spawn func(*rand.Rand) mover
}{
	{"vehicles", vehicle},
	{"platformer", jumper},
	{"twitchy", dodger},
}

// Kinds lists the names that [Simulate] knows, from the most predictable to the least.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.name
	}
	return names
}

// Simulate returns tracks that outlast span, or nil for an unknown kind. The same
// seed gives the same tracks.
func Simulate(name string, span time.Duration, seed uint64) (tracks []Track) {
	for _, kind := range kinds {
		if kind.name != name {
			continue
		}
		tracks = make([]Track, entities)
		for i := range tracks {
			move := kind.spawn(rand.New(rand.NewPCG(seed, uint64(i+1))))
			for tick := range int(span.Seconds()+2) * tickRate {
				tracks[i].add(time.Duration(tick)*time.Second/tickRate, move(), false)
			}
		}
	}
	return tracks
}

// vehicle has inertia: its speed and its rate of turn ease towards what the driver asks.
func vehicle(random *rand.Rand) mover {
	const (
		topSpeed, speedResponse = 420, 1.2
		topTurn, turnResponse   = 2.2, 0.25 // radians a second
	)
	throttle, wheel := newTimer(random, 1, 4), newTimer(random, 0.3, 1.5)
	var position Vec
	var speed, wantedSpeed, heading, turn, wantedTurn float64
	return func() Vec {
		if throttle.due() {
			wantedSpeed = topSpeed * between(random, 0.25, 1)
		}
		if wheel.due() {
			wantedTurn = topTurn * between(random, 0.3, 1) * direction(random)
		}
		speed += (wantedSpeed - speed) * dt / speedResponse
		turn += (wantedTurn - turn) * dt / turnResponse
		heading += turn * dt
		position = position.Add(Vec{math.Cos(heading), math.Sin(heading)}.Scale(speed * dt))
		return position
	}
}

// jumper runs and jumps, seen from the side, in a room with walls and ledges.
func jumper(random *rand.Rand) mover {
	const (
		runSpeed, runForce     = 220, 1800
		jumpSpeed, gravity     = 560, 1700
		roomWidth              = 900
		ledgeWidth, ledgeLevel = 150, 60 // every other stretch of the room has a ledge
	)
	run, jump := newTimer(random, 0.25, 1.4), newTimer(random, 0.4, 1.8)
	position, velocity, wanted, standing := Vec{X: roomWidth * random.Float64()}, Vec{}, 0.0, true
	return func() Vec {
		if run.due() {
			wanted = runSpeed * direction(random)
		}
		if jump.due() && standing {
			velocity.Y = jumpSpeed * between(random, 0.7, 1)
		}
		velocity.X += min(max(wanted-velocity.X, -runForce*dt), runForce*dt)
		velocity.Y -= gravity * dt

		ground := 0.0
		if int(position.X/ledgeWidth)%2 == 1 && position.Y >= ledgeLevel {
			ground = ledgeLevel
		}
		position = position.Add(velocity.Scale(dt))
		if standing = position.Y <= ground; standing {
			position.Y, velocity.Y = ground, 0
		}
		if position.X < 0 || position.X > roomWidth {
			position.X, velocity.X = min(max(position.X, 0), roomWidth), 0
		}
		return position
	}
}

// dodger has no inertia: seen from above, it goes at full speed in one of eight
// directions or stands, changes its mind several times a second, and sometimes dashes.
func dodger(random *rand.Rand) mover {
	const speed, dashSpeed, dashChance = 240, 600, 0.1
	keys := newTimer(random, 0.08, 0.5)
	var position, velocity Vec
	return func() Vec {
		if keys.due() {
			velocity = Vec{direction(random), direction(random)}
			pace := float64(speed)
			if random.Float64() < dashChance {
				pace, keys.left = dashSpeed, keys.shortest
			}
			velocity = velocity.Scale(pace / max(velocity.Len(), 1))
		}
		position = position.Add(velocity.Scale(dt))
		return position
	}
}

// timer falls due on the first tick, and then at random intervals.
type timer struct {
	random                  *rand.Rand
	shortest, longest, left float64
}

func newTimer(random *rand.Rand, shortest, longest float64) *timer {
	return &timer{random: random, shortest: shortest, longest: longest}
}

func (t *timer) due() bool {
	if t.left -= dt; t.left > 0 {
		return false
	}
	t.left = between(t.random, t.shortest, t.longest)
	return true
}

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// direction is -1, 0 or 1.
func direction(random *rand.Rand) float64 { return float64(random.IntN(3) - 1) }
