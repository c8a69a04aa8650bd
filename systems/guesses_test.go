package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

const refresh = time.Second / 60

// fighter darts about at 300 px/s, and turns or stops at once three times a second.
func fighter(seed uint64) course {
	random, places := rand.New(rand.NewPCG(seed, 0)), make([]rig.Body, 6000)
	var step rig.Body
	for i := 1; i < len(places); i++ {
		if random.IntN(20) == 0 {
			step = rig.Body{X: 5 * float64(random.IntN(3)-1), Y: 5 * float64(random.IntN(3)-1)}
		}
		places[i] = rig.Body{X: places[i-1].X + step.X, Y: places[i-1].Y + step.Y}
	}
	return func(t float64) rig.Body {
		i, part := math.Modf(60 * t)
		return rig.Blend(places[int(i)], places[int(i)+1], part)
	}
}

// guesser is a rig whose stream has a position, and whose delay is adaptive.
type guesser struct{ *rig.Rig }

func newGuesser(t *testing.T, config netclient.Config) guesser {
	t.Helper()
	g := guesser{rig.New(t, 0, config)}
	netclient.SetPosition(g.Stream, rig.Position)
	return g
}

// until runs frames up to a local time, and calls see after each in which entity 1 is drawn.
func (g guesser) until(last time.Duration, see func(view time.Duration, drawn rig.Body)) {
	for now := range rig.Every(refresh, g.Clock.Elapsed+refresh, last) {
		g.Frame(now)
		if drawn, ok := g.Store.Get(1); ok && see != nil {
			see(g.Stream.View().Time, drawn)
		}
	}
}

// A delay of an interval, less a frame, is the least at which no frame is guessed.
func (g guesser) wantPresent() {
	g.T.Helper()
	testkit.Near(g.T, "the delay", g.Client.Stats().Delay, 0, 3*ms)
}

func (g guesser) wantBehind() {
	g.T.Helper()
	testkit.Near(g.T, "the delay", g.Client.Stats().Delay, rig.Interval, refresh+5*ms)
}

// gap lists the snapshots from first to last, for losing them.
func gap(first, last time.Duration) []time.Duration {
	return slices.Collect(rig.Every(rig.Interval, first, last))
}

func TestACarIsDrawnInThePresent(t *testing.T) {
	for name, grid := range map[string]float64{"exact": 1e-9, "in whole pixels": 1} {
		g := newGuesser(t, netclient.Config{})
		g.Serve(12*time.Second, course(func(t float64) rig.Body {
			return rig.Body{X: math.Round(orbit(t).X/grid) * grid, Y: math.Round(orbit(t).Y/grid) * grid}
		}).world)
		g.until(8*time.Second, nil)
		g.until(11*time.Second, func(view time.Duration, drawn rig.Body) {
			testkit.Near(t, "how far off it is, "+name, apart(drawn, orbit(view.Seconds())), 0, 0.3+1.5*grid)
		})
		g.wantPresent()
		stats := g.Client.Stats()
		testkit.Near(t, "Guessed", stats.Guessed, 1, 0.35)
		if stats.GuessError <= 0 || stats.GuessError > 0.2+grid {
			t.Errorf("GuessError is %v, %s", stats.GuessError, name)
		}
	}
}

func TestTheDelayFollowsAGameThatChanges(t *testing.T) {
	g, fight := newGuesser(t, netclient.Config{}), fighter(1)
	g.Serve(50*time.Second, func(at time.Duration) []rig.Entity {
		if at/(20*time.Second) == 1 {
			return []rig.Entity{{ID: 1, Teleports: 1, State: orbit(at.Seconds())}}
		}
		return fight.world(at)
	})
	g.until(20*time.Second, nil)
	g.wantBehind()
	g.until(26*time.Second, nil)
	g.wantPresent()
	g.until(40*time.Second, nil)
	g.wantPresent()
	g.until(44*time.Second, nil)
	g.wantBehind()
}

func TestOneFighterAmongManyCarsHasItsSay(t *testing.T) {
	g, fight := newGuesser(t, netclient.Config{}), fighter(2)
	g.Serve(12*time.Second, func(at time.Duration) (all []rig.Entity) {
		for id := range netclient.ID(200) {
			all = append(all, rig.Entity{ID: id, State: orbit(at.Seconds() + float64(id))})
		}
		all[150].State = fight(at.Seconds())
		return all
	})
	g.until(11*time.Second, nil)
	g.wantBehind()
}

func TestAStreamThatBlendsWithNoPositionKeepsTheViewBehind(t *testing.T) {
	for name, blend := range map[string]func(a, b rig.Body, t float64) rig.Body{"blends": rig.Blend, "steps": nil} {
		g := newGuesser(t, netclient.Config{})
		other := netclient.NewStream(g.Client, blend)
		g.Serve(6*time.Second, course(orbit).world)
		for at := range rig.Every(rig.Interval, 0, 6*time.Second) {
			g.Schedule(at+rig.Latency, func() { testkit.Must(t, other.Push(rig.Snapshot{Time: at, Entities: rig.Walker(at)})) })
		}
		if g.until(5*time.Second, nil); name == "steps" {
			g.wantPresent()
		} else {
			g.wantBehind()
			testkit.Equal(t, "Guessed", g.Client.Stats().Guessed, 0)
		}
	}
}

