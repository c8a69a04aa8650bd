package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/rig"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

const ms = time.Millisecond

func one(t time.Duration, x float64) rig.Snapshot {
	return rig.Snapshot{Time: t, Entities: []rig.Entity{rig.At(1, x)}}
}

func TestAReorderedSnapshotIsUsedAndADuplicateTakesNoSlot(t *testing.T) {
	r := rig.New(t, 200*ms, netclient.Config{})
	r.Send(one(0, 0))
	r.Send(one(100*ms, 0))
	r.Deliver(150*ms, one(50*ms, 50))
	r.Deliver(160*ms, one(50*ms, 50))
	r.PlayTo(50 * ms)
	r.WantX(1, 50)
	want := systems.Ring{ID: 1, View: 50 * ms, Times: [8]time.Duration{0, 50 * ms, 100 * ms}, Len: 3}
	testkit.Equal(t, "ring", slices.Collect(r.Sys.Rings())[0], want)
	testkit.Equal(t, "duplicates", r.Client.Stats().Duplicates, 1)
}

func TestOneLostSnapshotChangesNothingAtTwoIntervals(t *testing.T) {
	r := rig.New(t, 2*rig.Interval, netclient.Config{})
	r.Serve(2000*ms, rig.Walker, 1000*ms)
	for view := range r.Play(0, 1900*ms) {
		r.WantX(1, rig.Walk(view))
	}
}

func TestADelayLongerThanTheRingIsExact(t *testing.T) {
	for _, rate := range []float64{60, 128} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			r := rig.New(t, 150*ms, netclient.Config{})
			zigzag := func(tick int) float64 { return float64(tick * tick % 17) }
			for tick := range 400 {
				r.Send(one(netclient.TickTime(tick, rate), zigzag(tick)))
			}
			for view := range r.Play(0, 2500*ms) {
				tick, part := math.Modf(view.Seconds() * rate)
				from, to := zigzag(int(tick)), zigzag(int(tick)+1)
				testkit.Near(t, "x at "+view.String(), r.X(1), from+(to-from)*part, 1e-5)
			}
		})
	}
}

func TestSamplesAreAppendedAsSnapshotsArrive(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(200*ms, rig.Walker)
	r.PlayTo(0)
	before := slices.Collect(r.Sys.Rings())[0]
	r.Wait(190 * ms)
	r.Sys.Network()
	after := slices.Collect(r.Sys.Rings())[0]
	testkit.Equal(t, "samples before and after", [2]int{before.Len, after.Len}, [2]int{3, 4})
	testkit.Equal(t, "view", after.View, before.View)
}

func TestAStarvedEntityHoldsItsLastSample(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(1000*ms, rig.Walker)
	r.PlayTo(500 * ms)
	for _, view := range []time.Duration{1009 * ms, 1026 * ms, 11_009 * ms} {
		r.Show(view)
		testkit.Equal(t, "x", r.X(1), 100)
	}
}

func TestExtrapolationIsCappedAndEasedBack(t *testing.T) {
	for name, path := range map[string]func(time.Duration) float64{
		"it had stopped": func(t time.Duration) float64 { return min(6*rig.Walk(t), 300) },
		"it had turned":  func(t time.Duration) float64 { return 300 - math.Abs(300-6*rig.Walk(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t, 100*ms, netclient.Config{Extrapolation: 100 * ms})
			r.Serve(3000*ms, func(t time.Duration) []rig.Entity { return []rig.Entity{rig.At(1, path(t))} },
				550*ms, 600*ms, 650*ms, 700*ms, 750*ms, 800*ms)
			last, furthest := 0.0, 0.0
			for range r.Play(0, 2000*ms) {
				// Snapping back would move it by 60 px or more in a frame.
				testkit.Near(t, "step", r.X(1)-last, 0, 30)
				last, furthest = r.X(1), max(furthest, r.X(1))
			}
			testkit.Near(t, "furthest x", furthest, 360, 1e-9)
			r.WantX(1, path(r.Stream.View().Time))
		})
	}
}

func TestARightGuessIsNotDisturbedByTheReturn(t *testing.T) {
	r := rig.New(t, 50*ms, netclient.Config{Extrapolation: 200 * ms})
	r.Serve(2000*ms, rig.Walker, 550*ms, 600*ms)
	for view := range r.Play(0, 1500*ms) {
		r.WantX(1, rig.Walk(view))
	}
}

func TestATeleportEndsTheEasedReturn(t *testing.T) {
	r := rig.New(t, 50*ms, netclient.Config{Extrapolation: 200 * ms})
	r.Serve(2000*ms, func(t time.Duration) []rig.Entity {
		if t >= 700*ms {
			return []rig.Entity{{ID: 1, Teleports: 1, State: rig.Body{X: 900}}}
		}
		return []rig.Entity{rig.At(1, min(rig.Walk(t), 50))}
	}, 550*ms, 600*ms)
	r.PlayTo(690 * ms)
	for range r.Play(700*ms, 800*ms) {
		r.WantX(1, 900)
	}
}

func TestRemotesAdvanceEvenlyAtAnyRefreshRate(t *testing.T) {
	for _, hz := range []time.Duration{50, 75, 144, 240} {
		r := rig.New(t, 0, netclient.Config{})
		r.Serve(10*time.Second, rig.Walker)
		frame, last := time.Second/hz, 0.0
		for now := range rig.Every(frame, 0, 10*time.Second) {
			if r.Frame(now); now > time.Second {
				testkit.Near(t, fmt.Sprintf("step at %v and %d Hz", now, hz), (r.X(1)-last)/rig.Walk(frame), 1, 0.05)
			}
			body, _ := r.Store.Get(1)
			last = body.X
		}
	}
}

func TestTheNumberOfUpdatesPerDrawChangesNothing(t *testing.T) {
	even, uneven := rig.New(t, 0, netclient.Config{}), rig.New(t, 0, netclient.Config{})
	even.Serve(5*time.Second, rig.Walker)
	uneven.Serve(5*time.Second, rig.Walker)
	for i := range 300 {
		now := time.Duration(i) * time.Second / 60
		even.Frame(now)
		uneven.Wait(now)
		for range [...]int{1, 0, 2}[i%3] {
			uneven.Sys.Network()
		}
		if uneven.Sys.Render(); now > 500*ms {
			testkit.Equal(t, "x", uneven.X(1), even.X(1))
		}
	}
}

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
