package netclient_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// clockSpell is how long each pace of servePaces lasts.
const clockSpell = 10 * time.Second

// servePaces runs a server at each pace in turn. It sends by its own clock, and
// so nothing in a pause, or else by the real one.
func (g *clockGame) servePaces(link clockLink, byRealClock bool, paces ...float64) {
	var stamp, sentStamp time.Duration
	for now := range rig.Every(ms/4, ms/4, time.Duration(len(paces))*clockSpell-ms) {
		stamp += time.Duration(paces[now/clockSpell] * float64(ms/4))
		switch {
		case byRealClock && now%rig.Interval == 0:
			sentStamp = stamp
		case !byRealClock && stamp-sentStamp >= rig.Interval:
			sentStamp += rig.Interval
		default:
			continue
		}
		snapshot := rig.Snapshot{Time: sentStamp, Entities: rig.Walker(sentStamp)}
		g.Schedule(now+link(now), func() {
			if err := g.Stream.Push(snapshot); !errors.Is(err, netclient.ErrClockRate) {
				testkit.Must(g.T, err)
			}
		})
	}
}

// uneven counts the frames whose speed is more than 10% off a pace.
func (frames clockFrames) uneven(pace float64) (n int) {
	for _, f := range frames {
		if math.Abs(f.speed-pace) > pace/10 {
			n++
		}
	}
	return n
}

func TestAChangeOfPaceIsFollowedWithinASecond(t *testing.T) {
	for _, pace := range []float64{0.25, 0.5, 0.8, 0.9, 1.1, 1.25, 2, 4} {
		for _, byRealClock := range []bool{false, true} {
			t.Run(fmt.Sprint(pace, " ", byRealClock), func(t *testing.T) {
				g, paces := newClockGame(t, netclient.Config{}), []float64{1, pace, 1}
				g.servePaces(clockJitter(rig.Latency, 2*ms), byRealClock, paces...)
				for i, pace := range paces {
					began := time.Duration(i) * clockSpell
					g.play(began + time.Second)
					testkit.Equal(t, fmt.Sprint("uneven frames at ", pace), g.play(began+clockSpell-rig.Interval).uneven(pace), 0)
					s := g.Client.Stats()
					testkit.Near(t, "pace", s.Pace, pace, pace/200)
					clockAtMost(t, "delay", s.Delay, s.Interval+time.Duration(pace*float64(10*ms)))
				}
				testkit.Equal(t, "pace once it is normal", g.Client.Stats().Pace, 1)
			})
		}
	}
}

func TestSlowMotionIsFollowedThroughJitter(t *testing.T) {
	for _, pace := range []float64{0.5, 0.8, 1.5} {
		for _, byRealClock := range []bool{false, true} {
			t.Run(fmt.Sprint(pace, " ", byRealClock), func(t *testing.T) {
				g, paces := newClockGame(t, netclient.Config{}), []float64{1, pace, 1}
				g.servePaces(clockJitter(rig.Latency, 40*ms), byRealClock, paces...)
				for i, pace := range paces {
					began := time.Duration(i) * clockSpell
					g.play(began + 1500*ms)
					frames := g.play(began + clockSpell - rig.Interval)
					clockAtMost(t, fmt.Sprint("uneven frames at ", pace), frames.uneven(pace), len(frames)/100)
				}
			})
		}
	}
}

func TestAServerThatRunsSlowOrFastNeverStalls(t *testing.T) {
	for _, pace := range []float64{0.5, 0.8, 0.96, 0.98, 0.99, 0.995, 1.01, 1.03} {
		t.Run(fmt.Sprint(pace), func(t *testing.T) {
			g := newClockGame(t, netclient.Config{})
			g.servePaces(clockJitter(rig.Latency, 2*ms), false, pace, pace, pace, pace, pace, pace)
			g.play(5 * time.Second)
			testkit.Equal(t, "uneven frames", g.play(59*time.Second).uneven(pace), 0)
			clockAtMost(t, "delay", g.Client.Stats().Delay, rig.Interval+15*ms)
		})
	}
}

func TestThePaceOfASlowServerSurvivesStallsOnTheLink(t *testing.T) {
	g := newClockGame(t, netclient.Config{})
	g.servePaces(func(sent time.Duration) time.Duration {
		return clockBlocked(300*ms, 200*ms)(sent % (700 * ms))
	}, false, 0.9, 0.9, 0.9)
	for g.play(5 * time.Second); g.Clock.Elapsed < 29*time.Second; g.play(g.Clock.Elapsed + 100*ms) {
		testkit.Near(t, "pace", g.Client.Stats().Pace, 0.9, 0.01)
	}
}

func TestABadLinkIsNotTakenForAChangeOfPace(t *testing.T) {
	for name, link := range map[string]clockLink{
		"jitter":      clockJitter(rig.Latency, 80*ms),
		"a long tail": clockExponential(30 * ms),
		"stalls": func(sent time.Duration) time.Duration {
			return clockBlocked(time.Second, 600*ms)(sent % (3 * time.Second))
		},
		"routes": func(sent time.Duration) time.Duration {
			return rig.Latency + clockPer(sent%(9*time.Second), 3*time.Second, 25*ms)
		},
	} {
		g := newClockGame(t, netclient.Config{})
		g.serve(link, rig.Interval, 0, 3*time.Minute, 0)
		for ; g.Clock.Elapsed < 3*time.Minute; g.play(g.Clock.Elapsed + 100*ms) {
			testkit.Equal(t, name+": pace", g.Client.Stats().Pace, 1)
		}
	}
}

