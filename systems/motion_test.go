package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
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

func TestTheCapHoldsWhenAnOldSnapshotTurnsUp(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{Extrapolation: 100 * ms})
	r.Serve(500*ms, func(t time.Duration) []rig.Entity { return []rig.Entity{rig.At(1, 6*rig.Walk(t))} }, 450*ms)
	r.Deliver(900*ms, one(450*ms, 270))
	r.PlayTo(650 * ms)
	for range r.Play(660*ms, 1200*ms) {
		r.WantX(1, 360)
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
