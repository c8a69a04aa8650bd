package game_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/examples/platformer/internal/game"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

func TestRidersKeepTheirPlacesOnTheLift(t *testing.T) {
	for _, name := range []string{"clean", "mobile", "bad"} {
		play(t, func(t testkit.T, m *match) {
			link := clean
			if name != "clean" {
				link = preset(t, name)
			}
			me, rival := m.join(link, 20, game.FloorY), m.join(link, 40, game.FloorY)
			m.board(me, 12)
			m.board(rival, 36)
			m.run(2 * second)
			before := me.corrections()
			for range m.frames(30 * second) {
				lift, other := only(game.Lifts.All(me.Client)), me.sees(rival)
				testkit.Near(t, name+": my place on the lift", me.drawn().X-lift.X, 12, 0.01)
				testkit.Near(t, name+": the rival's", other.X-lift.X, 36, 0.01)
			}
			testkit.Equal(t, name+": corrections", me.corrections(), before)
		})
	}
}

// chase runs at the ball, and jumps over it when it is against a wall.
func (p *player) chase(frame int) {
	me, ball := p.drawn(), p.ball()
	cornered := math.Abs(ball.X-game.Width/2) > game.Width/2-20
	p.controls = game.Controls{Move: int8(math.Copysign(1, ball.X-me.X)), Jump: cornered && frame%2 == 0}
}

// sunk is how far a standing player is drawn inside the ball.
func (p *player) sunk() float64 {
	me, ball := p.drawn(), p.ball()
	if math.Abs(ball.Y-me.Y+game.PlayerHeight/2) > game.BallRadius {
		return 0
	}
	return max(0, game.PlayerWidth/2+game.BallRadius-math.Abs(ball.X-me.X))
}

func TestPushingTheBallAloneNeedsNoCorrection(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		m.ball().X = 200
		me := m.join(clean, 20, game.FloorY)
		before, rolled := me.corrections(), 0.0
		for i := range m.frames(60 * second) {
			me.chase(i)
			rolled += math.Abs(m.ball().VX)
			testkit.Near(t, "overlap", me.sunk(), 0, 2)
		}
		testkit.Equal(t, "corrections", me.corrections(), before)
		if rolled < 2000 {
			t.Fatalf("the ball rolled only %.0f px", rolled)
		}
	})
}

func TestABallThatARivalPushesTooIsEasedAndNeverPops(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		me, rival := m.join(clean, 20, game.FloorY), m.join(clean, 300, game.FloorY)
		before, last, furthest := me.corrections(), me.ball().X, 0.0
		for i := range m.frames(60 * second) {
			if me.chase(i); i%170 > 100 { // each lets go at times, and is pushed back
				me.controls = game.Controls{}
			}
			if rival.chase(i); i%110 > 70 {
				rival.controls = game.Controls{}
			}
			furthest, last = max(furthest, math.Abs(me.ball().X-last)), me.ball().X
		}
		m.t.Logf("%d corrections; the ball moved at most %.1f px in a frame", me.corrections()-before, furthest)
		if me.corrections() == before || furthest > game.BallRadius {
			t.Fatalf("want some corrections, and no frame in which the ball moves by its radius")
		}
	})
}

func TestAStarLeavesTheHandAtOnceAndBecomesTheServers(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		m.ball().X = 300
		me := m.join(clean, 100, game.FloorY)
		me.controls.Throw = true
		m.run(1)
		me.controls.Throw = false
		testkit.Equal(t, "stars in the first frame", len(me.stars()), 1)
		last := me.stars()[0].X
		testkit.Near(t, "distance from the hand", last-me.drawn().X, 4, 0.01)
		for i := range m.frames(40) {
			testkit.Equal(t, "stars", len(me.stars()), 1)
			if x := me.stars()[0].X; i > 0 {
				testkit.Near(t, "the star's stride", x-last, 4, 0.6)
			}
			last = me.stars()[0].X
		}
		_, confirmed := game.Stars.Find(me.Client, game.Stars.ID(m.Server, only(game.Stars.All(m.Server))))
		testkit.Equal(t, "drawn under the server's ID", confirmed, true)
		m.run(20)
		for range m.frames(second) {
			testkit.Equal(t, "stars, after it has hit the wall", len(me.stars()), 0)
		}
		testkit.Equal(t, "withdrawn", me.fizzled, 0)
	})
}

func TestAStarThrownWhileStunnedIsWithdrawn(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		me := m.join(clean, 60, game.FloorY)
		me.body.Stun, me.controls.Throw = 30, true // which the client has yet to learn
		m.run(1)
		me.controls.Throw = false
		testkit.Equal(t, "stars", len(me.stars()), 1)
		m.run(10)
		testkit.Equal(t, "stars, and those withdrawn", [2]int{len(me.stars()), me.fizzled}, [2]int{0, 1})
	})
}

