package netclient_test

import (
	"errors"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

const ms = time.Millisecond

func TestAnInvalidConfigIsNamed(t *testing.T) {
	for want, config := range map[string]netclient.Config{
		"Price is -1s":                  {Price: -time.Second},
		"as in 50 * time.Millisecond":   {Price: 50},
		"MinDelay (2s) is above":        {MinDelay: 2 * time.Second, MaxDelay: time.Second},
		"MaxDelay is 1h":                {MaxDelay: time.Hour},
		"Extrapolation is -1ms":         {Extrapolation: -ms},
		"MaxEntities is -1":             {MaxEntities: -1},
		"MaxQueued is 3; the least is ": {MaxQueued: 3},
	} {
		_, err := netclient.New(config)
		testkit.Error(t, err, want)
	}
}

func TestABadSnapshotIsRefusedAndDisturbsNothing(t *testing.T) {
	four := []rig.Entity{rig.At(2, 0), rig.At(3, 0), rig.At(4, 0), rig.At(5, 0)}
	for want, bad := range map[string]rig.Snapshot{
		"entity 1 occurs twice":            {Time: 510 * ms, Entities: []rig.Entity{rig.At(1, 9), rig.At(2, 9), rig.At(1, 9)}},
		"4 entities, and Config.MaxEnti":   {Time: 510 * ms, Entities: four},
		"4 entities, and the limit is 3":   {Time: 510 * ms, Entities: four[:3], Partial: true},
		"to send a snapshot in pieces":     {Time: 500 * ms, Entities: four[:1]},
		"out of range":                     {Time: math.MinInt64},
		"range (is the tick rate positive": {Time: netclient.TickTime(7, 0)},
	} {
		r := rig.New(t, 100*ms, netclient.Config{MaxEntities: 3})
		r.Serve(1500*ms, rig.Walker)
		r.Schedule(550*ms, func() { testkit.Error(t, r.Stream.Push(bad), want) })
		for view := range r.Play(0, 1000*ms) {
			r.WantX(1, rig.Walk(view))
		}
		testkit.Equal(t, "refused", r.Client.Stats().Refused, 1)
	}
}

func TestAWildSnapshotIsCountedAndNeverDrawn(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(3000*ms, rig.Walker)
	for i, stamp := range []time.Duration{time.Hour, -time.Hour, 1 << 61, -1 << 61} {
		r.Deliver(time.Duration(i+1)*510*ms, rig.Snapshot{Time: stamp})
	}
	for view := range r.Play(0, 2800*ms) {
		r.WantX(1, rig.Walk(view))
	}
	testkit.Equal(t, "wild", r.Client.Stats().Wild, 4)
}

func TestATimeInTheWrongUnitIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		stamp func(tick int) time.Duration
		want  string
	}{
		"unset":                   {func(int) time.Duration { return 0 }, "never set"},
		"ticks":                   {func(tick int) time.Duration { return time.Duration(tick) }, "moved by 20ns in 1s"},
		"microseconds":            {func(tick int) time.Duration { return time.Duration(tick * 50_000) }, "moved by 1ms in 1s"},
		"ticks as seconds":        {func(tick int) time.Duration { return time.Duration(tick) * time.Second }, "moved by 20s in 1s"},
		"20 Hz as 30":             {func(tick int) time.Duration { return netclient.TickTime(tick, 30) }, "check its unit, or the rate"},
		"a server that bogs down": {func(tick int) time.Duration { return netclient.TickTime(tick+min(tick, 25), 40) }, ""},
		"a paused server":         {func(int) time.Duration { return time.Minute }, ""},
		"one leap":                {func(tick int) time.Duration { return netclient.TickTime(tick+min(tick/10, 1)*9000, 20) }, ""},
		"one wild stamp":          {func(tick int) time.Duration { return netclient.TickTime(map[int]int{20: 9000}[tick]+tick, 20) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t, 0, netclient.Config{})
			var err error
			for tick := range 130 {
				r.Frame(netclient.TickTime(tick, 20))
				err = errors.Join(err, r.Stream.Push(rig.Snapshot{Time: c.stamp(tick)}))
			}
			if c.want == "" {
				testkit.Must(t, err)
			} else {
				testkit.Error(t, err, c.want)
			}
		})
	}
}

