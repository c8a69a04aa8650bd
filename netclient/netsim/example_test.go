package netsim_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/netlerp/netlerp/netclient/netsim"
)

func ExampleLink() {
	link, err := netsim.NewLink[string](netsim.Profile{Latency: 40 * time.Millisecond}, 1)
	if err != nil {
		log.Fatal(err)
	}
	link.Send(0, "first")
	link.Send(50*time.Millisecond, "second")
	for at, msg := range link.Receive(60 * time.Millisecond) {
		fmt.Println(msg, "arrived at", at)
	}
	// Output: first arrived at 40ms
}

func ExampleRecorder() {
	var recorder netsim.Recorder // in a game: netclient.Config{OnArrival: recorder.Record}
	recorder.Record(0, 40*time.Millisecond)
	recorder.Record(50*time.Millisecond, 102*time.Millisecond)
	recorder.Record(150*time.Millisecond, 191*time.Millisecond)

	if err := recorder.Trace().WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// send_ms,delay_ms
	// 0,0
	// 50,12
	// 100,
	// 150,1
}
