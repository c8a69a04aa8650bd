package systems_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
	"github.com/netlerp/netlerp/netclient"
)

// towed has entity 2 walking. Entity 1 rides it, 10 px on, and entity 3 is local.
func towed(t *testing.T) *rig.Rig {
	t.Helper()
	r := rig.New(t, 100*time.Millisecond, netclient.Config{})
	netclient.Attach(r.Stream, r.Stream, netclient.Seat[rig.Body, rig.Body]{
		Carrier: func(b rig.Body) (netclient.ID, bool) { return 2, b.Frame == 2 },
		Place: func(b, carrier rig.Body) rig.Body {
			b.X = carrier.X + 10
			return b
		},
	})
	r.Stream.SetLocal(3, true)
	r.Serve(2*time.Second, func(at time.Duration) []rig.Entity {
		return []rig.Entity{{ID: 1, State: rig.Body{Frame: 2}}, rig.At(2, rig.Walk(at)), rig.At(3, rig.Walk(at))}
	})
	return r
}

func TestABoundWorldAndAStoreBothSeatARider(t *testing.T) {
	r := towed(t)
	g := worldtest.Bind(r, newWorld())
	r.PlayTo(100 * time.Millisecond)
	g.Body(g.Find(3)).X = -1
	for view := range r.Play(110*time.Millisecond, time.Second) {
		r.WantX(1, rig.Walk(view)+10)
		g.WantX(1, rig.Walk(view)+10)
		g.WantX(2, rig.Walk(view))
		g.WantX(3, -1)
	}
}

func TestAPredictedSpawnRidesFromItsFirstFrame(t *testing.T) {
	r := towed(t)
	same := func(a, b rig.Body) bool { return a == b }
	var group *netclient.Group[rig.Body]
	player, err := netclient.NewPredictor(r.Stream, func(me rig.Body, throw bool) rig.Body {
		if throw {
			group.Spawn(rig.Body{Frame: 2, Y: 1})
		}
		return me
	}, same, netclient.PredictorConfig{})
	testkit.Must(t, err)
	group, err = netclient.NewGroup(player, r.Stream, same, netclient.GroupConfig[rig.Body]{Match: same})
	testkit.Must(t, err)
	player.Control(3)
	r.PlayTo(500 * time.Millisecond)
	player.Step(true)
	r.Show(510 * time.Millisecond)
	spawns := 0
	for id := range group.All() {
		spawns++
		r.WantX(id, r.X(2)+10)
	}
	testkit.Equal(t, "spawns", spawns, 1)
}
