package online_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// The league is a game that uses what only version 2 of the wire format has.
type (
	kart struct {
		X, Y float64 `wire:"round=0.1"`
		Name string  `wire:"max=8"`
	}
	score struct{ Goals int }
	pedal struct {
		DX float64 `wire:"round=1/8"`
		N  int
	}
	line struct {
		N    int
		Text [4]string `wire:"max=255"`
	}
)

var (
	league    = online.NewSchema("league/1")
	karts     = online.DeclareStream[kart](league, "karts", nil)
	scores    = online.DeclareStream[score](league, "scores", nil)
	whistles  = online.DeclareEvents[int](league, "whistles", nil)
	pedals    = online.DeclareInput[pedal](karts, "pedals", nil)
	chat      = online.DeclareCommands[line](league, "chat", nil)
	purchases = online.DeclareCommands[int](league, "purchases", nil)
)

func blendKart(a, b kart, t float64) kart {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

func drive(k kart, p pedal) kart {
	k.X, k.Y = k.X+p.DX/3, k.Y+0.0123
	return k
}

func oneKart(id netclient.ID, x float64) []netclient.Entity[kart] {
	return []netclient.Entity[kart]{{ID: id, State: kart{X: x}}}
}

// A venue is a server of the league and its fans. The test gives the server's part of each tick.
type venue struct {
	*online.Server
	t       *testing.T
	network atomic.Pointer[transport.Memory]
	fans    []*fan

	now    time.Duration
	ticks  int
	paused bool
	peers  map[string]*online.Peer // the newest of each token
	joined []*online.Peer          // in this tick
}

func newVenue(t *testing.T, config online.ServerConfig) *venue {
	t.Helper()
	v := &venue{t: t}
	v.open(config)
	return v
}

// open starts a server, in place of any earlier one.
func (v *venue) open(config online.ServerConfig) {
	network := transport.NewMemory()
	server, err := online.Serve(league, network, config)
	testkit.Must(v.t, err)
	v.t.Cleanup(func() { server.Close() })
	v.Server, v.peers = server, map[string]*online.Peer{}
	v.network.Store(network)
}

// run plays for so long. serve may be nil.
func (v *venue) run(d time.Duration, serve func()) {
	for range d / tick {
		time.Sleep(tick)
		synctest.Wait()
		if v.ticks++; !v.paused {
			v.now += tick
		}
		v.joined, _ = v.Tick(v.now)
		for _, p := range v.joined {
			v.peers[p.Token()] = p
		}
		if serve != nil {
			serve()
		}
		for _, f := range v.fans {
			f.frame()
		}
	}
}

// A fan is a client of the league.
type fan struct {
	*online.Client
	t        *testing.T
	link     *transport.Simulator
	sys      *systems.Systems
	stream   *netclient.Stream[kart]
	karts    *systems.Store[kart]
	scores   *systems.Store[score]
	me       *netclient.Predictor[kart, pedal]
	whistles []int
	input    func() pedal // nil gives none
	inputs   int          // the N of the newest that the predictor has taken

	mu   sync.Mutex
	conn transport.Conn
}

func (v *venue) join(token string, link netsim.Profile, seed uint64) *fan {
	v.t.Helper()
	f, clock := &fan{t: v.t}, timeline(v.t)
	f.sys, f.stream = systems.New(clock), netclient.NewStream(clock, blendKart)
	board := netclient.NewStream[score](clock, nil)
	f.karts, f.scores = systems.NewStore(f.sys, f.stream), systems.NewStore(f.sys, board)
	events := netclient.NewEvents(clock, func(e netclient.Event[int]) { f.whistles = append(f.whistles, e.Value) })
	var err error
	f.me, err = netclient.NewPredictor(f.stream, drive, func(a, b kart) bool { return a == b }, netclient.PredictorConfig{})
	testkit.Must(v.t, err)
	f.link, err = transport.NewSimulator(link, seed)
	testkit.Must(v.t, err)

	dial := f.link.WrapDialer(func(ctx context.Context) (transport.Conn, error) {
		conn, err := v.network.Load().Dial(ctx)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.conn = conn
		return conn, err
	})
	f.Client, err = online.Connect(league, dial, clock, online.ClientConfig{Token: token}, karts.Feed(f.stream), scores.Feed(board), whistles.Feed(events))
	testkit.Must(v.t, err)
	v.t.Cleanup(func() { f.Close() })
	v.fans = append(v.fans, f)
	return f
}

func (f *fan) frame() {
	f.sys.Network()
	if id, ok := pedals.Entity(f.Client); ok && f.input != nil {
		f.me.Control(id)
		f.me.Step(f.input())
		pending := f.me.Pending()
		if len(pending) > 0 {
			f.inputs = pending[len(pending)-1].Value.N
		}
		testkit.Must(f.t, pedals.SendPending(f.Client, pending))
	}
	f.sys.Render()
}

func (f *fan) setLink(link netsim.Profile) { testkit.Must(f.t, f.link.SetProfile(link)) }

// hangUp breaks the connection, after which the client makes another.
func (f *fan) hangUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.conn != nil {
		f.conn.Close("")
	}
}

// sees lists the karts drawn, as "ID@X".
func (f *fan) sees() string {
	drawn := maps.Collect(f.karts.All())
	var list []string
	for _, id := range slices.Sorted(maps.Keys(drawn)) {
		list = append(list, fmt.Sprintf("%d@%v", id, drawn[id].X))
	}
	return fmt.Sprint(list)
}

var (
	rtt100 = netsim.Profile{Latency: 50 * ms}
	outage = netsim.Profile{Loss: 1}
)

// wantCounting checks that got is 0, 1, 2 and so on, n in all.
func wantCounting(t testkit.T, what string, got []int, n int) {
	t.Helper()
	for i, number := range got {
		if number != i {
			t.Fatalf("%s: number %d is %d, in %v", what, i, number, got[max(0, i-3):min(i+4, len(got))])
		}
	}
	testkit.Equal(t, what, len(got), n)
}
