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

// serveUntimed sends a minute of messages with no time, in order, with up to
// 40 ms of jitter. Every 100th is followed by a break.
func (g *clockGame) serveUntimed(interval, pause time.Duration) {
	link := clockJitter(rig.Latency, 40*ms)
	for stamp := range rig.Every(rig.Interval, 0, 65*time.Second) {
		sent := clockPer(stamp, rig.Interval, interval) + clockPer(stamp, 100*rig.Interval, pause)
		g.Schedule(sent+link(sent), func() {
			snapshot := rig.Snapshot{Time: g.Client.NextTickTime(20), Entities: rig.Walker(stamp)}
			testkit.Must(g.T, g.Stream.Push(snapshot))
		})
	}
}

func TestAServerWithNoTimestampsIsSmooth(t *testing.T) {
	for _, interval := range []time.Duration{50 * ms, 51 * ms, 62 * ms} {
		g := newClockGame(t, netclient.Config{})
		g.serveUntimed(interval, 0)
		g.play(3 * time.Second)
		var steps clockSteps
		for ; g.Clock.Elapsed < time.Minute; g.play(g.Clock.Elapsed + g.period) {
			steps.add(g.X(1), rig.Walk(g.period)*rig.Interval.Seconds()/interval.Seconds())
		}
		clockAtMost(t, fmt.Sprint("percent uneven at ", interval), steps.percent(), 1)
	}
}

func TestAServerThatDropsTicksAddsLittleLag(t *testing.T) {
	var lags []time.Duration
	for _, pause := range []time.Duration{0, 100 * ms} {
		g := newClockGame(t, netclient.Config{})
		g.serveUntimed(rig.Interval, pause)
		g.play(3 * time.Second)
		frames := g.play(time.Minute)
		for i, f := range frames {
			frames[i].view += clockPer(f.view-rig.Interval, 100*rig.Interval, pause) - rig.Interval // when it was sent
		}
		lags = append(lags, frames.meanAge())
	}
	clockAtMost(t, "added lag", lags[1]-lags[0], 20*ms)
}

// clockStroll is where someone is who walks for the first second of every cycle.
func clockStroll(t, cycle time.Duration) float64 {
	return rig.Walk(clockPer(t, cycle, time.Second) + min(t%cycle, time.Second))
}

// serveStroll sends only while the stroller moves.
func (g *clockGame) serveStroll(link clockLink, cycle, last time.Duration) {
	for sent := range rig.Every(rig.Interval, 0, last) {
		if sent == 0 || clockStroll(sent, cycle) != clockStroll(sent-rig.Interval, cycle) {
			g.Deliver(sent+link(sent), rig.Snapshot{Time: sent, Entities: []rig.Entity{rig.At(1, clockStroll(sent, cycle))}})
		}
	}
}

func TestEachWalkOfAServerThatIdlesIsDrawnWholeAndOnTime(t *testing.T) {
	for _, cycle := range []time.Duration{1200 * ms, 4 * time.Second, 20 * time.Second} {
		t.Run(cycle.String(), func(t *testing.T) {
			g := newClockGame(t, netclient.Config{SilentWhenIdle: true})
			g.serveStroll(clockJitter(rig.Latency, 2*ms), cycle, time.Minute)
			for g.play(3 * time.Second); g.Clock.Elapsed < time.Minute; g.play(g.Clock.Elapsed + g.period) {
				testkit.Near(t, "x", g.X(1), clockStroll(g.Clock.Elapsed-rig.Latency-g.Client.Stats().Target, cycle), rig.Walk(g.period))
				clockAtMost(t, "target", g.Client.Stats().Target, rig.Interval+10*ms)
				clockAtMost(t, "delay", g.Client.Stats().Delay, rig.Interval+g.period)
			}
			s := g.Client.Stats()
			testkit.Near(t, "delay in the end", s.Delay, rig.Interval, 10*ms)
			testkit.Equal(t, "interval", s.Interval, rig.Interval)
			testkit.Equal(t, "lost, skips and stalls", s.Lost+s.Skips+s.StallsLost+s.StallsLate, 0)
		})
	}
}

func TestAServerThatIdlesAndHasNoTimestampsIsSmooth(t *testing.T) {
	const cycle = 10 * time.Second
	g := newClockGame(t, netclient.Config{SilentWhenIdle: true})
	for sent := range rig.Every(rig.Interval, 0, 4*cycle) {
		if sent%cycle <= time.Second {
			g.Schedule(sent+rig.Latency, func() {
				at := g.Client.NextTickTime(20)
				testkit.Must(t, g.Stream.Push(rig.Snapshot{Time: at, Entities: rig.Walker(at)}))
			})
		}
	}
	for began := range rig.Every(cycle, cycle, 3*cycle) {
		g.play(began + 250*ms)
		testkit.Equal(t, "uneven frames", g.play(began+time.Second).uneven(1), 0)
		clockAtMost(t, "headroom", g.Client.Stats().Headroom, 2*rig.Interval)
	}
}

