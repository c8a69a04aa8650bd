package game_test

import (
	"iter"
	"testing"
	"testing/synctest"
	"time"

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

// match is a server and its players, in virtual time.
type match struct {
	*game.Server
	t       *testing.T
	network *transport.Memory
	players []*player
}

type player struct {
	*game.Client
	id       netclient.ID
	link     *transport.Simulator
	controls game.Controls
	hidden   bool // its tab is, so that it runs no frames
}

func play(t *testing.T, test func(testkit.T, *match)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		m := &match{t: t, network: transport.NewMemory()}
		var err error
		m.Server, err = game.NewServer(m.network)
		testkit.Must(t, err)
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

// join adds a player, and has the server put them somewhere.
func (m *match) join(link netsim.Profile, x, y float64) *player {
	p := &player{id: netclient.ID(len(m.players) + 1)}
	var err error
	p.link, err = transport.NewSimulator(link, uint64(p.id))
	testkit.Must(m.t, err)
	p.Client, err = game.Connect(p.link.WrapDialer(m.network.Dial))
	testkit.Must(m.t, err)
	m.players = append(m.players, p)
	m.run(3 * second)
	m.Player(p.id).X, m.Player(p.id).Y = x, y
	m.run(2 * second)
	return p
}

// frames runs ticks of the server, and yields after each player has run an Update and a Render.
func (m *match) frames(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			time.Sleep(time.Second/game.TickRate - 5*ms)
			synctest.Wait()
			testkit.Must(m.t, m.Tick())
			time.Sleep(5 * ms)
			synctest.Wait()
			for _, p := range m.players {
				if !p.hidden {
					testkit.Must(m.t, p.Update(p.controls))
					p.Sys.Render()
					p.drawn()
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

// board puts a player on the lift, so far from its left end.
func (m *match) board(p *player, along float64) {
	*m.Player(p.id) = game.Player{X: m.Lift.X + along, Y: game.LiftY, Facing: 1, Riding: true, Standing: true}
}

func (p *player) drawn() game.Player {
	me, _ := p.Me.Drawn()
	return me
}

func (p *player) ball() game.Ball {
	ball, _ := p.Balls.Get(0)
	return ball
}

func (p *player) stars() (stars []game.Star) {
	for _, star := range p.Stars.All() {
		stars = append(stars, star)
	}
	return stars
}

func (p *player) corrections() int { return p.Sys.Client().Stats().Corrections }
