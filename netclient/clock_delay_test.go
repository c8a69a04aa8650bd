package netclient_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
)

// clockLossy loses a fraction of the snapshots sent before a time.
func clockLossy(fraction float64, until time.Duration) clockLink {
	random := rand.New(rand.NewPCG(7, 8))
	return func(sent time.Duration) time.Duration {
		if random.Float64() < fraction && sent < until {
			return clockLost
		}
		return rig.Latency
	}
}

func TestDriftingServerClockIsFollowed(t *testing.T) {
	for _, perMille := range []int{-5, -1, 1, 5} {
		t.Run(fmt.Sprint(perMille, " per mille"), func(t *testing.T) {
			latency := func(sent time.Duration) time.Duration { return time.Second + sent*time.Duration(perMille)/1000 }
			g := newClockGame(t, netclient.Config{})
			g.serve(latency, rig.Interval, 0, 120*time.Second, 0)
			g.play(6 * time.Second)
			for _, f := range g.play(120 * time.Second) {
				testkit.Near(t, "speed", f.speed, 1, 0.05)
				testkit.Near(t, "lag", f.age()-latency(f.view), rig.Interval, g.period)
			}
		})
	}
}

func TestChangeOfSendRateIsFollowedAndIsNotLoss(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	var from time.Duration
	for _, interval := range []time.Duration{50 * ms, 20 * ms, 100 * ms, 25 * ms, 50 * ms} {
		g.serve(clockSteady, interval, from, from+20*time.Second-interval, 0)
		g.play(from + 2*time.Second)
		from += 20 * time.Second
		testkit.Equal(t, "frames beyond 5%", g.play(from-10*time.Second).beyond(0.05), 0)
		testkit.Near(t, "age", g.play(from).meanAge(), rig.Latency+interval, 5*ms)
		stats := g.Client.Stats()
		testkit.Equal(t, "interval", stats.Interval, interval)
		testkit.Equal(t, "lost, and stalls put down to loss", stats.Lost+stats.StallsLost, 0)
	}
}

func TestChangeOfRouteIsFollowed(t *testing.T) {
	latencies := []time.Duration{40 * ms, 190 * ms, 20 * ms}
	g := newClockGame(t, netclient.Config{})
	g.serve(func(sent time.Duration) time.Duration { return latencies[sent/(20*time.Second)] }, rig.Interval, 0, 60*time.Second-ms, 0)
	for i, latency := range latencies {
		from := time.Duration(i) * 20 * time.Second
		g.play(from + 300*ms)
		testkit.Equal(t, "frames beyond 5%", g.play(from+10*time.Second).beyond(0.05), 0)
		testkit.Near(t, "age", g.age(), latency+rig.Interval, 5*ms)
		testkit.Near(t, "delay", g.Client.Stats().Delay, rig.Interval, 5*ms)
	}
	testkit.Equal(t, "skips and wild", g.Client.Stats().Skips+g.Client.Stats().Wild, 0)
}

func TestHigherPriceBuysFewerStallsWithMoreLag(t *testing.T) {
	var lastAge time.Duration
	lastStalls := 1 << 30
	for _, price := range []time.Duration{5 * ms, netclient.Responsive, netclient.Balanced, netclient.Smooth} {
		g := newClockGame(t, netclient.Config{Price: price})
		g.serve(clockExponential(15*ms), rig.Interval, 0, 180*time.Second, 0)
		g.play(2 * time.Second)
		frames := g.play(180 * time.Second)
		clockAtMost(t, "age at the lower price", lastAge, frames.meanAge()-5*ms)
		clockAtMost(t, "stalled frames", frames.beyond(0.05), lastStalls-1)
		lastAge, lastStalls = frames.meanAge(), frames.beyond(0.05)
	}
}

func TestDelayLearnsFromLossAndForgetsIt(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockLossy(0.05, 60*time.Second), rig.Interval, 0, 80*time.Second, 0)
	g.play(10 * time.Second)
	frames := g.play(60 * time.Second)
	testkit.Near(t, "age under loss", frames.meanAge(), rig.Latency+2*rig.Interval+10*ms, 15*ms)
	clockAtMost(t, "stalled frames", frames.beyond(0.05), len(frames)/100)
	g.play(72 * time.Second)
	testkit.Near(t, "age once it ends", g.age(), rig.Latency+rig.Interval, 2*ms)
}

func TestSpikesThatKeepABeatAreMetWithoutAStall(t *testing.T) {
	const beat = 20 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(func(sent time.Duration) time.Duration {
		return clockBlocked(beat/2, 80*ms)(sent % beat)
	}, rig.Interval, 0, 6*beat, 0)
	g.play(3 * beat)
	testkit.Equal(t, "stalls while it learns", g.Client.Stats().StallsLate, 3)
	frames := g.play(6 * beat)
	testkit.Equal(t, "frames beyond 5%", frames.beyond(0.05), 0)
	clockAtMost(t, "mean age", frames.meanAge(), rig.Latency+rig.Interval+15*ms)
}

