package game_test

import (
	"math/rand/v2"
	"testing"

	"github.com/netlerp/netlerp/examples/platformer/internal/game"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

func (p *player) puffsBy(cause game.Cause) (count int) {
	for _, puff := range p.puffs {
		if puff.Cause == cause {
			count++
		}
	}
	return count
}

func TestEachJumpPuffsOnceOnEveryScreenThoughTheJumperIsShoved(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		m.ball().X = 300
		me, rival := m.join(clean, 80, game.FloorY), m.join(clean, 20, game.FloorY)
		before := me.corrections()
		for jumps := range 10 {
			me.body.X += 3 // which the client learns after it has jumped
			me.controls.Jump = true
			m.run(2)
			testkit.Equal(t, "puffs, at once", me.puffsBy(game.Jumped), jumps+1)
			me.controls.Jump = false
			m.run(second)
		}
		testkit.Equal(t, "corrections", me.corrections()-before, 10)
		testkit.Equal(t, "puffs on each screen", [2]int{me.puffsBy(game.Jumped), rival.puffsBy(game.Jumped)}, [2]int{10, 10})
	})
}

// The rival runs from where a star will fall, a little later in each round. The
// thrower sees that late, and so hits some whom the server has out of reach.
func TestAStarHitsOnTheServerJustWhenItsThrowerSeesItHit(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		me, rival := m.join(netsim.Profile{Latency: 80 * ms}, 20, game.FloorY), m.join(clean, 280, game.FloorY)
		const rounds = 20
		for round := range rounds {
			rival.body.X, rival.controls.Move = 280, 0
			m.run(second)
			for i := range m.frames(2 * second) {
				if me.controls.Throw = i == 0; i == 25+2*round {
					rival.controls.Move = 1
				}
				for _, star := range me.stars() {
					if me.puffsBy(game.Struck) > int(me.sees(rival).Hits) {
						t.Fatalf("round %d: a star that has hit flies on, at %.0f", round, star.X)
					}
				}
			}
			testkit.Equal(t, "hits seen", me.puffsBy(game.Struck), int(rival.body.Hits))
		}
		testkit.Equal(t, "hits that the rival saw", rival.puffsBy(game.Struck), int(rival.body.Hits))
		testkit.Equal(t, "stars refused", me.fizzled, 0)
		testkit.Near(t, "hits", float64(rival.body.Hits), rounds/2, rounds/2-3)
	})
}

// depth is how far a player is inside the level.
func depth(p game.Player) (deepest float64) {
	b := p.Box()
	for _, s := range game.Solids {
		deepest = max(deepest, min(b.X+b.Width-s.X, s.X+s.Width-b.X, b.Y+b.Height-s.Y, s.Y+s.Height-b.Y))
	}
	return deepest
}

func TestAGuessedRivalIsNeverDrawnInsideTheLevel(t *testing.T) {
	play(t, func(t testkit.T, m *match) {
		me, rival := m.join(preset(t, "mobile"), 20, game.FloorY), m.join(clean, 290, game.FloorY)
		random, guessed := rand.New(rand.NewPCG(5, 6)), 0.0
		for range m.frames(30 * second) {
			rival.mash(random)
			testkit.Near(t, "depth", depth(me.sees(rival)), 0, max(0.01, depth(*rival.body)))
			guessed = max(guessed, me.Systems.Client().Stats().Guessed)
		}
		if guessed < 0.2 {
			t.Fatalf("at most %.0f%% of the picture was guessed", 100*guessed)
		}
	})
}
