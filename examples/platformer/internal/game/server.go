package game

import "github.com/netlerp/netlerp"

// Rules are what only the server does.
var Rules = netlerp.Rules{
	Start: func(s *netlerp.Server) {
		Lifts.Add(s, Lift{Y: LiftY})
		Balls.Add(s, Ball{X: 110, Y: 100})
		Players.Add(s, Player{X: Width - 24, Y: FloorY, Facing: 1, Bot: true})
	},
	Join: func(s *netlerp.Server, p *netlerp.Player) {
		Players.Control(p, Players.Add(s, Player{X: 24, Y: FloorY, Facing: 1}))
	},
}

// swing hits the players that the attacker saw within reach.
func swing(s *netlerp.Server, attacker *Player) {
	id, reach := Players.ID(s, attacker), attacker.Reach()
	strike := func(target *Player) {
		target.knock(float64(attacker.Facing))
		Puffs.Send(s, Puff{X: target.X, Y: target.Y - PlayerHeight/2, Cause: Struck, By: id})
	}
	for _, hit := range Players.Rewind(s).Overlapping(nil, reach, id) {
		if target, ok := Players.Find(s, hit.ID); ok && !inPresent(*target, theBall(s)) {
			strike(target)
		}
	}
	for target := range touchedInPresent(s, reach, id) {
		strike(target)
	}
}
