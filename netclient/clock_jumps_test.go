package netclient_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// wantResumed plays to the frame after the third snapshot of a clock that
// began at a local time, and checks that it is drawn from then on.
func (g *clockGame) wantResumed(t *testing.T, began, offset time.Duration) {
	t.Helper()
	g.play(began + 2*rig.Interval + rig.Latency + g.period)
	testkit.Near(t, "view", g.Stream.View().Time, began+offset+rig.Interval, rig.Interval)
	testkit.Near(t, "x", g.X(1), rig.Walk(g.Stream.View().Time), 1e-4)
	g.play(began + 400*ms)
	testkit.Equal(t, "frames beyond 5%", g.play(began+5*time.Second).beyond(0.05), 0)
	testkit.Near(t, "age", g.age()+offset, rig.Latency+rig.Interval, 10*ms)
}

func TestDrawingResumesAfterSleep(t *testing.T) {
	const woke, slept = 5*time.Second + 16*ms, 600 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 5*time.Second, 0)
	g.serve(clockSteady, rig.Interval, woke, 11*time.Second, slept)
	g.wantResumed(t, woke, slept)
	stats := g.Client.Stats()
	testkit.Equal(t, "skips", stats.Skips, 1)
	testkit.Equal(t, "lost and restarts", stats.Lost+stats.Restarts, 0)
}

func TestWildStampsChangeNothing(t *testing.T) {
	const at = 5*time.Second + 10*ms
	for name, stamps := range map[string][]time.Duration{
		"far ahead":          {600 * time.Second},
		"just ahead":         {5*time.Second + 500*ms},
		"far behind":         {-600 * time.Second},
		"at the ends":        {1<<62 - 1, -1<<62 + 1},
		"a clump that agree": {60 * time.Second, 60*time.Second + 50*ms, 60*time.Second + 100*ms, 60*time.Second + 150*ms},
		"old copies":         {1000 * ms, 1050 * ms, 1100 * ms, 1150 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			clean, g := newClockGame(t, netclient.Config{}), newClockGame(t, netclient.Config{})
			clean.serve(clockJitter(rig.Latency, 5*ms), rig.Interval, 0, 10*time.Second, 0)
			g.serve(clockJitter(rig.Latency, 5*ms), rig.Interval, 0, 10*time.Second, 0)
			for _, stamp := range stamps {
				g.deliver(at, stamp)
				g.deliver(at, stamp)
			}
			want := clean.play(10 * time.Second)
			for i, f := range g.play(10 * time.Second) {
				testkit.Equal(t, "frame", f, want[i])
			}
			testkit.Equal(t, "wild", g.Client.Stats().Wild, len(stamps))
		})
	}
}

func TestStampALittleEarlyDoesNotMoveTheClock(t *testing.T) {
	g := &clockGame{rig.New(t, 100*ms, netclient.Config{}), time.Second / 60}
	g.serve(clockSteady, rig.Interval, 0, 10*time.Second, 0)
	g.deliver(5*time.Second+rig.Latency+ms, 5*time.Second+190*ms)
	g.play(time.Second)
	for _, f := range g.play(10 * time.Second) {
		testkit.Equal(t, "age", f.age(), rig.Latency+100*ms)
	}
}

func TestWildFirstStampIsAbandoned(t *testing.T) {
	for _, wild := range []time.Duration{time.Hour, -time.Hour, 1<<62 - 1, -1<<62 + 1} {
		t.Run(wild.String(), func(t *testing.T) {
			g := newClockGame(t, netclient.Config{})
			g.deliver(0, wild)
			g.serve(clockSteady, rig.Interval, 0, 6*time.Second, 0)
			g.wantResumed(t, 0, 0)
		})
	}
}

func TestDrawingResumesAfterARestart(t *testing.T) {
	for _, uptime := range []time.Duration{500 * ms, 3 * time.Second, 60 * time.Second} {
		for _, reset := range []bool{false, true} {
			t.Run(fmt.Sprint("uptime ", uptime, " reset ", reset), func(t *testing.T) {
				g := newClockGame(t, netclient.Config{})
				began := uptime + rig.Interval
				g.serve(clockSteady, rig.Interval, 0, uptime, 0)
				g.serve(clockSteady, rig.Interval, began, began+6*time.Second, -began)
				restarts := 1
				if reset {
					g.Schedule(began, g.Client.Reset)
					restarts = 0
				}
				// Stragglers come one among the first new snapshots, then many at the old pace.
				g.deliver(began+rig.Latency+10*ms, uptime-5*ms)
				for sent := range rig.Every(rig.Interval, began, began+350*ms) {
					g.deliver(sent+200*ms, sent)
				}
				g.wantResumed(t, began, -began)
				testkit.Equal(t, "restarts", g.Client.Stats().Restarts, restarts)
			})
		}
	}
}

