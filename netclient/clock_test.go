package netclient_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// clockLost is the latency of a snapshot that never comes.
const clockLost = time.Duration(-1)

// clockLink gives the latency of the snapshot sent at a time.
type clockLink func(sent time.Duration) time.Duration

func clockSteady(time.Duration) time.Duration { return rig.Latency }

// clockJitter adds up to spread to a latency.
func clockJitter(latency, spread time.Duration) clockLink {
	random := rand.New(rand.NewPCG(1, 2))
	return func(time.Duration) time.Duration { return latency + time.Duration(random.Int64N(int64(spread))) }
}

// clockBlocked holds back all that is sent in a span until its end, as TCP does.
func clockBlocked(from, span time.Duration) clockLink {
	return func(sent time.Duration) time.Duration {
		if sent >= from && sent < from+span {
			return rig.Latency + from + span - sent
		}
		return rig.Latency
	}
}

// clockPer is each for every whole unit in t.
func clockPer(t, unit, each time.Duration) time.Duration {
	return time.Duration(int64(t/unit) * int64(each))
}

// clockGame is a client that draws frames at a steady rate.
type clockGame struct {
	*rig.Rig
	period time.Duration
}

func newClockGame(t *testing.T, config netclient.Config) *clockGame {
	t.Helper()
	return &clockGame{rig.New(t, 0, config), time.Second / 60}
}

func (g *clockGame) deliver(at, stamp time.Duration) {
	g.Deliver(at, rig.Snapshot{Time: stamp, Entities: rig.Walker(stamp)})
}

// serve sends snapshots over a link from first to last, stamped with the time plus offset.
func (g *clockGame) serve(link clockLink, interval, first, last, offset time.Duration) {
	for sent := range rig.Every(interval, first, last) {
		if latency := link(sent); latency != clockLost {
			g.deliver(sent+latency, sent+offset)
		}
	}
}

// clockFrame is what one frame drew.
type clockFrame struct {
	now, view time.Duration
	speed     float64
}

// age is how old the picture is, if the stamps have no offset.
func (f clockFrame) age() time.Duration { return f.now - f.view }

type clockFrames []clockFrame

// play draws frames until a local time.
func (g *clockGame) play(until time.Duration) (frames clockFrames) {
	for g.Clock.Elapsed+g.period <= until {
		before := g.Stream.View().Time
		g.Frame(g.Clock.Elapsed + g.period)
		view := g.Stream.View().Time
		frames = append(frames, clockFrame{g.Clock.Elapsed, view, float64(view-before) / float64(g.period)})
	}
	return frames
}

// age is how old the last frame's picture was, if the stamps have no offset.
func (g *clockGame) age() time.Duration { return g.Clock.Elapsed - g.Stream.View().Time }

// beyond counts the frames whose speed is further than tolerance from normal.
func (frames clockFrames) beyond(tolerance float64) (n int) {
	for _, f := range frames {
		if math.Abs(f.speed-1) > tolerance {
			n++
		}
	}
	return n
}

func (frames clockFrames) meanAge() (mean time.Duration) {
	for _, f := range frames {
		mean += f.age()
	}
	return mean / time.Duration(len(frames))
}

func clockAtMost[N ~int | ~int64 | ~float64](t *testing.T, what string, got, most N) {
	t.Helper()
	if got > most {
		t.Fatalf("%s = %v, want at most %v", what, got, most)
	}
}

// clockDisplays has frame rates in step with the snapshots, sliding each way past them, and unrelated.
func clockDisplays(t *testing.T, test func(*testing.T, time.Duration)) {
	t.Helper()
	for _, fps := range []float64{60, 59.94, 60.06, 75, 144} {
		t.Run(fmt.Sprint(fps, "Hz"), func(t *testing.T) { test(t, time.Duration(float64(time.Second)/fps)) })
	}
}

func TestSteadyLinkPlaysAtNormalSpeed(t *testing.T) {
	clockDisplays(t, func(t *testing.T, period time.Duration) {
		t.Helper()
		random := rand.New(rand.NewPCG(3, 4))
		for name, link := range map[string]clockLink{
			"uniform":     clockJitter(rig.Latency-ms, 2*ms),
			"normal":      func(time.Duration) time.Duration { return rig.Latency + time.Duration(random.NormFloat64()*1e6) },
			"exponential": clockExponential(ms),
		} {
			g := newClockGame(t, netclient.Config{})
			g.period = period
			g.serve(link, rig.Interval, 0, 60*time.Second, 0)
			g.play(5 * time.Second)
			frames := g.play(60 * time.Second)
			clockAtMost(t, name+": frames beyond 1%", frames.beyond(0.01), len(frames)/100)
			clockAtMost(t, name+": lag", frames.meanAge()-rig.Latency, rig.Interval+10*ms)
		}
	})
}

func clockExponential(mean time.Duration) clockLink {
	random := rand.New(rand.NewPCG(5, 6))
	return func(time.Duration) time.Duration {
		return rig.Latency + time.Duration(random.ExpFloat64()*float64(mean))
	}
}

