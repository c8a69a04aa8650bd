package host

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

// Drones is the number of ships that the server flies. Their IDs count from 1.
const Drones = 8

const (
	respawnAfter = 1500 * time.Millisecond
	// droneFireOdds is the chance that a drone fires in a tick when a ship is in its sights.
	droneFireOdds = 0.07
)

// World is the true state of the arena.
type World struct {
	now      time.Duration
	ships    []*ship // in order of ID
	players  map[*online.Peer]*ship
	history  *netserver.Compensator[arena.Ship]
	rand     *rand.Rand
	snapshot netclient.Snapshot[arena.Ship]
}

type ship struct {
	netclient.Entity[arena.Ship]
	diedAt time.Duration
	pilot  *arena.Pilot // a drone's
	peer   *online.Peer // a player's
	sight  sight        // a player's
}

// newcomer reports whether the drones leave a ship in peace, for its player to watch.
func (s *ship) newcomer() bool { return s.peer != nil && s.State.Kills == 0 }

// NewWorld returns an arena with its drones and no players. It always plays out the same way.
func NewWorld() (*World, error) {
	history, err := netserver.NewCompensator(arena.Blend, body, netserver.CompensatorConfig{})
	if err != nil {
		return nil, err
	}
	netserver.SetPosition(history, arena.Position)
	history.SetPhysics(arena.Physics)
	w := &World{players: map[*online.Peer]*ship{}, history: history, rand: rand.New(rand.NewPCG(1, 0))}
	for i := range uint64(Drones) {
		w.add(netclient.ID(i + 1)).pilot = arena.NewPilot(i)
	}
	return w, nil
}

func (w *World) add(id netclient.ID) *ship {
	s := new(ship)
	s.ID = id
	w.spawn(s)
	w.ships = append(w.ships, s)
	return s
}

// spawn begins a new life, which tells clients not to draw a path from the old one.
func (w *World) spawn(s *ship) {
	pos := arena.Vec{X: arena.Width * (0.1 + 0.8*w.rand.Float32()), Y: arena.Height * (0.1 + 0.8*w.rand.Float32())}
	s.State = arena.Ship{Pos: pos, Aim: s.State.Aim, Health: arena.FullHealth, Kills: s.State.Kills}
	s.Life++
}

func (w *World) join(peer *online.Peer) netclient.ID {
	s := w.add(Drones + peer.ID())
	s.peer, w.players[peer] = peer, s
	return s.ID
}

func (w *World) leave(peer *online.Peer) {
	w.ships = slices.DeleteFunc(w.ships, func(s *ship) bool { return s.peer == peer })
	delete(w.players, peer)
}

// Step plays the tick at server time now.
func (w *World) Step(now time.Duration) (err error) {
	w.now = now
	for _, s := range w.ships {
		if !s.State.Alive() && now-s.diedAt >= respawnAfter {
			w.spawn(s)
		}
		if s.peer == nil {
			err = errors.Join(err, w.apply(s, w.droneInput(s)))
			continue
		}
		for input := range arena.Inputs.Due(s.peer) {
			err = errors.Join(err, w.apply(s, input))
		}
	}
	return err
}

func (w *World) apply(s *ship, input netclient.Input[arena.Input]) error {
	before := s.State
	if s.State = arena.Step(before, input.Value); arena.Fired(before, s.State) {
		return w.shoot(s, input)
	}
	return nil
}

func (w *World) droneInput(drone *ship) netclient.Input[arena.Input] {
	input := drone.pilot.Fly(drone.State)
	input.Uncompensated = true // a drone sees the present
	input.Fire = w.rand.Float64() < droneFireOdds && slices.ContainsFunc(w.ships, func(s *ship) bool {
		ahead, aside := s.State.Pos.Sub(drone.State.Pos).Along(input.Aim)
		return !s.newcomer() && s.State.Alive() && ahead > arena.Radius && ahead < arena.Range && aside < 2*arena.Radius
	})
	return netclient.Input[arena.Input]{Value: input}
}

// Snapshot returns the arena as it is, and records it for shots to be judged
// by. The result is good until the next call.
func (w *World) Snapshot() (netclient.Snapshot[arena.Ship], error) {
	w.snapshot.Time, w.snapshot.Entities = w.now, w.snapshot.Entities[:0]
	for _, s := range w.ships {
		w.snapshot.Entities = append(w.snapshot.Entities, s.Entity)
	}
	return w.snapshot, w.history.Record(w.snapshot)
}
