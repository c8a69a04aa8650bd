package netclient_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// clockEvents sends an event every 100 ms, reliably, and returns the count of those that have fired.
func (g *clockGame) clockEvents(link clockLink, first, last time.Duration) (sent int, fired *int) {
	fired = new(int)
	events := netclient.NewEvents(g.Client, func(netclient.Event[int]) { *fired++ })
	for at := range rig.Every(100*ms, first, last) {
		sent++
		g.Schedule(at+link(at), func() { testkit.Must(g.T, events.Push(netclient.Event[int]{Time: at})) })
	}
	return sent, fired
}

func TestLatePacketsInAnOutageAreNoRestart(t *testing.T) {
	for name, c := range map[string]struct{ outage, late time.Duration }{ // when each begins
		"sent in it":             {10 * time.Second, 10100 * ms},
		"sent before it":         {10 * time.Second, 9 * time.Second},
		"sent just after a join": {1200 * ms, 50 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			g := newClockGame(t, netclient.Config{})
			g.serve(func(sent time.Duration) time.Duration {
				switch {
				case sent >= c.late && sent < c.late+5*rig.Interval:
					return 1500 * ms
				case sent >= c.outage && sent < c.outage+3*time.Second:
					return clockLost
				}
				return rig.Latency
			}, rig.Interval, 0, 20*time.Second, 0)
			sent, fired := g.clockEvents(clockBlocked(c.outage, 3*time.Second), 0, 18*time.Second)
			for _, f := range g.play(c.outage + 3100*ms) {
				clockAtMost(t, "going back", -f.speed, 0)
			}
			clockAtMost(t, "age once it ends", g.age(), rig.Latency+rig.Interval+250*ms)
			g.play(19 * time.Second)
			testkit.Equal(t, "events", *fired, sent)
			testkit.Equal(t, "restarts", g.Client.Stats().Restarts, 0)
		})
	}
}

func TestAClockThatStepsBackIsFollowedAndItsFirstSnapshotKept(t *testing.T) {
	for _, back := range []time.Duration{3 * time.Second, 15 * time.Second, 20 * time.Second} {
		g := newClockGame(t, netclient.Config{})
		g.serve(clockSteady, rig.Interval, 0, 20*time.Second-ms, 0)
		g.Deliver(20*time.Second+rig.Latency, rig.Snapshot{Time: 20*time.Second - back, Entities: []rig.Entity{rig.At(7, 70)}})
		for sent := range rig.Every(tick, 20*time.Second+tick, 23*time.Second) {
			g.Deliver(sent+rig.Latency, rig.Snapshot{Time: sent - back, Partial: true})
		}
		g.play(21500 * ms)
		testkit.Near(t, "age", g.age()-back, rig.Latency+rig.Interval, rig.Interval)
		g.WantX(7, 70)
		testkit.Equal(t, "the old entity", g.Has(1), false)
	}
}

func TestAStampFromThePastTakesEffectHoweverLate(t *testing.T) {
	for _, late := range []time.Duration{500 * ms, 3 * time.Second, 30 * time.Second} {
		g := newClockGame(t, netclient.Config{})
		for sent := range rig.Every(rig.Interval, 0, late+3*time.Second) {
			g.Send(rig.Snapshot{Time: sent, Partial: true, Entities: rig.Walker(sent)})
		}
		g.Send(rig.Snapshot{Time: 500 * ms, Partial: true, Entities: []rig.Entity{rig.At(2, 20)}})
		g.Deliver(time.Second+late, rig.Snapshot{Time: time.Second, Partial: true, Entities: []rig.Entity{rig.At(3, 30)}, Removed: []netclient.ID{2}})
		g.play(time.Second + late + 2*g.period)
		g.WantX(3, 30)
		testkit.Equal(t, "the removed entity", g.Has(2), false)
		clockAtMost(t, "delay", g.play(late+3*time.Second).meanAge()-rig.Latency, rig.Interval+10*ms)
	}
}

func TestADoubtedSnapshotIsShownWhenItsTimeComes(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		g, wait := newClockGame(t, netclient.Config{}), 600*ms
		if trusted {
			g.Client.Playback().BeginConnection()
			wait = 0
		}
		g.deliver(600*ms, 0) // late, so the next seems early
		g.deliver(3*time.Second+rig.Latency, 3*time.Second)
		g.play(3060*ms + wait)
		_, at, _ := g.Stream.Latest(1)
		testkit.Equal(t, "the newest snapshot", at, 3*time.Second)
		g.play(8 * time.Second)
		g.WantX(1, rig.Walk(3*time.Second))
		testkit.Equal(t, "doubted", g.Client.Stats().Wild > 0, !trusted)
	}
}