func TestLagBeyondTheLatencyDoesNotDependOnIt(t *testing.T) {
	clockDisplays(t, func(t *testing.T, period time.Duration) {
		t.Helper()
		var lags []time.Duration
		for _, latency := range []time.Duration{10 * ms, 75 * ms, 200 * ms} {
			g := newClockGame(t, netclient.Config{})
			g.period = period
			g.serve(clockJitter(latency, ms), rig.Interval, 0, 60*time.Second, 0)
			g.play(5 * time.Second)
			frames := g.play(60 * time.Second)
			testkit.Equal(t, "frames beyond 1%", frames.beyond(0.01), 0)
			lags = append(lags, frames.meanAge()-latency)
			testkit.Near(t, fmt.Sprint("lag beyond ", latency), lags[len(lags)-1], lags[0], 2*ms)
		}
	})
}

func TestUnevenStampsNeitherJerkNorCreep(t *testing.T) {
	clockDisplays(t, func(t *testing.T, period time.Duration) {
		t.Helper()
		g := newClockGame(t, netclient.Config{})
		g.period = period
		g.serve(clockSteady, 83*ms, 0, 120*time.Second, 0)
		g.serve(clockSteady, 83*ms, 33*ms, 120*time.Second, 0)
		g.play(time.Second)
		early, late := g.play(60*time.Second), g.play(119*time.Second)
		testkit.Equal(t, "frames beyond 5%", early.beyond(0.05)+late.beyond(0.05), 0)
		testkit.Near(t, "age in the second minute", late.meanAge(), early.meanAge(), 2*ms)
		testkit.Equal(t, "lost", g.Client.Stats().Lost, 0)
		testkit.Near(t, "interval", g.Client.Stats().Interval, 41500*time.Microsecond, 0)
	})
}

func TestStallKeepsLittleLagAndDrainsIt(t *testing.T) {
	for _, price := range []time.Duration{netclient.Responsive, netclient.Balanced, netclient.Smooth} {
		for _, stall := range []time.Duration{600 * ms, 5 * time.Second} {
			t.Run(fmt.Sprint("price ", price, " stall ", stall), func(t *testing.T) {
				g := newClockGame(t, netclient.Config{Price: price})
				g.serve(clockBlocked(10*time.Second, stall), rig.Interval, 0, 60*time.Second, 0)
				g.play(10 * time.Second)
				before := g.age()
				testkit.Equal(t, "frames that go back", g.play(10*time.Second+stall+rig.Latency-ms).beyond(1), 0)
				for _, f := range g.play(40 * time.Second) {
					clockAtMost(t, "extra lag", f.age()-before, 250*ms)
					clockAtMost(t, "slowing", 1-f.speed, 0.05)
				}
				testkit.Near(t, "age once drained", g.age(), before, 2*ms)
				stats := g.Client.Stats()
				testkit.Equal(t, "skips", stats.Skips, 1)
				testkit.Equal(t, "wild, restarts and lost", stats.Wild+stats.Restarts+stats.Lost, 0)
			})
		}
	}
}

func TestBacklogThatTricklesInIsOneSkip(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(func(sent time.Duration) time.Duration { // 3 s blocked, then ten times the usual pace
		if sent < 5*time.Second {
			return rig.Latency
		}
		return rig.Latency + max(0, 3*time.Second-(sent-5*time.Second)*9/10)
	}, rig.Interval, 0, 20*time.Second, 0)
	g.play(9 * time.Second)
	clockAtMost(t, "age", g.age(), rig.Latency+rig.Interval+250*ms)
	testkit.Equal(t, "skips", g.Client.Stats().Skips, 1)
}

func TestShortStallIsDrainedWithoutASkip(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockBlocked(10*time.Second, 200*ms), rig.Interval, 0, 20*time.Second, 0)
	g.play(10*time.Second + 260*ms)
	testkit.Equal(t, "frames beyond 5%", g.play(20*time.Second).beyond(0.05), 0)
	testkit.Near(t, "age", g.age(), rig.Latency+rig.Interval, 2*ms)
}

func TestPauseInUpdatesIsNotTakenForJitter(t *testing.T) {
	for _, pause := range []time.Duration{500 * ms, 30 * time.Second} {
		paused, running := newClockGame(t, netclient.Config{}), newClockGame(t, netclient.Config{})
		for _, g := range []*clockGame{paused, running} {
			g.serve(clockJitter(rig.Latency, 10*ms), rig.Interval, 0, 45*time.Second, 0)
			g.play(10 * time.Second)
		}
		running.play(10*time.Second + pause)
		paused.Frame(running.Clock.Elapsed)

		got, want := paused.Client.Stats(), running.Client.Stats()
		testkit.Equal(t, "jitter", got.Jitter, want.Jitter)
		testkit.Near(t, "view", paused.Stream.View().Time, running.Stream.View().Time, 2*ms)
		clockAtMost(t, "headroom", got.Headroom, 200*ms)
		testkit.Equal(t, "hitches", got.StallsHitch, 1)
		testkit.Equal(t, "other stalls", got.StallsLate+got.StallsLost, want.StallsLate+want.StallsLost)
		testkit.Equal(t, "frames beyond 5% afterwards", paused.play(11*time.Second+pause).beyond(0.05), 0)
	}
}

func TestLongFrameThatEndsOnAnOverdueSnapshotLandsOnTime(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockBlocked(40*time.Second, 30*ms), rig.Interval, 0, 41*time.Second, 0)
	g.play(10 * time.Second)
	g.Frame(40*time.Second + rig.Latency + 20*ms)
	testkit.Equal(t, "view", g.Stream.View().Time, 40*time.Second-rig.Interval)
}
