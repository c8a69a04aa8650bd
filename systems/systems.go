// Package systems has the two systems that make remote entities move smoothly.
// [Systems.Network] appends samples to each entity's buffer as snapshots
// arrive, and [Systems.Render] samples the buffers at now minus the delay.
//
// The entities live in the game's ECS world, by way of [Bind], or in a [Store].
// Everything here belongs to the game's goroutine, and calls the game back
// with no lock held.
package systems

import (
	"slices"

	"github.com/netlerp/netlerp/netclient"
)

// Systems runs the two systems over every stream that is bound or stored.
type Systems struct {
	main     *netclient.Client
	clients  []*netclient.Client // main, and those of the layers
	layers   []anyLayer
	layersOf map[*netclient.Client]int
	running  bool
}

// New returns the systems for a client. Streams of other clients, such as one
// for each peer, may be added too; each keeps its own client's delay.
func New(client *netclient.Client) *Systems {
	if client == nil {
		panic("systems.New: the client is nil")
	}
	return &Systems{main: client, clients: []*netclient.Client{client}, layersOf: map[*netclient.Client]int{}}
}

// Client returns the client that [New] was given.
func (s *Systems) Client() *netclient.Client { return s.main }

// Network appends the samples that have arrived. Call it first in Update.
func (s *Systems) Network() {
	s.run(func(_ []*netclient.Client, layers []anyLayer) {
		each(layers, anyLayer.network)
	})
}

// Render moves the playhead, and brings the world to it: it spawns, fires
// events, despawns, and writes the state of each remote entity. Call it once,
// first in Draw. It also appends what arrived since Network, for a frame may
// have no Update.
func (s *Systems) Render() {
	s.run(func(clients []*netclient.Client, layers []anyLayer) {
		each(clients, func(c *netclient.Client) { c.Playback().Advance() })
		each(layers, anyLayer.beginFrame)
		each(layers, anyLayer.spawnArrivals)
		each(clients, fireEvents)
		each(layers, anyLayer.despawnDeparted)
		each(layers, anyLayer.stage)
		each(layers, anyLayer.render)
	})
}

func fireEvents(c *netclient.Client) { c.Playback().FireEvents() }

// run runs a system, unless a callback of one is calling. What such a callback
// binds joins in next time, and what it closes is cleared away at the end.
func (s *Systems) run(system func([]*netclient.Client, []anyLayer)) {
	if s.running {
		return
	}
	s.running = true
	defer func() { s.running = false }()
	system(s.clients, s.layers)
	for {
		i := slices.IndexFunc(s.layers, anyLayer.isClosed)
		if i < 0 {
			return
		}
		s.layers[i].despawnAll()
		s.remove(i)
	}
}

// sweep clears away closed layers, as soon as no system is running.
func (s *Systems) sweep() { s.run(func([]*netclient.Client, []anyLayer) {}) }

func (s *Systems) add(l anyLayer) {
	s.layers = append(s.layers, l)
	if s.layersOf[l.client()]++; s.layersOf[l.client()] == 1 && l.client() != s.main {
		s.clients = append(s.clients, l.client())
	}
}

func (s *Systems) remove(i int) {
	client := s.layers[i].client()
	s.layers = slices.Delete(s.layers, i, i+1)
	if s.layersOf[client]--; s.layersOf[client] == 0 {
		delete(s.layersOf, client)
		s.clients = slices.DeleteFunc(s.clients, func(c *netclient.Client) bool { return c == client && c != s.main })
	}
}

func each[T any](items []T, do func(T)) {
	for _, item := range items {
		do(item)
	}
}
