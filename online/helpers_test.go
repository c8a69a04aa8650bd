package online_test

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	ms   = time.Millisecond
	tick = time.Second / 60
)

type (
	ship struct {
		X, Y float64
		Name string
	}
	crate struct{ Goods [109]uint64 } // 1,000 bytes on the wire when all of it changes
	note  struct {
		N    int32
		Text string `wire:"max=255"`
	}
	move struct {
		DX  float64
		Say string `wire:"max=255"`
	}
)

var (
	schema = online.NewSchema("test/1")
	ships  = online.DeclareStream[ship](schema, "ships", nil)
	crates = online.DeclareStream[crate](schema, "crates", nil)
	notes  = online.DeclareEvents[note](schema, "notes", nil)
	moves  = online.DeclareInput[move](ships, "moves", nil)
	moves2 = online.DeclareInput[move](ships, "second player", nil)
)

func blendShip(a, b ship, t float64) ship {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

func step(s ship, m move) ship {
	s.X += m.DX
	return s
}

// A game is a server that ticks 60 times a second, on the test's goroutine, along with its players.
type game struct {
	*online.Server
	t       testing.TB
	dial    transport.Dialer
	players []*player

	start        time.Time
	now          time.Duration
	ticks        int
	joined, left []*online.Peer
	world        map[netclient.ID]ship

	every   int                                             // ticks from one Publish to the next; 0 is never
	onTick  func()                                          // before the inputs
	onInput func(*online.Peer, netclient.Input[move])       // for each of the first player's
	visible func(*online.Peer, netclient.Entity[ship]) bool // for ships
	cargo   func() []netclient.Entity[crate]                // nil sends no crates
}

func newGame(tb testing.TB, config online.ServerConfig) *game {
	tb.Helper()
	memory := transport.NewMemory()
	return newGameOn(tb, memory, memory.Dial, config)
}

func newGameOn(tb testing.TB, listener transport.Listener, dial transport.Dialer, config online.ServerConfig) *game {
	tb.Helper()
	server, err := online.Serve(schema, listener, config)
	testkit.Must(tb, err)
	tb.Cleanup(func() { server.Close() })
	return &game{Server: server, t: tb, dial: dial, start: time.Now(), world: map[netclient.ID]ship{}, every: 2}
}

func (g *game) run(d time.Duration) {
	g.t.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); {
		time.Sleep(tick)
		g.tick(time.Since(g.start))
	}
}

func (g *game) tick(now time.Duration) {
	g.t.Helper()
	g.now = now
	g.ticks++
	joined, left := g.Tick(now)
	g.joined, g.left = append(g.joined, joined...), append(g.left, left...)
	for _, p := range joined {
		g.world[p.ID()] = ship{}
		moves.Assign(p, p.ID())
	}
	for _, p := range left {
		delete(g.world, p.ID())
	}
	if g.onTick != nil {
		g.onTick()
	}
	for p := range g.Peers() {
		for in := range moves.Due(p) {
			g.world[p.ID()] = step(g.world[p.ID()], in.Value)
			if g.onInput != nil {
				g.onInput(p, in)
			}
		}
	}
	if g.publishes() {
		updates := []online.Update{ships.Update(g.snapshot().Entities, g.visible)}
		if g.cargo != nil {
			updates = append(updates, crates.Update(g.cargo(), nil))
		}
		testkit.Must(g.t, g.Publish(updates...))
		for _, update := range updates {
			update.Release()
		}
	}
	for _, p := range g.players {
		p.frame()
	}
}

func (g *game) publishes() bool { return g.every > 0 && g.ticks%g.every == 0 }

func (g *game) snapshot() netclient.Snapshot[ship] {
	s := netclient.Snapshot[ship]{Time: g.now}
	for id, state := range g.world {
		s.Add(id, state)
	}
	return s
}

// circle moves n ships, with IDs from 1000, along curves.
func (g *game) circle(n int) {
	for i := range n {
		y, x := math.Sincos(3*g.now.Seconds() + float64(i))
		g.world[netclient.ID(1000+i)] = ship{X: 200 * x, Y: 200 * y}
	}
}

