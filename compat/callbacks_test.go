// Package compat_test holds what programs of a release can rely on, and that release's own tests
// do not check. The files beside it list the released tests that `make compat` leaves out.
package compat_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// If the library held its lock around one of the game's functions, this would hang.
func TestTheGamesFunctionsMayCallTheClient(t *testing.T) {
	var clock testkit.Clock
	client, err := netclient.New(netclient.Config{Now: clock.Now, Extrapolation: 100 * time.Millisecond})
	testkit.Must(t, err)
	var ships *netclient.Stream[float64]
	called := map[string]bool{}
	callClient := func(from string) {
		called[from] = true
		client.Stats()
		ships.View()
		ships.Latest(1)
		ships.SetLocal(9, false)
	}
	ships = netclient.NewStream(client, func(a, b, t float64) float64 { callClient("blend"); return a + (b-a)*t })
	events := netclient.NewEvents(client, func(netclient.Event[int]) { callClient("fire") })
	step := func(x, dx float64) float64 { callClient("step"); return x + dx }
	same := func(a, b float64) bool { callClient("same"); return a == b }
	player, err := netclient.NewPredictor(ships, step, same, netclient.PredictorConfig{})
	testkit.Must(t, err)
	player.Control(1)
	sys := systems.New(client)
	systems.NewStore(sys, ships)

	done := make(chan error, 1)
	go func() {
		var err error
		for tick := 0; tick < 240 && err == nil; tick++ {
			clock.Elapsed = netclient.TickTime(tick, 60)
			if stalled := tick%60 > 45; tick%3 == 0 && !stalled {
				x := float64(tick * tick)
				own := netclient.Entity[float64]{ID: 1, Ack: uint32(max(tick-5, 0)), State: x}
				err = ships.Push(netclient.Snapshot[float64]{Time: clock.Elapsed, Entities: []netclient.Entity[float64]{own, {ID: 2, State: x}}})
			} else if tick == 100 {
				err = events.Push(netclient.Event[int]{Time: clock.Elapsed})
			}
			sys.Network()
			player.Step(1)
			sys.Render()
			player.Drawn()
		}
		done <- err
	}()
	select {
	case err := <-done:
		testkit.Must(t, err)
	case <-time.After(time.Minute):
		t.Fatal("a call from one of the game's functions has deadlocked")
	}
	testkit.Equal(t, "the functions called", fmt.Sprint(slices.Sorted(maps.Keys(called))), "[blend fire same step]")
}
