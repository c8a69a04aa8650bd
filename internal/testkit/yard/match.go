package yard

import (
	"maps"
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
)

// Entity is an entity that is a Body.
type Entity = netclient.Entity[Body]

// Match is a server, a link, and a client whose stream has a position.
type Match struct {
	*rig.Rig
	Stream  *netclient.Stream[Body]
	History *netserver.Compensator[Body]
	Bodies  []Entity // on the server

	Link      netsim.Profile
	Seed      uint64
	Every     int                     // of the ticks, which are sent
	Play      func(tick int)          // what only the server knows of, before each step
	HeldUntil func(sent int) (to int) // the tick until which the link holds a snapshot back

	store *systems.Store[Body]
}

// Seen is what one frame drew, and what the server made of its claim.
type Seen struct {
	Now, View time.Duration
	Drawn     map[netclient.ID]Body
	Rewind    netserver.Rewind[Body]
}

// NewMatch returns a match at 20 snapshots a second on a steady link, with the same set-up at both ends.
func NewMatch(t testkit.T, config netclient.Config, blend func(a, b Body, t float64) Body, physics netclient.Physics[Body], bodies ...Body) *Match {
	t.Helper()
	m := &Match{Rig: rig.New(t, 0, config), Link: netsim.Profile{Latency: rig.Latency}, Every: 3}
	m.Play, m.HeldUntil = func(int) {}, func(sent int) int { return sent }
	for i, b := range bodies {
		m.Bodies = append(m.Bodies, Entity{ID: netclient.ID(i + 1), State: b})
	}
	m.Stream = netclient.NewStream(m.Client, blend)
	m.store = systems.NewStore(m.Sys, m.Stream)
	netclient.SetPosition(m.Stream, Position)
	m.Stream.SetPhysics(physics)

	var err error
	body := func(b Body) netserver.Circle { return netserver.Circle{X: b.X, Y: b.Y} }
	m.History, err = netserver.NewCompensator(blend, body, netserver.CompensatorConfig{MaxGuess: config.MaxGuess})
	testkit.Must(t, err)
	netserver.SetPosition(m.History, Position)
	m.History.SetPhysics(physics)
	return m
}

// Run plays for some time, and calls see after each frame that draws anything.
// It ends the test if a rewind that is called exact is not the picture.
func (m *Match) Run(length time.Duration, see func(Seen)) {
	m.T.Helper()
	link, err := netsim.NewLink[netclient.Snapshot[Body]](m.Link, m.Seed)
	testkit.Must(m.T, err)
	for tick := 1; netclient.TickTime(tick, 60) < length; tick++ {
		now := netclient.TickTime(tick, 60)
		m.serve(tick, link)
		for arrival, s := range link.Receive(now) {
			m.Schedule(arrival, func() { testkit.Must(m.T, m.Stream.Push(s)) })
		}
		m.Frame(now)
		view := m.Stream.View()
		f := Seen{now, view.Time, maps.Collect(m.store.All()), m.History.Rewind(view, nil)}
		if m.checkExact(f); len(f.Drawn) > 0 {
			see(f)
		}
	}
}

func (m *Match) serve(tick int, link *netsim.Link[netclient.Snapshot[Body]]) {
	m.Play(tick)
	s := netclient.Snapshot[Body]{Time: netclient.TickTime(tick, 60)}
	for i := range m.Bodies {
		m.Bodies[i].State = Step(m.Bodies[i].State)
		s.Entities = append(s.Entities, m.Bodies[i])
	}
	if tick%m.Every == 0 {
		testkit.Must(m.T, m.History.Record(s))
		link.Send(netclient.TickTime(m.HeldUntil(tick), 60), s)
	}
}

func (m *Match) checkExact(f Seen) {
	m.T.Helper()
	if f.Rewind.Verdict != netserver.Exact {
		return
	}
	for id, drawn := range f.Drawn {
		if e, ok := f.Rewind.At(id); !ok || Apart(e.State, drawn) > 1e-9 || math.Abs(e.State.Aim-drawn.Aim) > 1e-9 {
			m.T.Fatalf("at %v entity %d is drawn as %+v, and an exact rewind has %+v", f.View, id, drawn, e.State)
		}
	}
}

// Stall holds back the snapshots of some ticks, from the first on, until the last is over.
func (m *Match) Stall(first, ticks int) {
	m.HeldUntil = func(sent int) int {
		if sent >= first {
			return max(sent, first+ticks)
		}
		return sent
	}
}
