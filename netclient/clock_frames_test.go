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

// clockSteps counts the frames whose step is more than 10% wrong.
type clockSteps struct {
	last           float64
	frames, uneven int
}

// add takes where something is drawn, and how far it should have moved.
func (s *clockSteps) add(x, want float64) {
	if s.frames++; s.frames > 1 && math.Abs(x-s.last-want) > want/10 {
		s.uneven++
	}
	s.last = x
}

func (s *clockSteps) percent() float64 { return 100 * float64(s.uneven) / float64(s.frames) }

// clockUpdates is how many of 60 Updates a second fall due in the frame that ends at shown.
func clockUpdates(shown, period time.Duration) time.Duration { return shown/tick - (shown-period)/tick }

func TestMotionIsEvenThoughUpdatesDelayRender(t *testing.T) {
	for _, fps := range []float64{59.94, 75, 144, 240} {
		for _, work := range []time.Duration{ms, 3 * ms} {
			t.Run(fmt.Sprint(fps, "Hz ", work), func(t *testing.T) {
				m, period := newMatch(t), netclient.TickTime(1, fps)
				var remote, predicted clockSteps
				for shown := range rig.Every(period, time.Second, 12*time.Second) {
					m.Wait(shown)
					for range clockUpdates(shown, period) {
						m.update(move{dx: 4})
						m.Wait(m.Clock.Elapsed + work)
					}
					if m.Sys.Render(); shown > 3*time.Second {
						remote.add(m.X(2), rig.Walk(period))
						predicted.add(drawnX(m.player), 240*period.Seconds())
					}
				}
				testkit.Equal(t, "uneven frames of a remote entity", remote.uneven, 0)
				testkit.Equal(t, "uneven frames of a predicted one", predicted.uneven, 0)
			})
		}
	}
}

func TestMotionKeepsTimeWithAnyDisplay(t *testing.T) {
	const hz60, hz144 = time.Second / 60, time.Second / 144
	const switched, settling = 20 * time.Second, 2 * time.Second // a new display takes a moment to learn
	type dice = *rand.Rand
	between := func(r dice, least, most time.Duration) time.Duration {
		return least + time.Duration(r.Int64N(int64(most-least)))
	}
	dropping := func(r dice, _ time.Duration) time.Duration { return hz60 * time.Duration(1+r.IntN(20)/19) }
	switching := func(from, to time.Duration) func(dice, time.Duration) time.Duration {
		return func(_ dice, now time.Duration) time.Duration {
			if now < switched {
				return from
			}
			return to
		}
	}
	for name, c := range map[string]struct {
		frame      func(r dice, now time.Duration) time.Duration
		work, unit time.Duration // the most that Render is late by, and the clock's resolution
	}{
		"variable refresh":  {frame: func(r dice, _ time.Duration) time.Duration { return between(r, 7*ms, 20*ms) }},
		"slightly variable": {frame: func(r dice, _ time.Duration) time.Duration { return between(r, 9*ms, 12*ms) }},
		"wildly variable":   {frame: func(r dice, _ time.Duration) time.Duration { return between(r, 2*ms, 40*ms) }},
		"a rate that drifts": {frame: func(_ dice, now time.Duration) time.Duration {
			return 7*ms + (now%(4*time.Second)-2*time.Second).Abs()/200
		}},
		"1,000 fps":                {frame: func(dice, time.Duration) time.Duration { return ms }},
		"dropped frames":           {frame: dropping},
		"dropped and late frames":  {frame: dropping, work: 4 * ms},
		"a 1 ms clock":             {frame: switching(hz144, hz144), unit: ms},
		"a move to 144 Hz":         {frame: switching(hz60, hz144), work: 2 * ms},
		"a move to 60 Hz":          {frame: switching(hz144, hz60), work: 2 * ms},
		"a limit of 40 fps":        {frame: switching(hz60, 25*ms), work: 2 * ms},
		"half the rate, then full": {frame: switching(2*hz60, hz60), work: 4 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			r, random := rig.New(t, 100*ms, netclient.Config{}), rand.New(rand.NewPCG(1, 2))
			r.Serve(40*time.Second, rig.Walker)
			var steps clockSteps
			var before int
			var longest time.Duration
			for shown := time.Duration(0); shown < 40*time.Second; {
				frame := c.frame(random, shown)
				shown, longest = shown+frame, max(longest, frame)
				if r.Frame((shown + between(random, 0, c.work+1)).Truncate(c.unit)); shown > 3*time.Second {
					if steps.add(r.X(1), rig.Walk(frame)); shown >= switched && shown < switched+settling {
						steps.uneven = before
					}
					before = steps.uneven
					testkit.Near(t, "view", r.Stream.View().Time, shown-rig.Latency-100*ms, longest)
				}
			}
			testkit.Equal(t, "uneven frames", steps.uneven, 0)
		})
	}
}

