package netserver_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient/netsim"
)

func bothAxes(b *rig.Body) (x, y *float64) { return &b.X, &b.Y }

// xAlone leaves Y to the blend function.
func xAlone(b *rig.Body) (x, y *float64) { return &b.X, &b.X }

func TestTheRewindEqualsCurvesOnAnyLink(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		d := anyDuel(t)
		d.position, d.maxGuess = bothAxes, -1
		o := d.judge(t)
		testkit.Equal(t, "mismatches", o.wrong, 0)
		testkit.Equal(t, "exact verdicts", o.exact, o.frames)
	})
}

func TestNoRewindOfAGuessIsWronglyCalledExact(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		d := anyDuel(t)
		d.position = rapid.SampledFrom([]func(*rig.Body) (x, y *float64){bothAxes, xAlone}).Draw(t, "position")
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
			for _, position := range []func(*rig.Body) (x, y *float64){bothAxes, xAlone} {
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
