package game_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/examples/platformer/internal/game"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

const (
	ms     = time.Millisecond
	second = game.TickRate // in ticks
)

// clean has a round trip of 100 ms.
var clean = netsim.Profile{Latency: 50 * ms}

func preset(t testkit.T, name string) netsim.Profile {
	t.Helper()
	link, err := netsim.Load(name)
	testkit.Must(t, err)
	return link
}

// match is a server with no bot, and its players, in virtual time.
type match struct {
	*netlerp.Server
	t       *testing.T
	network *transport.Memory
	players []*player
}

type player struct {
	*netlerp.Client
	id       netclient.ID
	body     *game.Player // on the server
	controls game.Controls
	hidden   bool // its tab is, so that it runs no frames
	fizzled  int
	puffs    []game.Puff
}

func play(t *testing.T, test func(testkit.T, *match)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		m := &match{t: t, network: transport.NewMemory()}
		var err error
		m.Server, err = game.Game.Serve(game.Rules, netlerp.Options{Listener: m.network, MaxRewind: game.MaxRewind, OnError: m.must})
		testkit.Must(t, err)
		game.Players.Remove(m.Server, only(game.Players.All(m.Server)))
		defer func() {
			for _, p := range m.players {
				p.Close()
			}
			m.Close()
			time.Sleep(5 * time.Second) // for what is still on a link
		}()
		test(t, m)
	})
}

func (m *match) must(err error) { testkit.Must(m.t, err) }

// only returns the entity of a kind that has just one.
func only[S any](entities iter.Seq[*S]) *S {
	all := slices.Collect(entities)
	if len(all) != 1 {
		panic(fmt.Sprintf("%d entities, where there should be one", len(all)))
	}
	return all[0]
}

// join adds a player, and has the server put them somewhere.
func (m *match) join(link netsim.Profile, x, y float64) *player {
	simulator, err := transport.NewSimulator(link, uint64(len(m.players)+1))
	m.must(err)
	p := new(player)
	p.Client, err = game.Game.Play(netlerp.Rules{}, netlerp.Options{Dialer: simulator.WrapDialer(m.network.Dial), OnError: m.must})
	m.must(err)
	game.Stars.OnRefuse(p.Client, func(game.Star) { p.fizzled++ })
	game.Puffs.On(p.Client, func(puff game.Puff) { p.puffs = append(p.puffs, puff) })
	m.players = append(m.players, p)
	m.run(3 * second)
	for joined := range m.Players() {
		p.body, _ = game.Players.Of(joined)
	}
	p.id = game.Players.ID(m.Server, p.body)
	p.body.X, p.body.Y = x, y
	m.run(2 * second)
	return p
}

// frames runs ticks of the server, and yields after each player has run an Update and a Render.
func (m *match) frames(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			time.Sleep(time.Second/game.TickRate - 5*ms)
			synctest.Wait()
			m.Tick()
			time.Sleep(5 * ms)
			synctest.Wait()
			for _, p := range m.players {
				if !p.hidden {
					m.must(game.Update(p.Client, p.controls))
					p.Render()
				}
			}
			if !yield(i) {
				return
			}
		}
	}
}

func (m *match) run(n int) {
	for range m.frames(n) {
		continue
	}
}

func (m *match) ball() *game.Ball { return only(game.Balls.All(m.Server)) }

// board puts a player on the lift, so far from its left end.
func (m *match) board(p *player, along float64) {
	*p.body = game.Player{X: only(game.Lifts.All(m.Server)).X + along, Y: game.LiftY, Facing: 1, Riding: true, Standing: true}
}

// sees returns a player as p's screen shows them.
func (p *player) sees(other *player) game.Player {
	drawn, _ := game.Players.Find(p.Client, other.id)
	return *drawn
}

func (p *player) drawn() game.Player { return p.sees(p) }

func (p *player) ball() game.Ball { return *only(game.Balls.All(p.Client)) }

func (p *player) stars() []*game.Star { return slices.Collect(game.Stars.All(p.Client)) }

func (p *player) corrections() int { return p.Systems.Client().Stats().Corrections }
