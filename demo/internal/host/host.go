// Package host is the arena's server. The demo embeds it, and demo/server runs it alone.
package host

import (
	"context"
	"errors"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const (
	maxPlayers       = 1000
	ticksPerSnapshot = 2
	// mostCatchUp is how many missed ticks are made up for. A longer pause is skipped.
	mostCatchUp = arena.TickRate / 2
)

// Run plays the arena for the clients of listener until ctx ends. Then it
// takes leave of them, and closes the listener.
func Run(ctx context.Context, listener transport.Listener) (err error) {
	server, err := online.Serve(arena.Schema, listener, online.ServerConfig{MaxClients: maxPlayers})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	world, err := NewWorld()
	if err != nil {
		return err
	}

	start, ticker := time.Now(), time.NewTicker(arena.Tick)
	defer ticker.Stop()
	for tick := 0; ctx.Err() == nil; <-ticker.C {
		// Stamps count ticks, so that they stay even when the machine is not.
		due := int(time.Since(start) / arena.Tick)
		for tick = max(tick, due-mostCatchUp); tick < due; {
			tick++
			if err := play(server, world, tick); err != nil {
				return err
			}
		}
	}
	return nil
}

// play is one tick.
func play(server *online.Server, world *World, tick int) error {
	now := netclient.TickTime(tick, arena.TickRate)
	joined, left := server.Tick(now)
	for _, peer := range left {
		world.leave(peer)
	}
	for _, peer := range joined {
		arena.Inputs.Assign(peer, world.join(peer))
	}
	if err := world.Step(now); err != nil || tick%ticksPerSnapshot != 0 {
		return err
	}
	snapshot, err := world.Snapshot()
	if err != nil {
		return err
	}
	update := arena.Ships.UpdateEach(snapshot.Entities, world.seenBy)
	defer update.Release()
	return server.Publish(update)
}