func TestUncappedFramesAreNotPutOnAGrid(t *testing.T) {
	for _, mean := range []time.Duration{400 * time.Microsecond, ms, 2 * ms} {
		r, random := rig.New(t, 100*ms, netclient.Config{}), rand.New(rand.NewPCG(1, 2))
		r.Serve(10*time.Second, rig.Walker)
		var steps clockSteps
		for r.Clock.Elapsed < 10*time.Second {
			frame := mean/2 + time.Duration(random.Int64N(int64(mean)))
			if r.Frame(r.Clock.Elapsed + frame); r.Clock.Elapsed > 3*time.Second {
				steps.add(r.X(1), rig.Walk(frame))
			}
		}
		testkit.Near(t, fmt.Sprint("percent uneven of frames of about ", mean), steps.percent(), 0, 0.5)
	}
}

func TestSlowFramesDoNotLowerTheTarget(t *testing.T) {
	for _, period := range []time.Duration{50 * ms, 199 * ms, 500 * ms} {
		g := newClockGame(t, netclient.Config{})
		g.period = period
		g.serve(clockJitter(rig.Latency, 50*ms), rig.Interval, 0, 30*time.Second, 0)
		for g.play(5 * time.Second); g.Clock.Elapsed < 29*time.Second; g.play(g.Clock.Elapsed + period) {
			clockAtMost(t, "interval and most of the jitter", rig.Interval+30*ms, g.Client.Stats().Target)
		}
	}
}

func TestAFreezeOfTheWholeGameIsNotBlamedOnTheLink(t *testing.T) {
	for _, freeze := range []time.Duration{120 * ms, 500 * ms, 2 * time.Second, 30 * time.Second} {
		for _, backlogAfter := range []time.Duration{0, 2 * ms} { // before the next Render, or after
			for _, kept := range []time.Duration{time.Hour, 300 * ms} { // how much the socket holds
				t.Run(fmt.Sprint(freeze, " ", backlogAfter, " ", kept), func(t *testing.T) {
					const from = 5 * time.Second
					g, woke := newClockGame(t, netclient.Config{}), from+freeze
					g.serve(func(sent time.Duration) time.Duration {
						switch at := sent + rig.Latency; {
						case at <= from || at > woke+backlogAfter:
							return rig.Latency
						case at > from+kept:
							return clockLost
						}
						return woke + backlogAfter - sent
					}, rig.Interval, 0, woke+5*time.Second, 0)
					g.play(from)
					before := g.age()
					g.Frame(woke)
					g.play(woke + 100*ms)
					frames := g.play(woke + 4*time.Second)
					testkit.Equal(t, "frames beyond 5%", frames.beyond(0.05), 0)
					for _, f := range frames {
						testkit.Near(t, "age", f.age(), before, 10*ms)
					}
					s := g.Client.Stats()
					testkit.Equal(t, "stalls of the game", s.StallsHitch, 1)
					testkit.Equal(t, "stalls, late snapshots and jitter of the link", s.StallsLate+s.StallsLost+s.Late+int(s.Jitter), 0)
				})
			}
		}
	}
}

func TestABacklogFromLoadingLeavesNoLag(t *testing.T) {
	for _, loading := range []time.Duration{300 * ms, 2 * time.Second, 20 * time.Second} {
		for _, interval := range []time.Duration{tick, rig.Interval, 500 * ms} {
			for _, each := range []time.Duration{0, ms} { // to decode one
				t.Run(fmt.Sprint(loading, " ", interval, " ", each), func(t *testing.T) {
					g := newClockGame(t, netclient.Config{})
					var caughtUp time.Duration
					g.serve(func(sent time.Duration) time.Duration {
						latency := loading + clockPer(sent, interval, each) - sent
						if latency > rig.Latency {
							caughtUp = sent + latency
						}
						return max(rig.Latency, latency)
					}, interval, 0, loading+10*time.Second, 0)
					g.play(caughtUp + time.Second)
					frames := g.play(caughtUp + 5*time.Second)
					clockAtMost(t, "delay", frames[0].age()-rig.Latency, max(2*interval, 100*ms))
					testkit.Equal(t, "pace", g.Client.Stats().Pace, 1)
					testkit.Equal(t, "wild", g.Client.Stats().Wild, 0)
					if interval <= rig.Interval {
						testkit.Equal(t, "frames beyond 5%", frames.beyond(0.05), 0)
					}
				})
			}
		}
	}
}