func TestMotionIsEvenSoonAfterAResume(t *testing.T) {
	for _, pause := range []time.Duration{100 * ms, 300 * ms, 2 * time.Second, 30 * time.Second} {
		for _, repeats := range []bool{false, true} {
			t.Run(fmt.Sprint(pause, " ", repeats), func(t *testing.T) {
				const from = 10 * time.Second
				g, link := newClockGame(t, netclient.Config{}), clockJitter(rig.Latency, 2*ms)
				g.serve(link, rig.Interval, 0, from, 0)
				for sent := range rig.Every(rig.Interval, from+rig.Interval, from+pause) {
					if repeats {
						g.deliver(sent+link(sent), from)
					}
				}
				g.serve(link, rig.Interval, from+pause+rig.Interval, from+pause+6*time.Second, -pause)
				g.play(from + pause + rig.Latency + 10*ms)
				testkit.Equal(t, "known to be paused", g.Client.Stats().Pace == 0, repeats)
				g.play(from + pause + 250*ms)
				frames := g.play(from + pause + 5*time.Second)
				testkit.Equal(t, "uneven frames", frames.uneven(1), 0)
				testkit.Near(t, "age", frames.meanAge()-pause, rig.Latency+rig.Interval, 10*ms)
				s := g.Client.Stats()
				testkit.Equal(t, "pace", s.Pace, 1)
				testkit.Equal(t, "wild, lost and skips", s.Wild+s.Lost+s.Skips, 0)
			})
		}
	}
}

func TestAQueueThatHasDrainedOnceIsNotTakenForTheServerAgain(t *testing.T) {
	for name, queued := range map[string]clockLink{
		"fills and drains": func(sent time.Duration) time.Duration {
			return max(0, 300*ms-(sent%(8*time.Second)-4*time.Second).Abs()/5)
		},
		"fills and drops": func(sent time.Duration) time.Duration { return sent % (4 * time.Second) / 25 },
		"comes and goes":  func(sent time.Duration) time.Duration { return clockPer(sent%(2*time.Second), time.Second, 45*ms) },
	} {
		g := newClockGame(t, netclient.Config{})
		g.serve(func(sent time.Duration) time.Duration { return rig.Latency + queued(sent) }, rig.Interval, 0, 2*time.Minute, 0)
		var frames clockFrames
		for g.play(9 * time.Second); g.Clock.Elapsed < 119*time.Second; {
			frames = append(frames, g.play(g.Clock.Elapsed+100*ms)...)
			testkit.Equal(t, name+": pace", g.Client.Stats().Pace, 1)
		}
		clockAtMost(t, name+": frames beyond 5%", frames.beyond(0.05), len(frames)/25)
	}
}

func TestAChangeOfLatencyIsNotAChangeOfPace(t *testing.T) {
	for _, interval := range []time.Duration{tick, rig.Interval} {
		for change := range rig.Every(20*ms, -140*ms, 140*ms) {
			g, link := newClockGame(t, netclient.Config{}), clockJitter(150*ms, 5*ms)
			g.serve(func(sent time.Duration) time.Duration {
				return link(sent) + clockPer(sent, 4*time.Second, change)
			}, interval, 0, 7*time.Second, 0)
			for ; g.Clock.Elapsed < 7*time.Second; g.play(g.Clock.Elapsed + g.period) {
				testkit.Equal(t, fmt.Sprint("pace after ", change), g.Client.Stats().Pace, 1)
			}
		}
	}
}

func TestAGapAtTheEndOfSlowMotionIsNotTakenForWildStamps(t *testing.T) {
	for _, pace := range []float64{0.2, 0.05} {
		g, stamp := newClockGame(t, netclient.Config{}), time.Duration(0)
		for now := range rig.Every(rig.Interval, 0, 14*time.Second) {
			if stamp += rig.Interval; now > 4*time.Second && now < 8*time.Second {
				stamp -= time.Duration((1 - pace) * float64(rig.Interval))
			}
			if now < 8*time.Second || now > 8600*ms {
				g.deliver(now+rig.Latency, stamp)
			}
		}
		g.play(14 * time.Second)
		clockAtMost(t, fmt.Sprint("how far behind the view is after a pace of ", pace), stamp-g.Stream.View().Time, 200*ms)
	}
}

func TestTheDelayFallsAtOnceWhenASlowServerQuickens(t *testing.T) {
	for _, lobby := range []time.Duration{250 * ms, time.Second} {
		g := newClockGame(t, netclient.Config{})
		g.serve(clockSteady, lobby, 0, 10*time.Second, 0)
		g.serve(clockSteady, rig.Interval, 10*time.Second+rig.Interval, 12*time.Second, 0)
		g.play(10500 * ms)
		clockAtMost(t, fmt.Sprint("the delay after snapshots ", lobby, " apart"), g.Client.Stats().Delay, 2*rig.Interval)
	}
}
