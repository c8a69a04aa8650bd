package game

import (
	"errors"
	"math"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// Client is one player's view of the game. After Sys.Render, draw Me.Drawn and the four stores.
type Client struct {
	*online.Client
	Sys *systems.Systems
	Me  *netclient.Predictor[Player, Controls]

	Rivals *systems.Store[Player]
	Lifts  *systems.Store[Lift]
	Balls  *systems.Store[Ball]
	Stars  *systems.Store[Star]
	// Fizzled lists the stars that the server did not let the player throw.
	Fizzled []Star

	streams streams
	id      netclient.ID
	pending []netclient.Input[Controls]

	// What is predicted beside the player:
	rivals *netclient.Group[Player]
	lifts  *netclient.Group[Lift]
	balls  *netclient.Group[Ball]
	stars  *netclient.Group[Star]
}

type streams struct {
	players *netclient.Stream[Player]
	lifts   *netclient.Stream[Lift]
	balls   *netclient.Stream[Ball]
	stars   *netclient.Stream[Star]
}

// Connect joins a game.
func Connect(dial transport.Dialer) (*Client, error) {
	c, err := newClient(new(netclient.Client))
	if err != nil {
		return nil, err
	}
	s := c.streams
	c.Client, err = online.Connect(schema, dial, c.Sys.Client(), online.ClientConfig{},
		playerChannel.Feed(s.players), liftChannel.Feed(s.lifts), ballChannel.Feed(s.balls), starChannel.Feed(s.stars))
	return c, err
}

func newClient(timeline *netclient.Client) (c *Client, err error) {
	sys, s := systems.New(timeline), streams{
		netclient.NewStream(timeline, blendPlayer), netclient.NewStream(timeline, blendLift),
		netclient.NewStream(timeline, blendBall), netclient.NewStream(timeline, blendStar),
	}
	netclient.SetPosition(s.players, playerPosition)
	c = &Client{
		Sys: sys, streams: s,
		Rivals: systems.NewStore(sys, s.players), Lifts: systems.NewStore(sys, s.lifts),
		Balls: systems.NewStore(sys, s.balls), Stars: systems.NewStore(sys, s.stars),
	}
	if c.Me, err = netclient.NewPredictor(s.players, c.step, samePlayer, netclient.PredictorConfig{}); err != nil {
		return nil, err
	}
	c.Me.KeepUnsent(func(server, predicted Player) Player {
		server.JumpHeld = predicted.JumpHeld
		return server
	})

	var errs [4]error
	c.rivals, errs[0] = netclient.NewGroup(c.Me, s.players, samePlayer, netclient.GroupConfig[Player]{})
	c.lifts, errs[1] = netclient.NewGroup(c.Me, s.lifts, sameLift, netclient.GroupConfig[Lift]{})
	c.balls, errs[2] = netclient.NewGroup(c.Me, s.balls, sameBall, netclient.GroupConfig[Ball]{})
	c.stars, errs[3] = netclient.NewGroup(c.Me, s.stars, sameStar, netclient.GroupConfig[Star]{
		Match:      func(a, b Star) bool { return a.Owner == b.Owner && a.Throw == b.Throw },
		OnWithdraw: func(_ netclient.ID, last Star) { c.Fizzled = append(c.Fizzled, last) },
	})
	return c, errors.Join(errs[:]...)
}

// step is the server's tick, for the entities that this client predicts.
func (c *Client) step(me Player, in Controls) Player {
	var lift Lift
	for _, l := range c.lifts.All() {
		*l = l.At(c.Me.Time())
		lift = *l
	}
	for id, star := range c.stars.All() {
		var flying bool
		if *star, flying = star.Step(); !flying {
			c.stars.Despawn(id)
		}
	}
	for _, ball := range c.balls.All() {
		*ball = ball.Step()
	}
	throws := me.Throws
	me = me.Step(in, lift)
	c.pushBalls(&me)
	for _, rival := range c.rivals.All() {
		*rival = rival.Step(Controls{Move: rival.Move}, lift) // a guess that they keep going
		c.pushBalls(rival)
	}
	if me.Throws != throws {
		c.stars.Spawn(throw(c.id, me))
	}
	return me
}

func (c *Client) pushBalls(p *Player) {
	for _, ball := range c.balls.All() {
		push(p, ball)
	}
}

// Update takes the player's controls. Call it in each of the game's Updates.
func (c *Client) Update(in Controls) (err error) {
	c.Sys.Network()
	var ok bool
	if c.id, ok = controlChannel.Entity(c.Client); !ok {
		return nil
	}
	c.Me.Control(c.id)
	c.choosePredicted()
	c.Me.Step(in)
	c.pending = c.Me.AppendPending(c.pending[:0])
	return controlChannel.SendPending(c.Client, c.pending)
}

// choosePredicted brings what the player may touch into the present, and leaves the rest delayed.
func (c *Client) choosePredicted() {
	for id := range c.Lifts.All() {
		c.lifts.Predict(id, true)
	}
	ball, _, _ := c.streams.balls.Latest(0)
	for id := range c.Rivals.All() {
		rival, _, _ := c.streams.players.Latest(id)
		c.rivals.Predict(id, inPresent(rival.State, ball.State))
	}
	me, _ := c.Me.State()
	for id, ball := range c.Balls.All() {
		if distance := math.Hypot(ball.X-me.X, ball.Y-me.Y); distance < 90 || distance > 130 {
			c.balls.Predict(id, distance < 90)
		}
	}
}
