package netclient_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
)

func ExampleGroup() {
	client := new(netclient.Client)
	players, crates := netclient.NewStream(client, blend.Float[float64]), netclient.NewStream(client, blend.Float[float64])
	same := func(a, b float64) bool { return math.Abs(a-b) < 0.01 }

	var pushed *netclient.Group[float64]
	walk := func(x, speed float64) float64 { // the server does the same
		x += speed
		for _, crate := range pushed.All() {
			*crate = max(*crate, x+10)
		}
		return x
	}
	player, err := netclient.NewPredictor(players, walk, same, netclient.PredictorConfig{})
	if err != nil {
		log.Fatal(err)
	}
	if pushed, err = netclient.NewGroup(player, crates, same, netclient.GroupConfig[float64]{}); err != nil {
		log.Fatal(err)
	}
	player.Control(1)
	pushed.Predict(7, true)

	if err := errors.Join(
		players.Push(netclient.Snapshot[float64]{Entities: []netclient.Entity[float64]{{ID: 1, State: 100}}}),
		crates.Push(netclient.Snapshot[float64]{Entities: []netclient.Entity[float64]{{ID: 7, State: 113}}}),
	); err != nil {
		log.Fatal(err)
	}
	for range 3 {
		_, x := player.Step(2)
		crate, _ := pushed.Get(7)
		fmt.Println("player at", x, "and crate at", *crate)
	}
	// Output:
	// player at 102 and crate at 113
	// player at 104 and crate at 114
	// player at 106 and crate at 116
}
