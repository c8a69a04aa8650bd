package netserver_test

import (
	"fmt"
	"log"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// A target crosses the line of fire. The shooter saw it there, so it is a hit.
func ExampleCompensator() {
	body := func(y float64) netserver.Circle { return netserver.Circle{X: 100, Y: y, Radius: 4} }
	history, err := netserver.NewCompensator(blend.Float[float64], body, netserver.CompensatorConfig{})
	if err != nil {
		log.Fatal(err)
	}
	for tick := range 5 {
		snapshot := netclient.Snapshot[float64]{Time: netclient.TickTime(tick, 20)}
		snapshot.Add(7, float64(30*tick-45))
		if err := history.Record(snapshot); err != nil {
			log.Fatal(err)
		}
	}

	// This comes with the input that fired.
	seen := netclient.View{Time: 75 * time.Millisecond, From: 50 * time.Millisecond, To: 100 * time.Millisecond}
	rewind := history.Rewind(seen, nil)
	for _, hit := range rewind.AlongRay(nil, netserver.Ray{DX: 1}) {
		fmt.Println("hit", hit.ID, "at distance", hit.Distance, "-", rewind.Verdict)
	}
	// Output: hit 7 at distance 96 - exact
}

func ExampleInputQueue() {
	inputs, err := netserver.NewInputQueue[string](netserver.InputConfig{})
	if err != nil {
		log.Fatal(err)
	}
	left, jump := netclient.Input[string]{Seq: 1, Value: "left"}, netclient.Input[string]{Seq: 2, Value: "jump"}
	if err := inputs.Push(jump, left, left); err != nil {
		log.Fatal(err)
	}
	for tick := range 3 {
		for input := range inputs.Due(netclient.TickTime(tick, 60)) {
			fmt.Println("tick", tick, input.Value, "ack", inputs.Ack())
		}
	}
	// Output:
	// tick 0 left ack 1
	// tick 1 jump ack 2
}
