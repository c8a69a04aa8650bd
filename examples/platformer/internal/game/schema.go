package game

import (
	"math"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

var (
	schema        = online.NewSchema("platformer/1")
	playerChannel = online.DeclareStream[Player](schema, "players", nil)
	liftChannel   = online.DeclareStream[Lift](schema, "lifts", nil)
	ballChannel   = online.DeclareStream[Ball](schema, "balls", nil)
	starChannel   = online.DeclareStream[Star](schema, "stars", nil)

	// With stand-ins, each player takes exactly one step in each of the world's ticks.
	controlChannel = online.DeclareInput[Controls](playerChannel, "controls", nil).WithConfig(netserver.InputConfig{StandIn: true})
)

func blendPlayer(a, b Player, t float64) Player {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

// playerPosition puts jumps on curves between snapshots, in the picture and in the rewind.
func playerPosition(p *Player) (x, y *float64) { return &p.X, &p.Y }

func blendLift(a, b Lift, t float64) Lift {
	a.X = blend.Float(a.X, b.X, t)
	return a
}

func blendBall(a, b Ball, t float64) Ball {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

func blendStar(a, b Star, t float64) Star {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

// near has a tolerance, for an arm64 client and an amd64 server round differently.
func near(a, b float64) bool { return math.Abs(a-b) < 0.01 }

func samePlayer(a, b Player) bool { return near(a.X, b.X) && near(a.Y, b.Y) }
func sameLift(a, b Lift) bool     { return near(a.X, b.X) }
func sameBall(a, b Ball) bool     { return near(a.X, b.X) && near(a.Y, b.Y) }
func sameStar(a, b Star) bool     { return near(a.X, b.X) && near(a.Y, b.Y) }
