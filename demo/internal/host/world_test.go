package host_test

import (
	"math"
	"testing"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
)

func TestEveryDroneTurnsStopsDashesAndRespawns(t *testing.T) {
	world, err := host.NewWorld()
	testkit.Must(t, err)
	type deeds struct{ turned, stopped, dashed, respawned bool }
	done, last := map[netclient.ID]deeds{}, map[netclient.ID]netclient.Entity[arena.Ship]{}
	for tick := 1; tick <= 120*arena.TickRate; tick++ {
		testkit.Must(t, world.Step(netclient.TickTime(tick, arena.TickRate)))
		snapshot, err := world.Snapshot()
		testkit.Must(t, err)
		for _, e := range snapshot.Entities {
			d, was, is := done[e.ID], last[e.ID].State, e.State
			if reborn := is.Alive() && !was.Alive(); reborn != (e.Life != last[e.ID].Life) {
				t.Fatalf("at tick %d, %+v follows %+v", tick, e, last[e.ID])
			} else if reborn && tick > 1 {
				d.respawned = true
			}
			cruising := min(was.Vel.Len(), is.Vel.Len()) > arena.Speed/2
			d.turned = d.turned || cruising && math.Abs(float64(is.Vel.Angle()-was.Vel.Angle())) > 0.02
			d.stopped = d.stopped || was.Alive() && is.Vel.Len() < min(5, was.Vel.Len())
			d.dashed = d.dashed || is.Dashing()
			done[e.ID], last[e.ID] = d, e
		}
	}
	testkit.Equal(t, "drones", len(done), 8)
	for _, d := range done {
		testkit.Equal(t, "deeds", d, deeds{true, true, true, true})
	}
}
