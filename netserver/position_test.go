package netserver_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
)

// xAlone leaves Y to the blend function.
func xAlone(b *rig.Body) (x, y *float64) { return &b.X, &b.X }

func TestTheRewindEqualsCurvesOnAnyLink(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		d := anyDuel(t)
		d.position, d.maxGuess = rig.Position, -1
		o := d.judge(t)
		testkit.Equal(t, "mismatches", o.wrong, 0)
		testkit.Equal(t, "exact verdicts", o.exact, o.frames)
	})
}

func TestNoRewindOfAGuessIsWronglyCalledExact(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		d := anyDuel(t)
		d.position = rapid.SampledFrom([]func(*rig.Body) (x, y *float64){rig.Position, xAlone}).Draw(t, "position")
		d.delay = rapid.SampledFrom([]time.Duration{0, ms, 150 * ms}).Draw(t, "delay")
		d.maxGuess = rapid.SampledFrom([]time.Duration{0, 30 * ms}).Draw(t, "cap")
		d.toggle, d.rule, d.eased = rapid.Bool().Draw(t, "toggle"), rapid.Bool().Draw(t, "rule"), true
		testkit.Equal(t, "wrong rewinds called exact", d.judge(t).overclaimed, 0)
	})
}

func TestTheRewindEqualsGuesses(t *testing.T) {
	for name, link := range map[string]netsim.Profile{
		"clean":      {Latency: 25 * ms},
		"lossy":      lossy,
		"reordering": {Latency: 25 * ms, Jitter: 60 * ms, Reorder: 0.1, Loss: 0.03},
		"stalling":   {Latency: 25 * ms, StallEvery: time.Second, Stall: 100 * ms},
	} {
		for every := 1; every <= 3; every++ {
			for _, position := range []func(*rig.Body) (x, y *float64){rig.Position, xAlone} {
				o := duel{link: link, seed: 3, every: every, position: position, delay: ms}.judge(t)
				if o.wrong > 0 || o.exact < o.frames {
					t.Errorf("%s link, one tick in %d: %+v", name, every, o)
				}
			}
		}
	}
}

func TestAnEasedReturnIsNotCalledExact(t *testing.T) {
	o := duel{link: netsim.Profile{Latency: 25 * ms, StallEvery: 2 * time.Second, Stall: 200 * ms}, seed: 1, every: 1, extrapolation: 100 * ms, eased: true}.judge(t)
	if o.overclaimed > 0 || o.wrong == 0 || o.exact < o.frames/2 {
		t.Fatalf("%+v; want some frames wrong, none of those exact, and most of the rest exact", o)
	}
}

// Whatever a client writes in its detail, body 1 stays near its circle of radius 60.
func TestAForgedDetailIsBounded(t *testing.T) {
	for maxGuess, furthest := range map[time.Duration]float64{-1: 100, 50 * ms: 250} {
		random, believed := rand.New(rand.NewPCG(1, 2)), 0
		cheat := func(claim *netclient.View) {
			for range 1 + random.IntN(8) {
				claim.Detail[random.IntN(len(claim.Detail))] ^= 1 << random.IntN(8)
			}
		}
		duel{link: lossy, seed: 1, every: 2, position: rig.Position, maxGuess: maxGuess, delay: ms, cheat: cheat}.play(t,
			func(_ map[netclient.ID]rig.Body, rewind netserver.Rewind[rig.Body]) {
				e, _ := rewind.At(1)
				testkit.Near(t, "how far it is from the centre", math.Hypot(e.State.X-200, e.State.Y), 0, furthest)
				if rewind.Verdict == netserver.Exact {
					believed++
				}
			})
		if believed == 0 || believed > 600 {
			t.Errorf("%d of about 700 forgeries were believed; want some, and not all", believed)
		}
	}
}

