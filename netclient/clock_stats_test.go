package netclient_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// clockExcept is a steady link, but for the snapshots named.
func clockExcept(latencies map[time.Duration]time.Duration) clockLink {
	return func(sent time.Duration) time.Duration {
		if latency, ok := latencies[sent]; ok {
			return latency
		}
		return rig.Latency
	}
}

func TestEachMishapIsCountedUnderItsCause(t *testing.T) {
	type counts struct{ lost, late, reordered, stallsLost, stallsLate int }
	type latencies = map[time.Duration]time.Duration
	const at = 2 * time.Second
	for name, c := range map[string]struct {
		link clockLink
		want counts
	}{
		"nothing":            {clockSteady, counts{}},
		"late but in time":   {clockExcept(latencies{at: 50 * ms}), counts{}},
		"one lost":           {clockExcept(latencies{at: clockLost}), counts{lost: 1, stallsLost: 1}},
		"two lost in a row":  {clockExcept(latencies{at: clockLost, at + 50*ms: clockLost}), counts{lost: 2, stallsLost: 1}},
		"one late":           {clockExcept(latencies{at: 85 * ms}), counts{late: 1, stallsLate: 1}},
		"overtaken":          {clockExcept(latencies{at: 200 * ms}), counts{late: 1, reordered: 1, stallsLate: 1}},
		"given up, and came": {clockExcept(latencies{at: 950 * ms}), counts{late: 1, reordered: 1, stallsLate: 1}},
		"blocked":            {clockBlocked(at, 200*ms), counts{late: 4, stallsLate: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			g := &clockGame{rig.New(t, 65*ms, netclient.Config{}), 10 * ms}
			g.serve(c.link, rig.Interval, 0, 5*time.Second, 0)
			g.play(5 * time.Second)
			s := g.Client.Stats()
			testkit.Equal(t, "counts", counts{s.Lost, s.Late, s.Reordered, s.StallsLost, s.StallsLate}, c.want)
			testkit.Equal(t, "hitches", s.StallsHitch, 0)
		})
	}
}

func TestSlowButEvenFramesAreNoHitch(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 10*time.Second, 0)
	g.play(2 * time.Second)
	g.period = 100 * ms
	g.play(10 * time.Second)
	testkit.Equal(t, "hitches, of which the change of pace is one", g.Client.Stats().StallsHitch, 1)
}

func TestLossIsMeasured(t *testing.T) {
	for _, every := range []time.Duration{4, 10, 50} {
		g := newClockGame(t, netclient.Config{})
		g.serve(func(sent time.Duration) time.Duration {
			if sent/rig.Interval%(2*every) >= 2*every-2 && sent < 40*time.Second {
				return clockLost
			}
			return rig.Latency
		}, rig.Interval, 0, 100*time.Second, 0)
		g.play(40 * time.Second)
		testkit.Near(t, "loss", g.Client.Stats().Loss, 1/float64(every), 0.01)
		g.play(100 * time.Second)
		testkit.Equal(t, "lost", g.Client.Stats().Lost, int(800/every))
		testkit.Near(t, "loss a minute after it ends", g.Client.Stats().Loss, 0, 0.001)
		testkit.Equal(t, "interval", g.Client.Stats().Interval, rig.Interval)
	}
}

func TestFiguresDescribeTheLinkAndTheFrame(t *testing.T) {
	g := &clockGame{rig.New(t, 100*ms, netclient.Config{}), 10 * ms}
	g.serve(func(sent time.Duration) time.Duration {
		return rig.Latency + min(sent%(2*rig.Interval), 8*ms)
	}, rig.Interval, 0, 5*time.Second, 0)
	g.play(4100 * ms) // the snapshot of 4050 has come, 8 ms late
	s := g.Client.Stats()
	testkit.Equal(t, "snapshots", s.Snapshots, 82)
	testkit.Equal(t, "jitter", s.Jitter, 8*ms)
	testkit.Equal(t, "lateness", s.Lateness, 8*ms)
	testkit.Equal(t, "delay", s.Delay, 100*ms)
	testkit.Equal(t, "target", s.Target, 100*ms)
	testkit.Equal(t, "headroom", s.Headroom, 90*ms)
	testkit.Equal(t, "speed", s.Speed, 1)
}