func TestATrustedConnectionHasNoRestartsAndLosesNoEvent(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, time.Second, 5*time.Second) // an earlier connection, 5 s ahead
	g.Schedule(1500*ms, g.Client.Playback().BeginConnection)
	g.serve(clockSteady, rig.Interval, 2*time.Second, 4*time.Second, 0)
	g.serve(func(time.Duration) time.Duration { return 4 * time.Second }, rig.Interval, 0, 1900*ms, 0)
	g.serve(clockSteady, rig.Interval, 7*time.Second, 12*time.Second, 0)
	sent, fired := g.clockEvents(func(time.Duration) time.Duration { return -5 * time.Second }, 7100*ms, 9*time.Second)
	g.play(12 * time.Second)
	s := g.Client.Stats()
	testkit.Equal(t, "wild and restarts", s.Wild+s.Restarts, 0)
	testkit.Equal(t, "events", *fired, sent)
}

func TestLateEventsAfterAReconnectAreNotTakenForTheOldConnections(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(func(time.Duration) time.Duration { return time.Second }, rig.Interval, 0, 3*time.Second, 0)
	g.Schedule(4500*ms, g.Client.Reset)
	g.serve(clockBlocked(7*time.Second, 3*time.Second), rig.Interval, 5*time.Second, 13*time.Second, 0)
	sent, fired := g.clockEvents(clockBlocked(7*time.Second, 3*time.Second), 5*time.Second, 12*time.Second)
	g.play(13 * time.Second)
	testkit.Equal(t, "events", *fired, sent)
}

func TestAnEventFiresThoughNoSnapshotsCome(t *testing.T) {
	for _, idles := range []bool{false, true} {
		for _, snapshotsUntil := range []time.Duration{-1, 2 * time.Second, 4950 * ms} {
			t.Run(fmt.Sprint(idles, " ", snapshotsUntil), func(t *testing.T) {
				g := newClockGame(t, netclient.Config{SilentWhenIdle: idles})
				g.serve(clockSteady, rig.Interval, 0, snapshotsUntil, 0)
				_, fired := g.clockEvents(clockSteady, 5*time.Second, 5*time.Second)
				g.play(5*time.Second + rig.Latency + 20*ms)
				testkit.Equal(t, "fired at once", *fired, 0)
				g.play(5400 * ms)
				testkit.Equal(t, "fired", *fired, 1)
			})
		}
	}
}

func TestAdvanceFiresEventsAndAResetLetsThemFireAgain(t *testing.T) {
	r, fired := rig.New(t, 0, netclient.Config{}), 0
	events := netclient.NewEvents(r.Client, func(netclient.Event[int]) { fired++ })
	for range 2 { // a replay that seeks back
		for at := range rig.Every(rig.Interval, 0, 3*time.Second) {
			r.Wait(r.Clock.Elapsed + rig.Interval)
			if at%time.Second == 0 && at < 3*time.Second {
				testkit.Must(t, events.Push(netclient.Event[int]{Time: at}))
			}
			testkit.Must(t, r.Stream.Push(rig.Snapshot{Time: at}))
			r.Client.Advance()
		}
		r.Client.Reset()
	}
	testkit.Equal(t, "fired", fired, 6)
}

func TestAChangeOfSceneKeepsTheClockAndTheEvents(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.serve(clockSteady, rig.Interval, 0, 5*time.Second, 0)
	sent, fired := g.clockEvents(clockSteady, 4*time.Second, 5*time.Second)
	g.play(5050 * ms)
	target := g.Client.Stats().Target
	g.Client.Playback().ChangeScene()
	testkit.Equal(t, "target", g.Client.Stats().Target, target)
	g.play(5200 * ms)
	testkit.Equal(t, "the old scene's entity", g.Has(1), false)
	testkit.Equal(t, "events", *fired, sent)
}

func TestTheDelayWaitsForTheLastPieceOfASnapshot(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	for sent := range rig.Every(rig.Interval, 0, 20*time.Second) {
		for piece := range netclient.ID(6) {
			snapshot := rig.Snapshot{Time: sent, Partial: true, Entities: []rig.Entity{rig.At(piece, rig.Walk(sent))}}
			g.Deliver(sent+rig.Latency+time.Duration(piece)*6*ms, snapshot)
		}
	}
	for g.play(3 * time.Second); g.Clock.Elapsed < 19*time.Second; g.play(g.Clock.Elapsed + g.period) {
		testkit.Near(t, "x of the last piece", g.X(5), rig.Walk(g.Stream.View().Time), 1e-6)
	}
	clockAtMost(t, "delay", g.Client.Stats().Delay, rig.Interval+45*ms)
}