func TestAFloodIsThinnedAndThePictureStaysRight(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{MaxQueued: 16})
	for at := range rig.Every(ms/10, 0, 1200*ms) {
		r.Send(rig.Snapshot{Time: at, Entities: rig.Walker(at), Partial: at > 0})
	}
	for view := range r.Play(0, 1000*ms) {
		r.WantX(1, rig.Walk(view))
	}
	testkit.Near(t, "dropped", float64(r.Client.Stats().Dropped), 11_000, 500)
}

func TestPushCopiesItsSlices(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	reused := rig.Snapshot{Entities: []rig.Entity{rig.At(2, 0), rig.At(1, 0)}}
	for at := range rig.Every(rig.Interval, 0, 500*ms) {
		r.Schedule(at+rig.Latency, func() {
			reused.Time, reused.Entities[1] = at, rig.At(1, rig.Walk(at))
			testkit.Must(t, r.Stream.Push(reused))
		})
	}
	for view := range r.Play(0, 300*ms) {
		r.WantX(1, rig.Walk(view))
	}
	testkit.Equal(t, "the caller's first entity", reused.Entities[0].ID, 2)
}

// Each snapshot gives all of its entities one value, so a torn read shows.
func TestPushIsSafeFromAnyGoroutine(t *testing.T) {
	var mu sync.Mutex
	var clock testkit.Clock
	tick := func(d time.Duration) time.Time {
		mu.Lock()
		defer mu.Unlock()
		clock.Elapsed += d
		return clock.Now()
	}
	client, err := netclient.New(netclient.Config{Now: func() time.Time { return tick(0) }, MaxQueued: 16})
	testkit.Must(t, err)
	stream, sys := netclient.NewStream(client, rig.Blend), systems.New(client)
	store, events := systems.NewStore(sys, stream), netclient.NewEvents(client, func(netclient.Event[int]) { client.Stats() })

	var pushers sync.WaitGroup
	for range 3 {
		pushers.Go(func() {
			for i := range 1000 {
				s := rig.Snapshot{Time: time.Duration(tick(5 * ms).UnixNano()), Partial: i%2 == 0}
				for id := range netclient.ID(20) {
					s.Add(id, rig.Body{X: float64(i)})
				}
				if stream.Push(s) != nil || events.Push(netclient.Event[int]{Time: s.Time}) != nil {
					t.Error("a push was refused")
				}
				stream.SetLocal(99, i%2 == 0)
			}
		})
	}
	done := make(chan struct{})
	go func() { pushers.Wait(); close(done) }()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		sys.Network()
		sys.Render()
		first, _ := store.Get(0)
		for _, body := range store.All() {
			testkit.Equal(t, "body", body, first)
		}
	}
	testkit.Equal(t, "entities", client.Stats().Entities, 20)
}

func TestTheZeroClientWorksAndLatestHasNoDelay(t *testing.T) {
	stream := netclient.NewStream(new(netclient.Client), rig.Blend)
	stream.SetLocal(1, true)
	for _, at := range []time.Duration{50 * ms, 0} {
		testkit.Must(t, stream.Push(rig.Snapshot{Time: at, Entities: rig.Walker(at)}))
	}
	e, at, _ := stream.Latest(1)
	_, _, other := stream.Latest(2)
	testkit.Equal(t, "latest", e, rig.At(1, 5))
	testkit.Equal(t, "its time", at, 50*ms)
	testkit.Equal(t, "another entity", other, false)
	testkit.Equal(t, "snapshots", stream.Client().Stats().Snapshots, 2)
}

func TestTickTimeDoesNotDrift(t *testing.T) {
	testkit.Equal(t, "a day at 30 Hz", netclient.TickTime(uint32(30*86400), 30), 24*time.Hour)
	testkit.Equal(t, "one tick at 128 Hz", netclient.TickTime(1, 128), 7812500*time.Nanosecond)
}
