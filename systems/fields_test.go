package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/yard"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
)

func preset(t *testing.T, name string) netsim.Profile {
	t.Helper()
	link, err := netsim.Load(name)
	testkit.Must(t, err)
	return link
}

func TestOneShipTurnsEvenlyWhileAnothersTurretStaysInItsRange(t *testing.T) {
	for link, mostUneven := range map[string]int{"lan": 0, "wifi": 20} {
		ship := yard.Body{VX: -3}
		m, uneven, last := yard.NewMatch(t, netclient.Config{}, yard.Blend, physics{}, ship, ship), 0, 0.0
		m.Link = preset(t, link)
		m.Play = func(tick int) {
			m.Bodies[0].State.Aim = float64(tick)
			m.Bodies[1].State.Aim = min(max(15*math.Abs(float64(tick%88-44))-300, 0), 90)
		}
		m.Run(22*time.Second, func(f yard.Seen) {
			testkit.Near(t, "the turret on "+link, f.Drawn[2].Aim, 45, 45+1e-9)
			if f.Now > 5*time.Second && math.Abs(f.Drawn[1].Aim-last-1) > 0.2 {
				uneven++
			}
			last = f.Drawn[1].Aim
		})
		testkit.Near(t, "the delay on "+link, m.Client.Stats().Delay, 0, 3*ms)
		if uneven > mostUneven {
			t.Errorf("on %s, the ship turns unevenly in %d of 1,000 frames", link, uneven)
		}
	}
}

func TestTheManualsLineKeepsAStandingSpriteOnTheGround(t *testing.T) {
	standingInMidAir := func(blend func(a, b yard.Body, t float64) yard.Body) (frames int) {
		m := yard.NewMatch(t, netclient.Config{}, blend, yard.Physics, yard.Body{VX: -6})
		m.Play = func(tick int) {
			if tick%91 == 0 {
				m.Bodies[0].State.VY = 20 * yard.Gravity
			}
		}
		m.Run(time.Minute, func(f yard.Seen) {
			if b := f.Drawn[1]; !b.Airborne && b.Y > 2 {
				frames++
			}
		})
		return frames
	}
	if frames := standingInMidAir(yard.Blend); frames < 8 {
		t.Fatalf("without the line there are only %d such frames, so this shows nothing", frames)
	}
	testkit.Equal(t, "frames in a minute", standingInMidAir(func(a, b yard.Body, t float64) yard.Body {
		a.Airborne = a.Airborne || b.Airborne
		return yard.Blend(a, b, t)
	}), 0)
}

func TestAnEntityCrossesTheSeamOfAMapThatWraps(t *testing.T) {
	const width = 500
	wrap := func(a, b yard.Body, t float64) yard.Body {
		a.X, a.Y = blend.Wrap(a.X, b.X, width, t), blend.Wrap(a.Y, b.Y, width, t)
		return a
	}
	for name, config := range map[string]netclient.Config{"guessed": {}, "on curves": {MaxGuess: -1}} {
		m := yard.NewMatch(t, config, wrap, physics{}, yard.Body{Weightless: true})
		m.Play = func(tick int) {
			b := &m.Bodies[0].State
			b.X, b.Y = math.Mod(5*float64(tick), width), width-1-math.Mod(3.3*float64(tick), width)
			b.Y = math.Mod(b.Y+width, width)
		}
		m.Run(20*time.Second, func(f yard.Seen) {
			if b, ticks := f.Drawn[1], 60*f.View.Seconds(); f.Now > 4*time.Second {
				testkit.Near(t, name+": off in x", math.Remainder(b.X-5*ticks, width), 0, 0.1)
				testkit.Near(t, name+": off in y", math.Remainder(b.Y+1+3.3*ticks, width), 0, 0.1)
				testkit.Near(t, name+": x", b.X, width/2, width/2)
			}
		})
	}
}

func TestStatsSayWhenAStreamWithNoPositionStopsGuessing(t *testing.T) {
	g := newGuesser(t, netclient.Config{})
	other := netclient.NewStream(g.Client, rig.Blend)
	g.Serve(3*time.Second, course(orbit).world)
	g.until(time.Second, nil)
	testkit.Equal(t, "before it has begun", g.Client.Stats().NoPosition, 0)
	testkit.Must(t, other.Push(rig.Snapshot{Time: 950 * ms}))
	g.until(1500*ms, nil)
	testkit.Equal(t, "once it has", g.Client.Stats().NoPosition, 1)
	netclient.SetPosition(other, rig.Position)
	g.until(2*time.Second, nil)
	testkit.Equal(t, "with a position", g.Client.Stats().NoPosition, 0)
}
