package systems_test

import (
	"fmt"
	"log"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// Snapshots come 20 times a second, and frames in between still move.
func Example() {
	var now time.Time // a game leaves Now out, and has the real clock
	client, err := netclient.New(netclient.Config{
		MinDelay: 100 * time.Millisecond, MaxDelay: 100 * time.Millisecond,
		Now: func() time.Time { return now },
	})
	if err != nil {
		log.Fatal(err)
	}
	positions := netclient.NewStream(client, blend.Float[float64])
	sys := systems.New(client)
	store := systems.NewStore(sys, positions)

	for frame := range 16 {
		if tick := frame / 5; frame%5 == 0 { // wherever the game receives
			snapshot := netclient.Snapshot[float64]{Time: netclient.TickTime(tick, 20)}
			snapshot.Add(7, float64(10*tick))
			if err := positions.Push(snapshot); err != nil {
				log.Fatal(err)
			}
		}
		sys.Network() // in Update
		sys.Render()  // in Draw
		for id, x := range store.All() {
			fmt.Printf("entity %d at %.0f\n", id, x)
		}
		now = now.Add(10 * time.Millisecond)
	}
	// Output:
	// entity 7 at 0
	// entity 7 at 2
	// entity 7 at 4
	// entity 7 at 6
	// entity 7 at 8
	// entity 7 at 10
}
