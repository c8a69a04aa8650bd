package game

import (
	"math"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/netclient"
)

const (
	// TickRate is the ticks in a second.
	TickRate = 60
	// MaxRewind covers a player on the bad link. See docs/prediction.md.
	MaxRewind = 700 * time.Millisecond
)

// What crosses the network. The kinds move in this order, and then each player takes a step.
var (
	Game  = netlerp.NewGame("platformer/2").Rates(TickRate, 20)
	Lifts = netlerp.NewKind[Lift](Game).Move(moveLift)
	Stars = netlerp.NewKind[Star](Game).Physics(netclient.Physics[Star]{Step: Star.guess})
	Balls = netlerp.NewKind[Ball](Game).Move(moveBall).Physics(netclient.Physics[Ball]{Slide: Ball.slide, Step: Ball.Step})

	Players = netlerp.NewKind[Player](Game).Box(-PlayerWidth/2, -PlayerHeight, PlayerWidth, PlayerHeight).
		Physics(netclient.Physics[Player]{Slide: Player.slide, Step: Player.guess})
	Keys  = netlerp.NewInput(Players, play)
	Puffs = netlerp.NewEvent[Puff](Game)
)

// These functions name their own kinds, so they cannot be part of the declarations.
func init() {
	Stars.Move(moveStar)
	Players.Move(moveUnsteered)
}

// Update takes the player's controls. Call it in each of the game's Updates.
func Update(c *netlerp.Client, in Controls) error {
	choosePredicted(c)
	Keys.Set(c, in)
	return c.Update()
}

// choosePredicted brings into the present whatever may touch, and leaves the rest delayed.
func choosePredicted(c *netlerp.Client) {
	for lift := range Lifts.All(c) {
		Lifts.Predict(c, lift, true)
	}
	for ball := range Balls.All(c) {
		newest, _, _ := Balls.Stream(c).Latest(Balls.ID(c, ball))
		nearest := math.Inf(1)
		for p := range Players.All(c) {
			player, _, _ := Players.Stream(c).Latest(Players.ID(c, p))
			Players.Predict(c, p, inPresent(player.State, newest.State))
			nearest = min(nearest, math.Hypot(ball.X-p.X, ball.Y-p.Y))
		}
		if nearest < 90 || nearest > 130 {
			Balls.Predict(c, ball, nearest < 90)
		}
	}
}

// inPresent reports whether clients predict a rival: one who may touch the lift
// or the ball. Drawn in the past, they would stand on air and push from afar.
func inPresent(p Player, b Ball) bool {
	return p.X > liftLeft && p.X < liftRight && p.Y < LiftY+8 || math.Hypot(b.X-p.X, b.Y-p.Y) < 50
}
