package main

import (
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/systems"
)

const ships = 3

// fleet holds the ships whose IDs are 1 and up.
type fleet [ships]arena.Ship

// frame is what two players would see at one moment.
type frame struct{ raw, smoothed fleet }

// game is a server, a link and a client.
type game struct {
	tick   int
	truth  fleet
	pilots [ships]*arena.Pilot
	link   *netsim.Link[netclient.Snapshot[arena.Ship]]

	now    time.Duration
	stream *netclient.Stream[arena.Ship]
	sys    *systems.Systems
	store  *systems.Store[arena.Ship]
	newest netclient.Snapshot[arena.Ship]
}

func newGame() (*game, error) {
	g := new(game)
	for i := range ships {
		g.truth[i] = arena.Ship{Pos: arena.Vec{X: arena.Width / 2, Y: arena.Height / 2}, Health: arena.FullHealth}
		g.pilots[i] = arena.NewPilot(uint64(i))
	}
	profile, err := netsim.Load("bad")
	if err != nil {
		return nil, err
	}
	if g.link, err = netsim.NewLink[netclient.Snapshot[arena.Ship]](profile, 1); err != nil {
		return nil, err
	}
	client, err := netclient.New(netclient.Config{Now: func() time.Time { return time.Unix(0, 0).Add(g.now) }})
	if err != nil {
		return nil, err
	}
	g.stream, g.sys = netclient.NewStream(client, arena.Blend), systems.New(client)
	netclient.SetPosition(g.stream, arena.Position)
	g.store = systems.NewStore(g.sys, g.stream)
	return g, nil
}

func (g *game) frame(now time.Duration) (f frame, err error) {
	g.serve(now)
	for arrival, snapshot := range g.link.Receive(now) {
		g.now = arrival
		if err := g.stream.Push(snapshot); err != nil {
			return f, err
		}
		if snapshot.Time > g.newest.Time {
			g.newest = snapshot
		}
	}
	g.now = now
	g.sys.Render()

	for _, e := range g.newest.Entities {
		f.raw[e.ID-1] = e.State
	}
	for id, ship := range g.store.All() {
		f.smoothed[id-1] = ship
	}
	return f, nil
}

// serve runs the ticks that are due, and sends every second one.
func (g *game) serve(now time.Duration) {
	for ; netclient.TickTime(g.tick, arena.TickRate) <= now; g.tick++ {
		snapshot := netclient.Snapshot[arena.Ship]{Time: netclient.TickTime(g.tick, arena.TickRate)}
		for i, ship := range g.truth {
			g.truth[i] = arena.Step(ship, g.pilots[i].Fly(ship))
			snapshot.Add(netclient.ID(i+1), g.truth[i])
		}
		if g.tick%2 == 0 {
			g.link.Send(snapshot.Time, snapshot)
		}
	}
}
