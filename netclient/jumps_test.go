package netclient_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func (d *duel) drawnY() float64 {
	b, _ := d.player.Drawn()
	return b.Y
}

func farApart(a, b rig.Body) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) > 150 }

// portal takes a body that crosses x = 1000 to x = 5000, if it is open.
func portal(b rig.Body, in move, open bool) (_ rig.Body, jumped bool) {
	was := b.X
	if b.X += in.dx; open && was < 1000 && b.X >= 1000 {
		b.X, jumped = b.X+4000, true
	}
	return b, jumped
}

func TestAMispredictedPortalIsNotFlownThrough(t *testing.T) {
	for name, c := range map[string]struct {
		predicted, open bool
		shove           float64
	}{
		"as predicted":  {true, true, 0},
		"later":         {true, true, -40},
		"earlier":       {true, true, 30},
		"it had closed": {true, false, 0},
		"it had opened": {false, true, 0},
	} {
		for _, link := range []string{"lan", "mobile"} {
			for _, byRule := range []bool{false, true} {
				d, shove := newDuel(t, waits, netclient.PredictorConfig{}), c.shove
				if d.over(link); byRule {
					d.Stream.SetTeleportRule(farApart)
				}
				d.step = func(b rig.Body, in move) rig.Body {
					b, jumped := portal(b, in, c.predicted)
					if jumped && !byRule {
						d.player.Snap()
					}
					return b
				}
				d.serveWith(func(b rig.Body, in move) rig.Body {
					if b.X >= 960 {
						b.X, shove = b.X+shove, 0
					}
					b, jumped := portal(b, in, c.open)
					if jumped && !byRule {
						d.me.Teleports++
					}
					return b
				})
				for range d.play(5 * time.Second) {
					if x := d.drawn(); x > 1300 && x < 4900 {
						t.Fatalf("%s, on %s, by rule %v: the player is drawn at %v", name, link, byRule, x)
					}
				}
				d.wantAgreement()
			}
		}
	}
}

func TestACorrectionSnapsByTheTeleportRuleAndIsEasedShortOfIt(t *testing.T) {
	for shove, snaps := range map[float64]bool{100: false, 600: true} {
		d := newDuel(t, waits, netclient.PredictorConfig{})
		d.Stream.SetTeleportRule(farApart)
		d.run(time.Second)
		d.step = func(b rig.Body, in move) rig.Body { // a trap that only the client foresees
			if b = step(b, in); in.fire {
				b.X += shove
			}
			return b
		}
		d.player.Step(move{fire: true})
		d.run(3 * tick)
		back := 0
		for stride := range d.strides(time.Second, d.drawn) {
			if stride < 0 {
				back++
			}
		}
		testkit.Equal(t, "it went back in one frame", back == 1, snaps)
	}
}

func TestASpawnJumpsWithThePlayerWhoMadeIt(t *testing.T) {
	for _, byRule := range []bool{false, true} {
		g := newGallery(t, standsIn)
		g.step = func(b rig.Body, in move) rig.Body {
			if b = step(b, in); in.fire {
				g.group.Spawn(puck{X: b.X, Key: b.Frame})
			}
			return b
		}
		if g.refuse, g.me.State.X = true, 700; byRule {
			g.Stream.SetTeleportRule(farApart)
		} else {
			g.me.Teleports++
		}
		g.fire()
		testkit.Equal(t, "x at first", g.onlyX(), 0)
		for range g.play(200 * ms) {
			testkit.Equal(t, "x", g.onlyX(), g.drawn())
		}
		testkit.Equal(t, "x at last", g.onlyX(), 700)
	}
}

// aboveTheFloor keeps y from passing 0, downwards.
func aboveTheFloor(_, to rig.Body) rig.Body {
	to.Y = min(to.Y, 0)
	return to
}

func TestEasingKeepsOutOfTheLevel(t *testing.T) {
	fall := func(b rig.Body, _ move) rig.Body {
		b.X, b.Y = b.X+b.Y, min(b.Y+5, 0)
		return b
	}
	deepest := func(link string, physics netclient.Physics[rig.Body]) (depth float64) {
		d := newDuel(t, standsIn, netclient.PredictorConfig{})
		d.over(link)
		d.Stream.SetPhysics(physics)
		d.step = fall
		d.serveWith(fall)
		for height := 20.0; height < 120; height += 10 {
			d.me.State.Y = -height
			for range d.play(time.Second) {
				depth = max(depth, d.drawnY())
			}
		}
		d.wantAgreement()
		return depth
	}
	for _, link := range []string{"lan", "wifi"} {
		if depth := deepest(link, netclient.Physics[rig.Body]{}); depth < 2 {
			t.Fatalf("on %s with no level, the player sinks only %v px, which tests nothing", link, depth)
		}
		testkit.Equal(t, "depth on "+link, deepest(link, netclient.Physics[rig.Body]{Slide: aboveTheFloor}), 0)
	}
	spoiled := netclient.Physics[rig.Body]{Slide: func(_, _ rig.Body) rig.Body { return rig.Body{Y: math.NaN()} }}
	testkit.Equal(t, "depth, with a level that gives NaN", deepest("wifi", spoiled), 0)
}

func TestRoundedSnapshotsDoNotShakeThePlayer(t *testing.T) {
	for _, oneWay := range []time.Duration{2 * ms, 40 * ms} {
		d := newDuel(t, waits, netclient.PredictorConfig{})
		d.up, d.down = latency(oneWay), latency(oneWay)
		d.player.Release()
		var err error
		d.player, err = netclient.NewPredictor(d.Stream, step, func(a, b rig.Body) bool { return math.Abs(a.X-b.X) <= 1 }, netclient.PredictorConfig{})
		testkit.Must(t, err)
		d.player.Control(1)
		d.outgoing, d.input = d.player.Pending, func() move { return move{dx: 0.41} }
		publish := d.publish
		d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
			me.Entities[0].State.X = math.Round(me.Entities[0].State.X)
			publish(me, pucks)
		}
		d.run(2 * time.Second)
		for stride := range d.strides(20*time.Second, d.drawn) {
			testkit.Near(t, "stride", stride, 0.41, 0.25)
		}
		testkit.Equal(t, "corrections", d.Client.Stats().Corrections, 0)
	}
}

func TestASlightDifferenceDoesNotSpoilABlendThatIsNotLinear(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.player.Release()
	d.Stream = netclient.NewStream(d.Client, func(a, b rig.Body, t float64) rig.Body { return rig.Blend(a, b, max(0, min(t, 1))) })
	d.predict(netclient.PredictorConfig{})
	d.serveWith(func(b rig.Body, in move) rig.Body { b.X += 1e-9; return step(b, in) })
	d.run(2 * time.Second)
	for stride := range d.strides(2*time.Second, d.drawn) {
		testkit.Near(t, "stride", stride, 4, 0.1)
	}
}
