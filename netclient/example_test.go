package netclient_test

import (
	"fmt"
	"log"
	"math"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
)

func ExamplePredictor() {
	client, err := netclient.New(netclient.Config{})
	if err != nil {
		log.Fatal(err)
	}
	positions := netclient.NewStream(client, blend.Float[float64])
	walk := func(x, speed float64) float64 { return x + speed } // the server runs this too
	same := func(a, b float64) bool { return math.Abs(a-b) < 0.01 }
	player, err := netclient.NewPredictor(positions, walk, same, netclient.PredictorConfig{})
	if err != nil {
		log.Fatal(err)
	}
	player.Control(1)

	hear := func(tick int, x float64, ack uint32) {
		me := netclient.Entity[float64]{ID: 1, Ack: ack, State: x}
		if err := positions.Push(netclient.Snapshot[float64]{Time: netclient.TickTime(tick, 60), Entities: []netclient.Entity[float64]{me}}); err != nil {
			log.Fatal(err)
		}
	}
	report := func() {
		x, _ := player.State()
		fmt.Println("at", x, "with", len(player.Pending()), "inputs pending")
	}

	hear(0, 100, 0)
	for range 3 {
		player.Step(2)
	}
	report()
	hear(2, 101, 1) // the first input got only half as far
	report()
	// Output:
	// at 106 with 3 inputs pending
	// at 105 with 2 inputs pending
}
