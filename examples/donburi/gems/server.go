package gems

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/quasilyte/gmath"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const bots, firstBot = 3, netclient.ID(1 << 32) // well clear of the peers' IDs

// Serve runs the game at 60 ticks and 20 snapshots a second, until ctx ends.
func Serve(ctx context.Context, listener transport.Listener) error {
	server, err := online.Serve(schema, listener, online.ServerConfig{})
	if err != nil {
		return err
	}
	defer server.Close()

	f := newField()
	ticker, start := time.NewTicker(time.Second/60), time.Now()
	defer ticker.Stop()
	for tick := 0; ctx.Err() == nil; tick++ {
		joined, left := server.Tick((<-ticker.C).Sub(start))
		for _, p := range joined {
			f.ships[p.ID()] = Ship{Pos: f.somewhere()}
			steering.Assign(p, p.ID())
		}
		for _, p := range left {
			delete(f.ships, p.ID())
		}
		for p := range server.Peers() {
			for input := range steering.Due(p) {
				f.ships[p.ID()] = step(f.ships[p.ID()], input.Value)
			}
		}
		ships := f.tick()
		if tick%3 == 0 {
			if err := server.Publish(shipChannel.Update(ships, nil), gemChannel.Update(f.gems, nil)); err != nil {
				return err
			}
		}
	}
	return nil
}

type field struct {
	random *rand.Rand
	ships  map[netclient.ID]Ship
	gems   []netclient.Entity[Gem]
}

func newField() *field {
	f := &field{random: rand.New(rand.NewPCG(1, 2)), ships: map[netclient.ID]Ship{}}
	for id := range netclient.ID(bots) {
		f.ships[firstBot+id] = Ship{Pos: f.somewhere()}
	}
	for id := range netclient.ID(8) {
		f.gems = append(f.gems, netclient.Entity[Gem]{ID: id, State: Gem{f.somewhere()}})
	}
	return f
}

func (f *field) somewhere() gmath.Vec {
	return gmath.Vec{X: Width * f.random.Float64(), Y: Height * f.random.Float64()}
}

// tick moves the gems and the bots, hands out gems, and returns the ships.
func (f *field) tick() (ships []netclient.Entity[Ship]) {
	for i := range f.gems {
		gem := &f.gems[i]
		if gem.State.Pos.Y += 0.5; gem.State.Pos.Y > Height {
			gem.State.Pos.Y, gem.Teleports = 0, gem.Teleports+1
		}
	}
	for _, id := range slices.Sorted(maps.Keys(f.ships)) {
		ship := f.ships[id]
		if id >= firstBot {
			ship = step(ship, f.gems[id-firstBot].State.Pos.Sub(ship.Pos).Normalized())
		}
		for i := range f.gems {
			if gem := &f.gems[i]; gem.State.Pos.DistanceTo(ship.Pos) < 24 {
				gem.State.Pos, gem.Life = f.somewhere(), gem.Life+1
				ship.Score++
			}
		}
		f.ships[id], ships = ship, append(ships, netclient.Entity[Ship]{ID: id, State: ship})
	}
	return ships
}