// A player is a client with all that a game has around it.
type player struct {
	*online.Client
	t      testing.TB
	sys    *systems.Systems
	stream *netclient.Stream[ship]
	ships  *systems.Store[ship]
	crates *systems.Store[crate]
	me     *netclient.Predictor[ship, move]
	notes  []netclient.Event[note]

	input  func() move // nil gives none
	hidden bool        // the loop is stopped

	mu       sync.Mutex
	arrivals []arrival
}

// An arrival is in the server's time.
type arrival struct{ stamp, at time.Duration }

func (g *game) join(dial transport.Dialer, config online.ClientConfig) *player {
	g.t.Helper()
	p := &player{t: g.t}
	start := g.start
	timeline, err := netclient.New(netclient.Config{OnArrival: func(stamp, _ time.Duration) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.arrivals = append(p.arrivals, arrival{stamp, time.Since(start)})
	}})
	testkit.Must(g.t, err)
	p.sys, p.stream = systems.New(timeline), netclient.NewStream(timeline, blendShip)
	crateStream := netclient.NewStream[crate](timeline, nil)
	p.ships, p.crates = systems.NewStore(p.sys, p.stream), systems.NewStore(p.sys, crateStream)
	events := netclient.NewEvents(timeline, func(e netclient.Event[note]) { p.notes = append(p.notes, e) })
	p.me, err = netclient.NewPredictor(p.stream, step, func(a, b ship) bool { return a == b }, netclient.PredictorConfig{})
	testkit.Must(g.t, err)

	p.Client, err = online.Connect(schema, dial, timeline, config, ships.Feed(p.stream), crates.Feed(crateStream), notes.Feed(events))
	testkit.Must(g.t, err)
	g.t.Cleanup(func() { p.Close() })
	g.players = append(g.players, p)
	return p
}

// joinOver adds a player on a simulated link.
func (g *game) joinOver(link netsim.Profile, seed uint64) (*player, *transport.Simulator) {
	g.t.Helper()
	sim, err := transport.NewSimulator(link, seed)
	testkit.Must(g.t, err)
	return g.join(sim.WrapDialer(g.dial), online.ClientConfig{}), sim
}

func (g *game) joinDirect() *player { return g.join(g.dial, online.ClientConfig{}) }

func (p *player) frame() {
	if p.hidden {
		return
	}
	p.sys.Network()
	if id, ok := moves.Entity(p.Client); ok && p.input != nil {
		p.me.Control(id)
		p.me.Step(p.input())
		testkit.Must(p.t, moves.SendPending(p.Client, p.me.Pending()))
	}
	p.sys.Render()
}

func walk() move { return move{DX: 2} }

func (p *player) sees() []netclient.ID {
	return slices.Sorted(maps.Keys(maps.Collect(p.ships.All())))
}

// between returns the arrivals in a span of the server's time.
func (p *player) between(from, to time.Duration) []arrival {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.arrivals), func(a arrival) bool { return a.at < from || a.at >= to })
}

func preset(t testkit.T, name string) netsim.Profile {
	t.Helper()
	p, err := netsim.Load(name)
	testkit.Must(t, err)
	return p
}

// wantError checks an error's text, and its cause unless that is nil.
func wantError(t testkit.T, err, cause error, text string) {
	t.Helper()
	if err == nil || cause != nil && !errors.Is(err, cause) || !strings.Contains(err.Error(), text) {
		t.Fatalf("error = %v, want %v with %q", err, cause, text)
	}
}

func within[N ~int | ~int64 | ~uint64 | ~float64](t testkit.T, what string, got, least, most N) {
	t.Helper()
	if got < least || got > most {
		t.Fatalf("%s = %v, want from %v to %v", what, got, least, most)
	}
}

// A tap is a connection whose Send or Receive is replaced.
type tap struct {
	transport.Conn
	send    func([]byte) error
	receive func() ([]byte, error)
}

func (c *tap) Send(ctx context.Context, message []byte) error {
	if c.send != nil {
		return c.send(message)
	}
	return c.Conn.Send(ctx, message)
}

func (c *tap) Receive(ctx context.Context) ([]byte, error) {
	if c.receive != nil {
		return c.receive()
	}
	return c.Conn.Receive(ctx)
}

func tapped(dial transport.Dialer, set func(*tap)) transport.Dialer {
	return func(ctx context.Context) (transport.Conn, error) {
		conn, err := dial(ctx)
		if err != nil {
			return nil, err
		}
		c := &tap{Conn: conn}
		set(c)
		return c, nil
	}
}