func TestAServerBelievesNoFurtherGuessThanItAllows(t *testing.T) {
	for name, c := range map[string]struct {
		position       func(*rig.Body) (x, y *float64)
		maxGuess, late time.Duration // late is added to the time claimed
		want           netserver.Verdict
	}{
		"as the client drew":       {rig.Position, 0, 0, netserver.Exact},
		"with no position":         {nil, 0, 0, netserver.Approximate},
		"with guessing forbidden":  {rig.Position, -1, 0, netserver.BadPair},
		"with a lower cap":         {rig.Position, 10 * ms, 0, netserver.BadPair},
		"beyond the server's time": {rig.Position, 0, 300 * ms, netserver.Clamped},
	} {
		compensator := newCompensator(t, netserver.CompensatorConfig{MaxGuess: c.maxGuess})
		netserver.SetPosition(compensator, c.position)
		claim := guessedClaim(t, compensator, rig.Walker)
		claim.Time += c.late
		testkit.Equal(t, "the verdict "+name, compensator.Rewind(claim, nil).Verdict, c.want)
	}
}

// guessedClaim records a world, and returns the view of a client that has guessed 30 ms past its last snapshot but one.
func guessedClaim(tb testing.TB, c *netserver.Compensator[rig.Body], world func(time.Duration) []rig.Entity) netclient.View {
	tb.Helper()
	r := rig.New(tb, ms, netclient.Config{})
	netclient.SetPosition(r.Stream, rig.Position)
	r.Serve(2*time.Second, world)
	record(tb, c, 2*time.Second+rig.Interval, world)
	r.PlayTo(2*time.Second + 35*ms)
	return r.Stream.View()
}

// crowdRewind returns a rewind of 100 circling bodies, all guessed, and a pass over them.
func crowdRewind(tb testing.TB) func() {
	tb.Helper()
	c := newCompensator(tb, netserver.CompensatorConfig{})
	netserver.SetPosition(c, rig.Position)
	claim := guessedClaim(tb, c, func(at time.Duration) (all []rig.Entity) {
		for id := range netclient.ID(100) {
			sin, cos := math.Sincos(at.Seconds() + float64(id))
			all = append(all, circle(id, 200*cos, 200*sin, 4))
		}
		return all
	})
	hits := make([]hit, 0, 100)
	return func() {
		claim.Time ^= 1 // or the bodies drawn for the last claim would serve again
		if r := c.Rewind(claim, nil); len(r.Near(hits, netserver.Circle{Radius: 300})) != 100 || r.Verdict != netserver.Exact {
			tb.Fatal("the rewind is not the whole picture")
		}
	}
}

func TestRewindingGuessesAllocatesNothing(t *testing.T) {
	testkit.Equal(t, "allocations", testing.AllocsPerRun(10, crowdRewind(t)), 0)
}

func BenchmarkRewindOf100Guesses(b *testing.B) {
	op := crowdRewind(b)
	for b.Loop() {
		op()
	}
}

// BenchmarkShotgun is 16 short rays among 150 bodies, rewound to the guesses that a client drew, or to a bare time.
func BenchmarkShotgun(b *testing.B) {
	world := func(at time.Duration) (all []rig.Entity) {
		for id := range netclient.ID(150) {
			sin, cos := math.Sincos(2*at.Seconds() + float64(id))
			all = append(all, circle(id, 40*float64(id%15)+30*cos, 40*float64(id/15)+30*sin, 8))
		}
		return all
	}
	c := newCompensator(b, netserver.CompensatorConfig{})
	netserver.SetPosition(c, rig.Position)
	guessed := guessedClaim(b, c, world)
	hits := make([]hit, 0, 150)
	for name, claim := range map[string]netclient.View{"guessed": guessed, "bare": {Time: guessed.Time}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				claim.Time ^= 1 // each shot is another claim
				r := c.Rewind(claim, nil)
				for pellet := range 16 {
					r.AlongRay(hits, netserver.Ray{X: 300, Y: 200, DX: 8, DY: float64(pellet - 8), Range: 60})
				}
			}
		})
	}
}