func TestStragglersInARowDoNotBringBackTheOldClock(t *testing.T) {
	const began = 60 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, began-rig.Interval, 0)
	g.serve(clockBlocked(began+500*ms, 400*ms), rig.Interval, began, began+5*time.Second, -began)
	for sent := range rig.Every(rig.Interval, began, began+250*ms) {
		g.deliver(sent+550*ms, sent)
	}
	g.play(began + 300*ms)
	for _, f := range g.play(began + 5*time.Second) {
		clockAtMost(t, "view", f.view, f.now-began)
	}
}

func TestStragglerThatComesFirstAfterAResetIsAbandoned(t *testing.T) {
	const began = 20 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, began-rig.Interval, 0)
	g.Schedule(began-20*ms, g.Client.Reset)
	g.serve(clockSteady, rig.Interval, began, began+6*time.Second, -began)
	g.wantResumed(t, began, -began)
}

func TestSameServerGoesOnAfterAReset(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 11*time.Second, 0)
	g.Schedule(5*time.Second, g.Client.Reset)
	g.wantResumed(t, 5*time.Second, 0)
	testkit.Equal(t, "wild", g.Client.Stats().Wild, 0)
}

func TestSecondRestartSoonAfterTheFirstIsFollowed(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 1950*ms, 0)
	g.serve(clockSteady, rig.Interval, 2*time.Second, 3950*ms, -2*time.Second)
	g.serve(clockSteady, rig.Interval, 4*time.Second, 10*time.Second, -4*time.Second)
	g.wantResumed(t, 4*time.Second, -4*time.Second)
	testkit.Equal(t, "restarts", g.Client.Stats().Restarts, 2)
}

func TestPictureIsCurrentSoonAfterALongOutage(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 5*time.Second, 0)
	g.serve(clockSteady, rig.Interval, 65*time.Second, 80*time.Second, 0)
	g.play(65*time.Second + rig.Latency + g.period)
	clockAtMost(t, "age", g.age(), rig.Latency+rig.Interval+250*ms)
	testkit.Equal(t, "frames beyond 5%", g.play(80*time.Second).beyond(0.05), 0)
	testkit.Near(t, "age", g.age(), rig.Latency+rig.Interval, 2*ms)
	testkit.Equal(t, "lost", g.Client.Stats().Lost, 1199)
}

func TestServerThatPausedItsClockIsFollowed(t *testing.T) {
	const pause = 5 * time.Second
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 5*time.Second, 0)
	g.serve(clockSteady, rig.Interval, 10050*ms, 40*time.Second, -pause)
	g.play(12500 * ms)
	testkit.Equal(t, "frames beyond 5%", g.play(40*time.Second).beyond(0.05), 0)
	testkit.Near(t, "age", g.age()-pause, rig.Latency+rig.Interval, 5*ms)
}

func TestEpochOfTheStampsMakesNoDifference(t *testing.T) {
	const unix = 1_800_000_000*time.Second + 1
	var runs []clockFrames
	for _, offset := range []time.Duration{0, unix, -unix} {
		g := newClockGame(t, netclient.Config{})
		g.period = 16683 * time.Microsecond
		g.serve(clockJitter(rig.Latency, 80*ms), rig.Interval, 0, 10*time.Second, offset)
		g.play(time.Second)
		runs = append(runs, g.play(10*time.Second))
		for i, f := range runs[len(runs)-1] {
			testkit.Equal(t, "view", f.view-offset, runs[0][i].view)
		}
	}
}

func TestRestartAtAMuchHigherSendRateIsFollowed(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, 200*ms, 0, 10*time.Second, 0)
	g.serve(clockSteady, 8*ms, 10200*ms, 12*time.Second, -10200*ms)
	g.play(10400 * ms)
	testkit.Near(t, "view", g.Stream.View().Time, 100*ms, 60*ms)
}
