package game

import (
	"cmp"
	"math"

	"github.com/netlerp/netlerp"
)

// botControls takes turns, five seconds each, at riding the lift, chasing the ball and fighting.
func botControls(s *netlerp.Server, bot *Player) (in Controls) {
	towards := func(x, slack float64) int8 {
		if math.Abs(x-bot.X) < slack {
			return 0
		}
		return int8(cmp.Compare(x, bot.X))
	}
	ticks := int(math.Round(s.Time().Seconds() * TickRate))
	switch lift, ball := theLift(s), theBall(s); ticks / (5 * TickRate) % 3 {
	case 0:
		landing := lift.X + LiftWidth/2 + 24*lift.VX
		if bot.Standing && !bot.Riding {
			in.Move, in.Jump = towards(Width/2-40, 2), math.Abs(landing-bot.X) < 10
		}
	case 1:
		in.Move = towards(ball.X, 2)
		in.Jump = math.Abs(ball.X-Width/2) > Width/2-2*BallRadius // to get behind it
	case 2:
		for foe := range Players.All(s) {
			if distance := math.Abs(foe.X - bot.X); foe != bot {
				in = Controls{Move: towards(foe.X, 14), Swing: distance < 20 && ticks%60 == 0, Throw: distance > 80 && ticks%45 == 0}
			}
		}
	}
	return in
}