func TestDelayThatNoFrameWouldUseIsDropped(t *testing.T) {
	for _, period := range []time.Duration{16683 * time.Microsecond, 16650 * time.Microsecond} {
		g := newClockGame(t, netclient.Config{})
		g.period = period
		g.serve(clockJitter(rig.Latency, ms), rig.Interval, 0, 60*time.Second, 0)
		g.play(5 * time.Second)
		frames := g.play(60 * time.Second)
		clockAtMost(t, "mean age", frames.meanAge(), rig.Latency+rig.Interval-4*ms)
		testkit.Equal(t, "frames beyond 1%", frames.beyond(0.01), 0)
	}
}

func TestOverdueSnapshotSlowsThePlayhead(t *testing.T) {
	const at = 10 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(clockBlocked(at-time.Second, 200*ms), rig.Interval, 0, at-rig.Interval, 0)
	g.play(at)
	testkit.Near(t, "speed while the last stall drains", g.Client.Stats().Speed, 1.05, 0.001)
	g.play(at + rig.Latency + 15*ms)
	testkit.Near(t, "speed", g.play(at + rig.Latency + 35*ms)[0].speed, 0.95, 0.001)
}

func TestMinDelayBoundsAnyPolicy(t *testing.T) {
	for _, fixed := range []time.Duration{0, 60 * ms} {
		g := &clockGame{rig.New(t, fixed, netclient.Config{MinDelay: 150 * ms}), 16683 * time.Microsecond}
		g.serve(clockLossy(0.01, time.Hour), rig.Interval, 0, 20*time.Second, 0)
		g.play(time.Second)
		for _, f := range g.play(20 * time.Second) {
			testkit.Equal(t, "age", f.age(), rig.Latency+150*ms)
		}
	}
}

func TestMaxDelayBoundsAnyPolicyAndWhatAStallLeaves(t *testing.T) {
	for _, fixed := range []time.Duration{0, 300 * ms} {
		g := &clockGame{rig.New(t, fixed, netclient.Config{MaxDelay: 80 * ms}), time.Second / 60}
		g.serve(func(sent time.Duration) time.Duration {
			return clockBlocked(500*ms, 200*ms)(sent % time.Second)
		}, rig.Interval, 0, 20*time.Second, 0)
		g.play(2 * time.Second)
		for _, f := range g.play(20 * time.Second) {
			if blocked := (f.now - rig.Latency - 500*ms) % time.Second; blocked > 200*ms {
				clockAtMost(t, "age", f.age(), rig.Latency+80*ms)
			}
		}
		testkit.Equal(t, "target", g.Client.Stats().Target, 80*ms)
	}
}

func TestPolicyIsSwitchedInPlayByEasing(t *testing.T) {
	fixed, err := delay.NewFixed(delay.FixedConfig{Intervals: 6})
	testkit.Must(t, err)
	g, adaptive := newClockGame(t, netclient.Config{}), newClockGame(t, netclient.Config{})
	g.serve(clockJitter(rig.Latency, 30*ms), rig.Interval, 0, 30*time.Second, 0)
	adaptive.serve(clockJitter(rig.Latency, 30*ms), rig.Interval, 0, 30*time.Second, 0)
	g.play(2 * time.Second)
	g.Client.SetPolicy(fixed)
	testkit.Equal(t, "frames beyond 5%", g.play(20*time.Second).beyond(0.05), 0)
	testkit.Near(t, "delay", g.Client.Stats().Delay, 6*rig.Interval, 2*ms)

	g.Client.SetPolicy(nil)
	adaptive.play(20 * time.Second)
	testkit.Equal(t, "target learnt meanwhile", g.Client.Stats().Target, adaptive.Client.Stats().Target)
	testkit.Equal(t, "frames beyond 5%", g.play(30*time.Second).beyond(0.05), 0)
}

func TestGoalTooFarAheadToEaseToIsOneSkip(t *testing.T) {
	g := &clockGame{rig.New(t, 900*ms, netclient.Config{}), time.Second / 60}
	g.serve(clockSteady, rig.Interval, 0, 12*time.Second, 0)
	g.play(5 * time.Second)
	g.Client.SetPolicy(nil)
	testkit.Equal(t, "frames beyond 5%", g.play(12*time.Second).beyond(0.05), 1)
	testkit.Equal(t, "skips", g.Client.Stats().Skips, 1)
	testkit.Near(t, "age", g.age(), rig.Latency+rig.Interval, 2*ms)
}

func TestAHighPriceCoversLatenessThatIsTooRareToCount(t *testing.T) {
	const tail = 10 * ms
	var ages []time.Duration
	for _, price := range []time.Duration{netclient.Balanced, 16 * netclient.Balanced} {
		g := newClockGame(t, netclient.Config{Price: price})
		g.serve(clockExponential(tail), rig.Interval, 0, 30*time.Second, 0)
		g.play(5 * time.Second)
		ages = append(ages, g.play(30*time.Second).meanAge())
	}
	// On an exponential link, a stall is 16 times as rare 2.8 tails further out.
	testkit.Near(t, "added delay", ages[1]-ages[0], 28*tail/10, tail/2)
}