func TestAnEventScheduledAheadFiresOnTimeWhileTheServerIdles(t *testing.T) {
	g := newClockGame(t, netclient.Config{SilentWhenIdle: true})
	g.serve(clockSteady, rig.Interval, 0, 2*time.Second, 0)
	_, fired := g.clockEvents(func(time.Duration) time.Duration { return -3 * time.Second }, 5*time.Second, 5*time.Second)
	g.play(5050 * ms)
	testkit.Equal(t, "fired early", *fired, 0)
	g.play(5150 * ms)
	testkit.Equal(t, "fired", *fired, 1)
}

func TestAnExtrapolationIsTakenBackWhenTheServerIdles(t *testing.T) {
	g := newClockGame(t, netclient.Config{SilentWhenIdle: true, Extrapolation: 200 * ms})
	g.serveStroll(clockSteady, time.Minute, 2*time.Second)
	g.play(3 * time.Second)
	testkit.Near(t, "x", g.X(1), rig.Walk(time.Second), 0.01)
}

func TestAStallIsStillCountedOnAServerThatIdles(t *testing.T) {
	g := newClockGame(t, netclient.Config{SilentWhenIdle: true})
	g.serveStroll(clockBlocked(8500*ms, 200*ms), 4*time.Second, 14*time.Second)
	g.play(14 * time.Second)
	s := g.Client.Stats()
	testkit.Equal(t, "late stalls", s.StallsLate, 1)
	testkit.Equal(t, "lost", s.StallsLost+s.Lost, 0)
}

func clockWantNoWrap[T uint8 | uint16 | uint32 | int16 | int32](t *testing.T, last T) {
	t.Helper()
	g, link := newClockGame(t, netclient.Config{}), clockJitter(rig.Latency, 80*ms)
	for n := range 600 {
		sent := netclient.TickTime(n, 20)
		g.Schedule(sent+link(sent), func() {
			at := netclient.WrappedTickTime(g.Client, last-100+T(n), 20)
			testkit.Must(t, g.Stream.Push(rig.Snapshot{Time: at, Entities: rig.Walker(sent)}))
		})
	}
	for g.play(time.Second); g.Clock.Elapsed < 29*time.Second; g.play(g.Clock.Elapsed + g.period) {
		testkit.Near(t, "x", g.X(1), rig.Walk(g.Clock.Elapsed-200*ms), rig.Walk(100*ms))
	}
	s := g.Client.Stats()
	testkit.Equal(t, "wild, skips and restarts", s.Wild+s.Skips+s.Restarts, 0)
}

func TestTicksThatWrapAreNotSeen(t *testing.T) {
	clockWantNoWrap[uint8](t, 1<<8-1)
	clockWantNoWrap[uint16](t, 1<<16-1)
	clockWantNoWrap[uint32](t, 1<<32-1)
	clockWantNoWrap[int16](t, 1<<15-1)
	clockWantNoWrap[int32](t, 1<<31-1)
}

func TestATickRateThatIsNotPositiveIsRefused(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	testkit.Must(t, g.Stream.Push(rig.Snapshot{}))
	testkit.Error(t, g.Stream.Push(rig.Snapshot{Time: g.Client.NextTickTime(0)}), "tick rate")
	testkit.Error(t, g.Stream.Push(rig.Snapshot{Time: netclient.WrappedTickTime(g.Client, uint16(1), -1)}), "tick rate")
}

func TestARefusalIsToldFromAWarning(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	refusal := g.Stream.Push(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0), rig.At(1, 0)}})
	testkit.Equal(t, "a refusal", errors.Is(refusal, netclient.ErrRefused) && !errors.Is(refusal, netclient.ErrClockRate), true)
	refusal = netclient.NewEvents[int](g.Client, nil).Push(netclient.Event[int]{})
	testkit.Equal(t, "an event's refusal", errors.Is(refusal, netclient.ErrRefused), true)

	warnings := 0
	for n := range 200 { // in slow motion from the start
		g.Frame(netclient.TickTime(n, 20))
		if err := g.Stream.Push(rig.Snapshot{Time: netclient.TickTime(n, 40), Entities: []rig.Entity{rig.At(1, float64(n))}}); err != nil {
			warnings++
			testkit.Equal(t, "a warning", errors.Is(err, netclient.ErrClockRate) && !errors.Is(err, netclient.ErrRefused), true)
		}
		latest, _, _ := g.Stream.Latest(1)
		testkit.Equal(t, "kept", latest.State.X, float64(n))
	}
	testkit.Equal(t, "warnings", warnings, 1)
}

func TestSilenceIsMeasured(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, time.Second, 2*time.Second, 0)
	g.Wait(time.Second)
	testkit.Equal(t, "before the first snapshot", g.Client.Stats().Silence, 0)
	g.Wait(5 * time.Second)
	testkit.Equal(t, "after the last", g.Client.Stats().Silence, 3*time.Second-rig.Latency)
}
