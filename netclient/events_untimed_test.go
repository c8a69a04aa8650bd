package netclient_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// untimedLog returns a kind of event that notes what fired, for which time, and whether entity 2 was there.
func untimedLog(r *rig.Rig, log *string) *netclient.Events[string] {
	return netclient.NewEvents(r.Client, func(e netclient.Event[string]) {
		*log += fmt.Sprintf("%s %v %v; ", e.Value, e.Time, r.Has(2))
	})
}

func TestUntimedEventsFireWithTheNextSnapshotInTheOrderOfArrival(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(time.Second, func(at time.Duration) []rig.Entity {
		if at == 500*ms {
			return []rig.Entity{rig.At(1, 0), rig.At(2, 0)}
		}
		return []rig.Entity{rig.At(1, 0)}
	})
	var log string
	shots, hits := untimedLog(r, &log), untimedLog(r, &log)
	r.Schedule(520*ms, func() {
		testkit.Must(t, errors.Join(hits.PushUntimed("hit"), shots.PushUntimed("shot"), shots.PushUntimed("shot")))
	})
	r.PlayTo(300 * ms)
	r.Show(490 * ms) // three snapshots have come since the last frame
	testkit.Equal(t, "fired early", log, "")
	r.Show(500 * ms)
	const want = "hit 500ms true; shot 500ms true; shot 500ms true; "
	testkit.Equal(t, "fired", log, want)
	r.PlayTo(900 * ms)
	testkit.Equal(t, "fired in all", log, want)
}

func TestAnUntimedEventWaitsOnlySoLongForASnapshot(t *testing.T) {
	for name, last := range map[string]time.Duration{"after the last": 500 * ms, "before the first": -1} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t, 100*ms, netclient.Config{})
			r.Serve(last, rig.Walker)
			var log string
			r.PlayTo(500 * ms)
			testkit.Must(t, untimedLog(r, &log).PushUntimed("chat"))
			r.PlayTo(750 * ms)
			testkit.Equal(t, "fired early", log, "")
			r.PlayTo(850 * ms)
			testkit.Equal(t, "fired", log, fmt.Sprintf("chat %v false; ", max(last, 0)))
		})
	}
}

func TestUntimedEventsAreBoundedAndEndWithTheConnection(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	var log string
	events := untimedLog(r, &log)
	for range 4096 {
		testkit.Must(t, events.PushUntimed("old"))
	}
	testkit.Equal(t, "refused", errors.Is(events.PushUntimed("old"), netclient.ErrRefused), true)

	r.Client.Reset()
	testkit.Must(t, events.PushUntimed("new"))
	r.Serve(time.Second, rig.Walker)
	r.PlayTo(500 * ms)
	testkit.Equal(t, "fired", log, "new 0s false; ")
}
