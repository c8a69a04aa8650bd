package worldtest

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// predictedSpawns throws two bodies, 10 ms to a tick. The server makes the first, as entity 7, and later removes it.
func (s suite[E, R]) predictedSpawns() {
	const tick, thrown, removed, refused = 10 * ms, 50, 120, 160
	r, t := s.Rig, s.Rig.T
	var group *netclient.Group[rig.Body]
	same := func(a, b rig.Body) bool { return a == b }
	player, err := netclient.NewPredictor(r.Stream, func(me rig.Body, n int) rig.Body {
		for _, b := range group.All() {
			b.X++
		}
		if n == thrown || n == refused {
			group.Spawn(rig.Body{Frame: n})
		}
		return me
	}, same, netclient.PredictorConfig{Tick: tick})
	testkit.Must(t, err)
	var withdrawn []int
	group, err = netclient.NewGroup(player, r.Stream, same, netclient.GroupConfig[rig.Body]{
		Match:      func(a, b rig.Body) bool { return a.Frame == b.Frame },
		OnWithdraw: func(_ netclient.ID, last rig.Body) { withdrawn = append(withdrawn, last.Frame) },
	})
	testkit.Must(t, err)
	player.Control(1)
	r.Serve(3*time.Second, func(at time.Duration) []rig.Entity {
		ack := max(0, int(at/tick)-4)
		entities := []rig.Entity{{ID: 1, Ack: uint32(ack)}}
		if ack >= thrown && ack < removed {
			entities = append(entities, rig.Entity{ID: 7, State: rig.Body{X: float64(ack - thrown), Frame: thrown}})
		}
		return entities
	})

	var body E
	for n := 1; n <= 220; n++ {
		r.Wait(time.Duration(n) * tick)
		player.Step(n)
		r.Frame(r.Clock.Elapsed)
		if n == thrown {
			for id := range group.All() {
				body = s.Entity(s.Find(id))
			}
		}
		if n >= thrown && n < removed {
			testkit.Equal(t, "entities, and whether the first is still one", fmt.Sprint(s.Len(), s.Valid(body)), "2 true")
			testkit.Near(t, "x", s.Body(s.Entry(body)).X, float64(n-thrown), 1.5)
		}
		switch n {
		case removed - 1:
			testkit.Equal(t, "the server's entity", s.Entity(s.Find(7)), body)
		case refused - 1, 220:
			testkit.Equal(t, "entities", s.Len(), 1)
		case refused:
			testkit.Equal(t, "entities", s.Len(), 2)
		}
	}
	testkit.Equal(t, "withdrawn", fmt.Sprint(withdrawn), fmt.Sprint([]int{refused}))
	testkit.Equal(t, "spawns and despawns", len(s.Log), 5)
}