func TestAPlayerWhoFallsSilentInMidJumpFallsOnAtOneStepATick(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		m.ball().X = 300
		me := m.join(clean, 110, game.FloorY)
		me.controls.Jump = true
		m.run(12)
		body := me.body
		testkit.Equal(t, "in the air", body.Standing, false)

		body.Reload, me.hidden = 250, true // which counts the steps
		for i := range m.frames(240) {
			if i == 120 {
				testkit.Equal(t, "landed", body.Standing, true)
				me.controls = game.Controls{Move: -1}
				me.hidden = false
			}
			testkit.Equal(t, "steps", 250-int(body.Reload), i+1)
		}
		testkit.Equal(t, "x at both ends", [2]float64{body.X, me.drawn().X}, [2]float64{game.PlayerWidth / 2, game.PlayerWidth / 2})
	})
}

func TestOnePressIsOneJump(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		me := m.join(clean, 290, game.LiftY)
		me.controls.Jump = true
		before, jumps, standing := me.corrections(), 0, true
		for range m.frames(3 * second) {
			state, _ := game.Keys.Predictor(me.Client).State()
			if standing && !state.Standing {
				jumps++
			}
			standing = state.Standing
		}
		testkit.Equal(t, "jumps, and corrections", [2]int{jumps, me.corrections()}, [2]int{1, before})
	})
}

func TestASwingHitsWhomTheAttackerSaw(t *testing.T) {
	for name, c := range map[string]struct {
		swingAt float64 // how far ahead the rival is drawn
		hits    uint8
	}{"within reach": {20, 1}, "out of reach": {28, 0}} {
		play(t, func(t testkit.T, m *match) {
			m.ball().X = 10
			far := netsim.Profile{Latency: 100 * ms} // even a guessed rival is then drawn well behind
			me, rival := m.join(far, 100, game.FloorY), m.join(clean, 60, game.FloorY)
			rival.controls.Move = 1
			for range m.frames(second) {
				if me.sees(rival).X-100 >= c.swingAt {
					break
				}
			}
			if rival.body.X < 132 {
				t.Fatalf("the rival has yet to run out of reach on the server")
			}
			me.controls.Swing = true
			m.run(2)
			me.controls.Swing = false
			m.run(second)
			testkit.Equal(t, name+": hits", rival.body.Hits, c.hits)
		})
	}
}

// mash holds random keys for a fifth of a second each.
func (p *player) mash(random *rand.Rand) {
	if random.IntN(12) == 0 {
		p.controls = game.Controls{Move: int8(random.IntN(3) - 1), Jump: random.IntN(3) == 0, Throw: random.IntN(4) == 0, Swing: random.IntN(2) == 0}
	}
}

func TestAMatchWithTheBotEndsInAgreementOnEveryLink(t *testing.T) {
	for _, name := range netsim.Presets() {
		t.Run(name, func(t *testing.T) {
			play(t, func(t testkit.T, m *match) {
				bot := game.Players.Add(m.Server, game.Player{X: game.Width - 24, Y: game.FloorY, Facing: 1, Bot: true})
				me, random, rode := m.join(preset(t, name), 20, game.FloorY), rand.New(rand.NewPCG(3, 4)), false
				for range m.frames(60 * second) {
					me.mash(random)
					rode = rode || bot.Riding
					seen := map[game.Star]bool{}
					for _, star := range me.stars() {
						key := game.Star{Owner: star.Owner, Throw: star.Throw}
						testkit.Equal(t, "a star is drawn twice", seen[key], false)
						seen[key] = true
					}
				}
				m.t.Logf("%d corrections, %d stars withdrawn", me.corrections(), me.fizzled)
				testkit.Equal(t, "the bot rode the lift", rode, true)

				game.Players.Remove(m.Server, bot)
				me.controls = game.Controls{}
				*me.body = game.Player{X: 20, Y: 100}
				m.run(3 * second)
				testkit.Near(t, "drawn, against the server", me.drawn().Y, me.body.Y, 0.01)
				testkit.Equal(t, "stars", len(me.stars()), 0)
			})
		})
	}
}

func TestMaxRewindCoversEveryLink(t *testing.T) {
	for _, name := range netsim.Presets()[1:] {
		play(t, func(t testkit.T, m *match) {
			me := m.join(preset(t, name), 20, game.FloorY)
			me.controls.Swing = true
			m.run(second)
			var ages []time.Duration
			views := map[uint32]time.Duration{}
			for range m.frames(120 * second) {
				for _, in := range game.Keys.Predictor(me.Client).Pending() {
					views[in.Seq] = in.View.Time
				}
				// A claim's age counts from the newest snapshot, which is two ticks old on average.
				if e, at, _ := game.Players.Stream(me.Client).Latest(me.id); views[e.Ack] != 0 {
					ages = append(ages, (at - 2*game.Game.Tick() - views[e.Ack]).Round(ms))
				}
			}
			slices.Sort(ages)
			within, _ := slices.BinarySearch(ages, 400*ms+1)
			m.t.Logf("%s: round trip %v, median claim %v, 99th percentile %v, %d%% over 400 ms",
				name, me.Online.Status().RoundTrip.Round(ms), ages[len(ages)/2], ages[len(ages)*99/100], 100*(len(ages)-within)/len(ages))
			if rewinds := game.Players.History(m.Server).Stats(); rewinds.Exact == 0 || 50*rewinds.Clamped > rewinds.Exact {
				t.Fatalf("%s: no swing was exact, or over 2%% were clamped: %+v", name, rewinds)
			}
		})
	}
}
