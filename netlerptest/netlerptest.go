// Package netlerptest plays a game of package netlerp in a test: a server and
// several clients on a simulated link, in virtual time, with no socket and no window.
//
//	netlerptest.Run(t, game, rules, "mobile", 2, func(t *testing.T, m *netlerptest.Match) {
//		keys.Set(m.Clients[0], Keys{Right: true})
//		m.Play(time.Second)
//		// Look at m.Server and m.Clients[1].
//	})
package netlerptest

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const (
	// warmUp is long enough for the clients' delays to settle.
	warmUp   = 3 * time.Second
	patience = 30 * time.Second
	seed     = 1
)

// A Match is a server and its clients.
type Match struct {
	Server *netlerp.Server
	// Clients are those that Play runs. One that is taken out is frozen, as in a hidden tab.
	Clients []*netlerp.Client
	// Network is what the server listens on.
	Network *transport.Memory
	// Link is the network of all the clients. Its profile can be changed, as for an outage.
	Link *transport.Simulator
	// OnError is told of whatever an end reports or returns. At first, it ends the test.
	OnError func(error)

	t      *testing.T
	game   *netlerp.Game
	joined []*netlerp.Client
	start  time.Time
}

// Run calls test with a match, and closes it afterwards. Its clients have joined in
// order, as "player 1" and so on, and it has then run for three seconds. link is a preset
// of package netsim, or a trace file. Its losses and delays come from a fixed seed.
// The test runs in a bubble of package synctest.
func Run(t *testing.T, game *netlerp.Game, rules netlerp.Rules, link string, clients int, test func(*testing.T, *Match)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		m := &Match{t: t, game: game, Network: transport.NewMemory(), start: time.Now()}
		m.OnError = m.must
		profile, err := netsim.Load(link)
		m.must(err)
		m.Link, err = transport.NewSimulator(profile, seed)
		m.must(err)
		m.Server, err = game.Serve(rules, netlerp.Options{Listener: m.Network, OnError: m.report})
		m.must(err)
		defer m.close()
		for i := range clients {
			m.waitFor(m.Join(netlerp.Options{Name: fmt.Sprint("player ", i+1)}))
		}
		m.Play(warmUp)
		test(t, m)
	})
}

// Join adds a client, which connects as the match plays on. It is on the match's
// Link, unless the options have a Link of their own, or a Dialer that leads to Network.
func (m *Match) Join(options netlerp.Options) *netlerp.Client {
	m.t.Helper()
	if options.Dialer == nil && options.Link == "" {
		options.Dialer = m.Link.WrapDialer(m.Network.Dial)
	} else if options.Dialer == nil {
		options.Dialer = m.Network.Dial
	}
	if options.OnError == nil {
		options.OnError = m.report
	}
	c, err := m.game.Play(netlerp.Rules{}, options)
	m.must(err)
	m.Clients = append(m.Clients, c)
	m.joined = append(m.joined, c)
	synctest.Wait() // so that the link numbers its connections in this order
	return c
}

// Leave closes a client, and takes it out of Clients.
func (m *Match) Leave(c *netlerp.Client) {
	m.Clients = slices.DeleteFunc(slices.Clone(m.Clients), func(other *netlerp.Client) bool { return other == c })
	_ = c.Close() // it counts commands that were under way, which a test may mean to leave
}

// Play runs the match for a time. In each tick the server ticks, each client
// updates and renders, and then the functions are called, to look and to set inputs.
func (m *Match) Play(d time.Duration, eachTick ...func()) {
	m.t.Helper()
	tick := m.game.Tick()
	for range d.Round(tick) / tick {
		time.Sleep(time.Until(m.start.Add(m.Server.Time() + tick)))
		synctest.Wait()
		m.Server.Tick()
		synctest.Wait()
		for _, c := range m.Clients {
			if err := c.Update(); err != nil {
				m.report(err)
			}
			c.Render()
		}
		for _, f := range eachTick {
			f()
		}
	}
}

// waitFor plays until a client has connected, so that the server meets the clients in order.
func (m *Match) waitFor(c *netlerp.Client) {
	m.t.Helper()
	for start := time.Now(); c.Online.Status().State != online.Connected; m.Play(m.game.Tick()) {
		if time.Since(start) > patience {
			m.t.Fatalf("a client has not connected in %v", patience)
		}
	}
}

func (m *Match) report(err error) { m.OnError(err) }

func (m *Match) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *Match) close() {
	for _, c := range m.joined {
		m.Leave(c)
	}
	m.must(m.Server.Close())
}