func TestGuessingCanBeCappedOrForbidden(t *testing.T) {
	for setting, most := range map[time.Duration]time.Duration{-1: 0, 80 * ms: 80 * ms, 0: time.Second} {
		g, furthest := newGuesser(t, netclient.Config{MaxGuess: setting}), time.Duration(0)
		g.Serve(4*time.Second, course(orbit).world)
		g.until(7*time.Second, func(view time.Duration, _ rig.Body) {
			_, newest, _ := g.Stream.Latest(1)
			furthest = max(furthest, view-newest)
		})
		testkit.Equal(t, fmt.Sprint("the furthest guess with MaxGuess ", setting), furthest, most)
	}
}

func TestAPositionIsSwitchedOffAndOnInPlay(t *testing.T) {
	g, last := newGuesser(t, netclient.Config{}), time.Duration(0)
	forwards := func(view time.Duration, drawn rig.Body) {
		if view < last || view > time.Second && apart(drawn, orbit(view.Seconds())) > 2 {
			t.Fatalf("at %v, after %v, it is drawn at %v", view, last, drawn)
		}
		last = view
	}
	g.Serve(12*time.Second, course(orbit).world)
	g.until(5*time.Second, forwards)
	g.Client.UsePositions(false)
	g.until(8*time.Second, forwards)
	g.wantBehind()
	testkit.Equal(t, "the detail", g.Stream.View().Detail, netclient.View{}.Detail)
	testkit.Equal(t, "Guessed", g.Client.Stats().Guessed, 0)
	g.Client.UsePositions(true)
	g.until(11*time.Second, forwards)
	g.wantPresent()
}

func TestAWrongGuessIsTakenBackWithNoPop(t *testing.T) {
	turn := course(func(t float64) rig.Body { return rig.Body{X: 300 * min(t, 5.02), Y: 300 * max(0, t-5.02)} })
	g, worst := newGuesser(t, netclient.Config{}), 0.0
	g.Serve(8*time.Second, turn.world, gap(5050*ms, 5150*ms)...)
	g.until(4*time.Second, nil)
	last, _ := g.Store.Get(1)
	g.until(7*time.Second, func(view time.Duration, drawn rig.Body) {
		testkit.Near(t, fmt.Sprint("the step at ", view, ", where the truth takes 5 px"), apart(drawn, last), 5, 5)
		if last, worst = drawn, max(worst, apart(drawn, turn(view.Seconds()))); view > 5800*ms {
			testkit.Near(t, "what is left of the guess", apart(drawn, turn(view.Seconds())), 0, 0.5)
		}
	})
	if worst < 30 {
		t.Fatalf("the guess was only %v px off, so there was nothing to take back", worst)
	}
}

func TestAGuessThroughAFloorIsTakenBackSoon(t *testing.T) {
	fall := course(func(t float64) rig.Body { return rig.Body{X: 100 * t, Y: 300 * max(0, 5.02-t)} })
	g, lowest := newGuesser(t, netclient.Config{}), 0.0
	g.Serve(8*time.Second, fall.world, gap(5050*ms, 5100*ms)...)
	g.until(7*time.Second, func(view time.Duration, drawn rig.Body) {
		if lowest = min(lowest, drawn.Y); view > 5480*ms {
			testkit.Near(t, fmt.Sprint("y at ", view), drawn.Y, 0, 3)
		}
	})
	if lowest > -20 {
		t.Fatalf("the guess sank only to %v, so there was nothing to take back", lowest)
	}
}

func TestTheOtherFieldsKeepUpWithAGuessAndDoNotPop(t *testing.T) {
	g := newGuesser(t, netclient.Config{})
	netclient.SetPosition(g.Stream, func(b *rig.Body) (x, y *float64) { return &b.X, &b.X })
	swing := course(func(t float64) rig.Body { return rig.Body{X: 300 * t, Y: 60 * math.Abs(math.Mod(t, 1.02)-0.51)} })
	g.Serve(8*time.Second, swing.world)
	g.until(4*time.Second, nil)
	last, _ := g.Store.Get(1)
	g.until(7*time.Second, func(view time.Duration, drawn rig.Body) {
		testkit.Near(t, "y", drawn.Y, swing(view.Seconds()).Y, 6)
		testkit.Near(t, "its step, where the truth takes 1", drawn.Y-last.Y, 0, 4)
		last = drawn
	})
	g.wantPresent()
}

