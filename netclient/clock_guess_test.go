package netclient_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// newGuessingGame returns a game that draws a steady walker in the present.
func newGuessingGame(t *testing.T, config netclient.Config) *clockGame {
	t.Helper()
	g := newClockGame(t, config)
	netclient.SetPosition(g.Stream, rig.Position)
	return g
}

func TestASnapshotIsNotLateForBeingGuessedAt(t *testing.T) {
	g := newGuessingGame(t, netclient.Config{})
	g.serve(clockBlocked(8*time.Second, 40*ms), rig.Interval, 0, 10*time.Second, 0)
	g.play(7 * time.Second)
	clockAtMost(t, "delay", g.Client.Stats().Delay, 10*ms)
	g.play(10 * time.Second)
	testkit.Equal(t, "late", g.Client.Stats().Late, 1)
}

func TestAnEventDoesNotFireAheadOfItsSnapshotInAGuessedPicture(t *testing.T) {
	const at = 8 * time.Second
	g := newGuessingGame(t, netclient.Config{})
	g.serve(clockBlocked(at, 200*ms), rig.Interval, 0, 10*time.Second, 0)
	_, fired := g.clockEvents(clockSteady, at, at)
	g.play(at + 200*ms)
	clockAtMost(t, "the event's time, against the view", at, g.Stream.View().Time)
	testkit.Equal(t, "fired early", *fired, 0)
	g.play(at + 260*ms)
	testkit.Equal(t, "fired", *fired, 1)
}

func TestAGuessedPictureWaitsForAServerThatPaused(t *testing.T) {
	for _, repeats := range []bool{false, true} {
		t.Run(fmt.Sprint("repeats ", repeats), func(t *testing.T) {
			const from, pause = 10 * time.Second, 3 * time.Second
			g := newGuessingGame(t, netclient.Config{})
			g.serve(clockSteady, rig.Interval, 0, from, 0)
			for sent := range rig.Every(rig.Interval, from+rig.Interval, from+pause) {
				if repeats {
					g.deliver(sent+rig.Latency, from)
				}
			}
			g.serve(clockSteady, rig.Interval, from+pause+rig.Interval, 20*time.Second, -pause)
			settled := 1200 * ms // a silent pause is guessed through, as an outage is, for MaxGuess
			if repeats {
				settled = 250 * ms
			}
			for _, f := range g.play(from + pause + settled) {
				clockAtMost(t, "going back", -f.speed, 0)
			}
			testkit.Equal(t, "uneven frames", g.play(19*time.Second).uneven(1), 0)
			testkit.Near(t, "age", g.age()-pause, rig.Latency, 10*ms)
		})
	}
}

func TestAGuessedPictureFollowsSlowMotion(t *testing.T) {
	g, paces := newGuessingGame(t, netclient.Config{}), []float64{1, 0.5, 1}
	g.servePaces(clockJitter(rig.Latency, 2*ms), false, paces...)
	for i, pace := range paces {
		began := time.Duration(i) * clockSpell
		g.play(began + 1500*ms)
		testkit.Equal(t, fmt.Sprint("uneven frames at ", pace), g.play(began+clockSpell-rig.Interval).uneven(pace), 0)
	}
}

func TestAGuessIsTakenBackWhenTheServerIdles(t *testing.T) {
	g := newGuessingGame(t, netclient.Config{SilentWhenIdle: true})
	g.serve(clockSteady, rig.Interval, 0, 10*time.Second, 0)
	for g.play(10 * time.Second); g.Clock.Elapsed < 12*time.Second; g.play(g.Clock.Elapsed + g.period) {
		clockAtMost(t, "overshoot", g.X(1)-rig.Walk(10*time.Second), rig.Walk(200*ms))
	}
	testkit.Near(t, "x", g.X(1), rig.Walk(10*time.Second), 0.1)
}

func TestAStallThatWasTakenForARestLeavesNoTrace(t *testing.T) {
	g := newGuessingGame(t, netclient.Config{SilentWhenIdle: true})
	g.serve(clockBlocked(10*time.Second, 500*ms), rig.Interval, 0, 15*time.Second, 0)
	g.play(12500 * ms)
	testkit.Near(t, "x", g.X(1), rig.Walk(g.Stream.View().Time), 0.1)
	s := g.Client.Stats()
	testkit.Equal(t, "refused, dropped and lost", s.Refused+s.Dropped+s.Lost, 0)
}

func TestAGuessedPictureKeepsMovingAsSlowMotionBegins(t *testing.T) {
	for _, pace := range []float64{0.5, 0.25, 0.1} {
		for _, byRealClock := range []bool{false, true} {
			g := newGuessingGame(t, netclient.Config{})
			g.servePaces(clockJitter(rig.Latency, ms), byRealClock, 1, pace)
			g.play(clockSpell)
			var still time.Duration
			for _, f := range g.play(2*clockSpell - time.Second) {
				if still += g.period; f.speed > 0 {
					still = 0
				}
				clockAtMost(t, fmt.Sprint("standing still at ", pace, ", by the real clock ", byRealClock), still, 500*ms)
			}
		}
	}
}
