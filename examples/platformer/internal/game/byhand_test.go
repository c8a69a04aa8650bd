package game

import (
	"math"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// byHand returns a replayer that is written on package netclient alone. Its step
// is the game's with no hits and no effects, and so is the bare loop's work exactly.
func byHand(t testkit.T) *replayer {
	r := new(replayer)
	timeline, err := netclient.New(netclient.Config{Now: r.clock.Now})
	testkit.Must(t, err)
	r.sys = systems.New(timeline)
	r.players.stream = netclient.NewStream(timeline, func(a, b Player, t float64) Player {
		a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
		return a
	})
	r.lifts.stream = netclient.NewStream(timeline, func(a, b Lift, t float64) Lift {
		a.X = blend.Float(a.X, b.X, t)
		return a
	})
	r.balls.stream = netclient.NewStream(timeline, func(a, b Ball, t float64) Ball {
		a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
		return a
	})
	r.stars.stream = netclient.NewStream(timeline, func(a, b Star, t float64) Star {
		a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
		return a
	})
	netclient.SetPosition(r.players.stream, func(p *Player) (x, y *float64) { return &p.X, &p.Y })

	samePlayer := func(a, b Player) bool { return near(a.X, b.X) && near(a.Y, b.Y) }
	r.me, err = netclient.NewPredictor(r.players.stream, r.stepByHand, samePlayer, netclient.PredictorConfig{})
	testkit.Must(t, err)
	r.players.groupByHand(t, r, samePlayer)
	r.lifts.groupByHand(t, r, func(a, b Lift) bool { return near(a.X, b.X) })
	r.balls.groupByHand(t, r, func(a, b Ball) bool { return near(a.X, b.X) && near(a.Y, b.Y) })
	r.stars.groupByHand(t, r, func(a, b Star) bool { return near(a.X, b.X) && near(a.Y, b.Y) })
	return r.start(t)
}

func near(a, b float64) bool { return math.Abs(a-b) < 0.01 }

func (p *part[S]) groupByHand(t testkit.T, r *replayer, same func(a, b S) bool) {
	systems.NewStore(r.sys, p.stream)
	var err error
	p.group, err = netclient.NewGroup(r.me, p.stream, same, netclient.GroupConfig[S]{})
	testkit.Must(t, err)
}

func (r *replayer) stepByHand(me Player, in Controls) Player {
	var lift Lift
	for _, l := range r.lifts.group.All() {
		*l = l.At(r.me.Time())
		lift = *l
	}
	for id, star := range r.stars.group.All() {
		var flying bool
		if *star, flying = star.Step(); !flying {
			r.stars.group.Despawn(id)
		}
	}
	for _, ball := range r.balls.group.All() {
		*ball = ball.Step()
	}
	me = me.Step(in, lift)
	r.pushBalls(&me)
	for _, rival := range r.players.group.All() {
		*rival = rival.Step(Controls{Move: rival.Move}, lift)
		r.pushBalls(rival)
	}
	return me
}

func (r *replayer) pushBalls(p *Player) {
	for _, ball := range r.balls.group.All() {
		push(p, ball)
	}
}
