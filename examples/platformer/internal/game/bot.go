package game

import (
	"cmp"
	"math"

	"github.com/netlerp/netlerp/netclient"
)

// BotID is the bot's, well clear of the peers' IDs.
const BotID netclient.ID = 1 << 32

// AddBot adds a player that the server moves.
func (s *Server) AddBot() { s.join(BotID, Width-24) }

// botControls takes turns, five seconds each, at riding the lift, chasing the ball and fighting.
func (s *Server) botControls(bot *netclient.Entity[Player]) (in Controls) {
	p := bot.State
	towards := func(x, slack float64) int8 {
		if math.Abs(x-p.X) < slack {
			return 0
		}
		return int8(cmp.Compare(x, p.X))
	}
	switch s.ticks / (5 * TickRate) % 3 {
	case 0:
		landing := s.Lift.X + LiftWidth/2 + 24*s.Lift.VX
		if p.Standing && !p.Riding {
			in.Move, in.Jump = towards(Width/2-40, 2), math.Abs(landing-p.X) < 10 && !p.JumpHeld
		}
	case 1:
		in.Move = towards(s.Ball.X, 2)
		in.Jump = p.Standing && math.Abs(s.Ball.X-Width/2) > Width/2-2*BallRadius && !p.JumpHeld // to get behind it
	case 2:
		for _, foe := range s.Players {
			if foe.ID != bot.ID {
				distance := math.Abs(foe.State.X - p.X)
				in = Controls{Move: towards(foe.State.X, 14), Swing: distance < 20 && s.ticks%60 == 0, Throw: distance > 80 && s.ticks%45 == 0}
			}
		}
	}
	return in
}
