package netlerp

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// A Client is one player's copy of the game. Call Update in each of the game's
// Updates and Render first in each Draw, and then draw the world.
type Client struct {
	// Server is the server of a host, or of one who plays alone. It is nil for a guest.
	Server *Server
	// Systems draws the entities. Give it to the HUD; its Client has the figures.
	Systems *systems.Systems
	// Online is the connection. Its Status says how that stands.
	Online *online.Client

	end
	replicas   []anyReplica
	predicting []func(netclient.AnyPredictor) error // each adds a declaration to the prediction, once that exists
	feeds      []online.Feed
	driver     anyDriver    // nil in a game with no input
	entity     netclient.ID // that the player controls, or 0
	view       func() netclient.View

	// afterRender has the frame's events, which wait until the states are written,
	// and then its despawns, which wait for the events.
	afterRender []func()

	stale    atomic.Pointer[plainError] // set by the goroutine that dials
	reported string                     // the last trouble with the connection
}

// Run is a game's main function. It starts what the options ask for, logs the
// invitation if it hosts, and calls play, which usually calls ebiten.RunGame. When
// that returns, it closes everything. A headless server does not call play, and runs until it is interrupted.
func (g *Game) Run(rules Rules, options Options, play func(*Client) error) error {
	if options.Headless {
		s, err := g.Serve(rules, options)
		if err != nil {
			return err
		}
		logInvitation(s)
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		s.Run(ctx)
		return s.Close()
	}
	c, err := g.Play(rules, options)
	if err != nil {
		return err
	}
	logInvitation(c.Server)
	err = play(c)
	return errors.Join(err, c.Close())
}

func logInvitation(s *Server) {
	if s != nil && s.Invitation() != "" {
		log.Printf("friends can join with: -join %s", s.Invitation())
	}
}

// Play starts a client, and returns before it has connected. Unless the options
// join a server, it also starts one, which runs the rules. It is [Game.Run] for a
// game that hosts and joins from a menu. Close the client when done.
func (g *Game) Play(rules Rules, options Options) (*Client, error) {
	if options.Headless {
		return nil, errors.New("netlerp: a headless server has no client: call Serve or Run")
	}
	if err := errors.Join(g.start(), options.check()); err != nil {
		return nil, fmt.Errorf("netlerp: %w", err)
	}
	c, err := g.newClient(&options)
	if err != nil {
		return nil, fmt.Errorf("netlerp: %w", err)
	}
	if !options.joins() {
		memory := transport.NewMemory()
		if c.Server, err = g.serve(rules, &options, memory); err != nil {
			return nil, err
		}
		options.Dialer = memory.Dial
	}
	if err := c.connect(&options); err != nil {
		return nil, errors.Join(fmt.Errorf("netlerp: %w", err), c.closeServer())
	}
	return c, nil
}

func (g *Game) newClient(o *Options) (*Client, error) {
	timeline, err := netclient.New(o.Timeline)
	if err != nil {
		return nil, err
	}
	c := &Client{end: newEnd(g, o), Systems: systems.New(timeline)}
	for _, d := range g.declarations {
		state, err := d.join(c)
		if err != nil {
			return nil, err
		}
		c.states = append(c.states, state)
	}
	for _, r := range c.replicas {
		r.attach()
	}
	for i := 0; i < len(c.predicting) && c.driver != nil; i++ {
		err = errors.Join(err, c.predicting[i](c.driver.anyPredictor()))
	}
	return c, err
}

// Time implements [World].
func (c *Client) Time() time.Duration {
	switch {
	case c.stepping:
		return c.driver.time()
	case c.view == nil:
		return 0
	}
	return c.view().Time
}

// Update takes in what has arrived, and predicts and sends the player's input.
//
// It also runs the ticks of the client's own server, if it has one. The game may
// therefore touch both worlds without locks, as it must with donburi, whose queries
// are not safe across goroutines. While a host does not call Update, everybody waits.
//
// An error ends the game: the invitation is stale, or the server has refused or
// kicked the player. After a lost connection the client keeps trying, and tells [Options.OnError].
func (c *Client) Update() error {
	if c.Server != nil {
		c.Server.catchUp()
	}
	c.Systems.Network()
	if c.driver != nil {
		c.driver.update()
	}
	return c.checkConnection()
}

// Render brings the world to the moment that this frame shows, and fires the events that are due.
func (c *Client) Render() {
	c.Systems.Render()
	for len(c.afterRender) > 0 {
		next := c.afterRender[0]
		c.afterRender = c.afterRender[1:]
		next()
	}
}

// Close leaves the game, and closes the client's own server if it has one.
func (c *Client) Close() error { return errors.Join(c.Online.Close(), c.closeServer()) }

func (c *Client) closeServer() error {
	if c.Server == nil {
		return nil
	}
	return c.Server.Close()
}
