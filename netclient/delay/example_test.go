package delay_test

import (
	"fmt"
	"log"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
)

func Example() {
	policy, err := delay.NewFixed(delay.FixedConfig{Duration: 100 * time.Millisecond})
	if err != nil {
		log.Fatal(err)
	}
	client, err := netclient.New(netclient.Config{Policy: policy})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(client.Stats().Target)
	// Output: 100ms
}

// worstYet is a game's own policy: one interval, plus the worst lateness so far.
type worstYet struct{ delay time.Duration }

func (w *worstYet) Observe(a delay.Arrival) { w.delay = max(w.delay, a.Interval+a.Lateness) }
func (w *worstYet) Delay() time.Duration    { return w.delay }
func (w *worstYet) Reset()                  { w.delay = 0 }

func ExamplePolicy() {
	var now time.Time
	client, err := netclient.New(netclient.Config{Policy: &worstYet{}, Now: func() time.Time { return now }})
	if err != nil {
		log.Fatal(err)
	}
	stream := netclient.NewStream[int](client, nil)
	for tick, gap := range []time.Duration{0, 50 * time.Millisecond, 70 * time.Millisecond} {
		now = now.Add(gap)
		if err := stream.Push(netclient.Snapshot[int]{Time: netclient.TickTime(tick, 20)}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(client.Stats().Target)
	// Output: 70ms
}