func TestLivesStepsAndEventsKeepTheirOrderWhenTheViewIsAhead(t *testing.T) {
	g := newGuesser(t, netclient.Config{})
	var fired []uint64
	var announced int
	events := netclient.NewEvents(g.Client, func(e netclient.Event[netclient.ID]) {
		if announced = int(e.Value); !g.Has(e.Value) {
			t.Errorf("the event of entity %d fired before its spawn", e.Value)
		}
		fired = append(fired, e.ID)
	})
	const life = 200 * ms
	g.Serve(8*time.Second, func(at time.Duration) []rig.Entity {
		car, id := orbit(at.Seconds()), netclient.ID(2+at/life)
		car.Frame = int(id)
		return []rig.Entity{{ID: 1, State: car}, {ID: id, State: rig.Body{X: rig.Walk(at)}}}
	})
	var want []uint64
	for at := range rig.Every(life, 4*time.Second, 6*time.Second) { // each event beats its snapshot by 30 ms
		e := netclient.Event[netclient.ID]{Time: at, ID: uint64(at / life), Value: netclient.ID(2 + at/life)}
		g.Schedule(at+rig.Latency-30*ms, func() { testkit.Must(t, events.Push(e)) })
		want = append(want, e.ID)
	}
	step := 0
	g.until(7*time.Second, func(_ time.Duration, car rig.Body) {
		if car.Frame < max(step, announced) || !g.Has(netclient.ID(car.Frame)) || g.Client.Stats().Entities != 2 || g.Has(netclient.ID(car.Frame-1)) && car.Frame > 2 {
			t.Fatalf("step %d, after %d, has %d entities", car.Frame, step, g.Client.Stats().Entities)
		}
		step = car.Frame
	})
	g.wantPresent()
	testkit.Equal(t, "the events", fmt.Sprint(fired), fmt.Sprint(want))
}

func TestABadPositionSpoilsOnlyItsEntityAndOnlyForAMoment(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1e300, 1e30, 1e6} {
		for _, samples := range []int{1, 3} {
			first := 5 * time.Second
			last := first + time.Duration(samples-1)*rig.Interval
			g := newGuesser(t, netclient.Config{})
			g.Serve(10*time.Second, func(at time.Duration) []rig.Entity {
				all := []rig.Entity{{ID: 1, State: orbit(at.Seconds())}, {ID: 2, State: orbit(at.Seconds())}}
				if at >= first && at <= last {
					all[0].State.X = bad
				}
				return all
			})
			g.until(4*time.Second, nil)
			g.until(9*time.Second, func(view time.Duration, drawn rig.Body) {
				what, truth := fmt.Sprintf("at %v, with %d samples of %v,", view, samples, bad), orbit(view.Seconds())
				if view < first || view > last+4*rig.Interval {
					testkit.Near(t, what+" the entity", apart(drawn, truth), 0, 3)
				}
				other, _ := g.Store.Get(2)
				testkit.Near(t, what+" the other", apart(other, truth), 0, 0.5)
				g.wantPresent()
			})
			testkit.Near(t, "GuessError", g.Client.Stats().GuessError, 0, 0.2)
		}
	}
}

func TestAnEntityComesBackToRestWhenItsServerFallsSilent(t *testing.T) {
	const stop = 4 * time.Second
	for _, name := range []string{"idle server", "sparse stream", "silent stream"} {
		g := newGuesser(t, netclient.Config{SilentWhenIdle: name == "idle server"})
		goesOn := netclient.NewStream[rig.Body](g.Client, nil)
		if name == "sparse stream" {
			goesOn = g.Stream
			goesOn.SetSparse(true)
		}
		for at := range rig.Every(rig.Interval, 0, 8*time.Second) {
			if at <= stop {
				g.Send(rig.Snapshot{Time: at, Entities: rig.Walker(at), Partial: true})
			} else if name != "idle server" {
				other := rig.Snapshot{Time: at, Entities: []rig.Entity{rig.At(2, rig.Walk(at))}, Partial: true}
				g.Schedule(at+rig.Latency, func() { testkit.Must(t, goesOn.Push(other)) })
			}
		}
		g.until(stop, nil)
		g.wantPresent()
		g.until(stop+2*time.Second, nil)
		testkit.Near(t, name+": x", g.X(1), rig.Walk(stop), 1e-9)
	}
}

func TestAGuessDoesNotOutlastAPause(t *testing.T) {
	const pause, length = 4 * time.Second, 3 * time.Second
	for _, repeats := range []bool{true, false} {
		g := newGuesser(t, netclient.Config{})
		for now := range rig.Every(rig.Interval, 0, 12*time.Second) {
			if at := max(min(now, pause), now-length); repeats || now <= pause || at > pause {
				g.Deliver(now+rig.Latency, rig.Snapshot{Time: at, Entities: rig.Walker(at)})
			}
		}
		if g.until(pause+length, nil); repeats {
			testkit.Near(t, "x in the pause", g.X(1), rig.Walk(pause), 1e-9)
		}
		g.until(pause+length+2500*ms, nil)
		testkit.Near(t, fmt.Sprint("x afterwards, with repeats ", repeats), g.X(1), rig.Walk(g.Clock.Elapsed-length-rig.Latency), rig.Walk(rig.Interval))
	}
}
