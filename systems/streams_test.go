package systems_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

func TestASlowStreamIsSmoothAndAddsNoLagToAFastOne(t *testing.T) {
	for _, phase := range []time.Duration{0, 11 * ms} {
		both, alone := rig.New(t, 0, netclient.Config{}), rig.New(t, 0, netclient.Config{})
		slow := netclient.NewStream(both.Client, rig.Blend)
		slowStore := systems.NewStore(both.Sys, slow)
		for tick := range 600 {
			at := netclient.TickTime(tick, 30)
			both.Send(one(at, rig.Walk(at)))
			alone.Send(one(at, rig.Walk(at)))
			if at += phase; tick%6 == 0 {
				both.Schedule(at+rig.Latency, func() { testkit.Must(t, slow.Push(one(at, rig.Walk(at)))) })
			}
		}
		const frame = time.Second / 144
		var lastFast, lastSlow rig.Body
		for now := range rig.Every(frame, 0, 19*time.Second) {
			both.Frame(now)
			alone.Frame(now)
			fastNow, _ := both.Store.Get(1)
			slowNow, _ := slowStore.Get(1)
			if now > 5*time.Second {
				testkit.Near(t, "fast step at "+now.String(), (fastNow.X-lastFast.X)/rig.Walk(frame), 1, 0.05)
				testkit.Near(t, "slow step at "+now.String(), (slowNow.X-lastSlow.X)/rig.Walk(frame), 1, 0.05)
				testkit.Near(t, "fast view", both.Stream.View().Time, alone.Stream.View().Time, 2*ms)
			}
			lastFast, lastSlow = fastNow, slowNow
		}
	}
}

func TestStreamsOfOnePacketShareAViewAndCountOneArrival(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	names := netclient.NewStream[map[string]int](r.Client, nil)
	store := systems.NewStore(r.Sys, names)
	r.Serve(2000*ms, rig.Walker)
	for at := range rig.Every(rig.Interval, 0, 2000*ms) {
		s := netclient.Snapshot[map[string]int]{Time: at}
		s.Add(1, map[string]int{"tick": int(at / rig.Interval)})
		r.Schedule(at+rig.Latency, func() { testkit.Must(t, names.Push(s)) })
	}
	for now := range rig.Every(7*ms, 500*ms, 2100*ms) {
		r.Frame(now)
		state, _ := store.Get(1)
		testkit.Equal(t, "view", names.View(), r.Stream.View())
		testkit.Equal(t, "stepped state", state["tick"], int(names.View().Time/rig.Interval))
	}
	testkit.Equal(t, "snapshots", r.Client.Stats().Snapshots, 41)
	testkit.Equal(t, "entities", r.Client.Stats().Entities, 2)
}

func TestEachPeerHasItsOwnDelayInOneWorld(t *testing.T) {
	good := rig.New(t, 0, netclient.Config{})
	bad, err := netclient.New(netclient.Config{Now: good.Clock.Now})
	testkit.Must(t, err)
	badStream, w := netclient.NewStream(bad, rig.Blend), newWorld()
	for _, stream := range []*netclient.Stream[rig.Body]{good.Stream, badStream} {
		systems.Bind(good.Sys, stream, w.World, w.Buffer,
			func(rig.Entity) entity { return w.Create() }, func(e *entry, b rig.Body) { e.body = b }, w.Remove)
	}
	good.Serve(20*time.Second, rig.Walker)
	for at := range rig.Every(rig.Interval, 0, 20*time.Second) {
		jitter := time.Duration(int(at/rig.Interval)*37%150) * ms
		good.Schedule(at+rig.Latency+jitter, func() { testkit.Must(t, badStream.Push(one(at+time.Hour, rig.Walk(at)))) })
	}
	for now := range rig.Every(16*ms, 0, 19*time.Second) {
		good.Frame(now)
	}
	testkit.Near(t, "the good peer's delay", good.Client.Stats().Delay, 55*ms, 15*ms)
	testkit.Near(t, "the bad peer's delay", bad.Stats().Delay, 170*ms, 50*ms)
	testkit.Near(t, "the good peer", w.Entry(entity{0, 1}).body.X, rig.Walk(good.Stream.View().Time), 1e-9)
	testkit.Near(t, "the bad peer", w.Entry(entity{1, 1}).body.X, rig.Walk(badStream.View().Time-time.Hour), 1e-9)
}

func TestTheDelayCoversTheLastMessageOfATick(t *testing.T) {
	for _, behind := range []time.Duration{5 * ms, 20 * ms, 60 * ms} {
		for _, streams := range []int{1, 2} {
			r := rig.New(t, 0, netclient.Config{})
			second, store := r.Stream, r.Store
			if streams == 2 {
				second = netclient.NewStream(r.Client, rig.Blend)
				store = systems.NewStore(r.Sys, second)
			}
			for at := range rig.Every(rig.Interval, 0, 15*time.Second) {
				r.Send(partial(at, rig.At(1, 0)))
				r.Schedule(at+rig.Latency+behind, func() { testkit.Must(t, second.Push(partial(at, rig.At(2, rig.Walk(at))))) })
			}
			const frame = 7 * ms
			var last rig.Body
			for now := range rig.Every(frame, 0, 15*time.Second) {
				r.Frame(now)
				body, _ := store.Get(2)
				if now > 5*time.Second {
					testkit.Near(t, "step at "+now.String()+", behind by "+behind.String(), (body.X-last.X)/rig.Walk(frame), 1, 0.05)
				}
				last = body
			}
		}
	}
}

// slowStream adds a stream that is sent a gap apart, beside the rig's own, up to last.
func slowStream(r *rig.Rig, blend func(a, b rig.Body, t float64) rig.Body, gap, last time.Duration) *systems.Store[rig.Body] {
	stream := netclient.NewStream(r.Client, blend)
	r.Serve(last, rig.Walker)
	for at := range rig.Every(gap, 0, last) {
		r.Schedule(at+rig.Latency, func() { testkit.Must(r.T, stream.Push(one(at, rig.Walk(at)))) })
	}
	return systems.NewStore(r.Sys, stream)
}

func TestASlowStreamPlaysOutToItsLastSnapshot(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	store := slowStream(r, rig.Blend, 500*ms, 10*time.Second)
	var last rig.Body
	for view := range r.Play(0, 12*time.Second) {
		body, _ := store.Get(1)
		if view > 9*time.Second {
			testkit.Near(t, "step", body.X-last.X, 0.55, 0.55)
		}
		last = body
	}
	testkit.Equal(t, "x", last.X, 1000)
}

func TestASlowStreamThatStepsIsShownWhenThePlayheadReachesIt(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	store := slowStream(r, nil, time.Second, 20*time.Second)
	for view := range r.Play(0, 19*time.Second) {
		body, _ := store.Get(1)
		testkit.Equal(t, "x at "+view.String(), body.X, rig.Walk(view.Truncate(time.Second)))
	}
}
