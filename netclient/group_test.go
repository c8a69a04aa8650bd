package netclient_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// withPucks adds a group that the client's step slides along.
func (d *duel) withPucks(config netclient.GroupConfig[puck]) *netclient.Group[puck] {
	g, err := netclient.NewGroup(d.player, d.pucks, samePuck, config)
	testkit.Must(d.T, err)
	d.step = func(b rig.Body, in move) rig.Body {
		for _, p := range g.All() {
			p.X += p.V
		}
		return step(b, in)
	}
	return g
}

// slide starts a duel with puck 7 moving beside the player, at the same speed.
func slide(t *testing.T) (*duel, *netclient.Group[puck]) {
	t.Helper()
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	g := d.withPucks(netclient.GroupConfig[puck]{})
	d.run(time.Second)
	d.world = []netclient.Entity[puck]{{ID: 7, State: puck{X: d.me.State.X, V: 4}}}
	d.run(2 * time.Second)
	return d, g
}

func (d *duel) puckX() float64 {
	d.T.Helper()
	p, ok := d.puckStore.Get(7)
	if !ok {
		d.T.Fatalf("the puck is missing at %v", d.Clock.Elapsed)
	}
	return p.X
}

func TestAnEntityPassesBetweenTheTimelinesWithNoJump(t *testing.T) {
	d, g := slide(t)
	delayed := d.drawn() - d.puckX()
	testkit.Near(t, "the delayed puck's distance behind", delayed, 50, 15)
	for _, leg := range []struct {
		predict      bool
		length       time.Duration
		least, most  float64 // strides
		behindAtLast float64 // negative if it is not there yet
	}{
		{true, time.Second, 3.7, 10.5, 0},
		{false, time.Second, 1.7, 4.3, delayed},
		{true, 100 * ms, 3.7, 10.5, -1},
		{false, 100 * ms, 1.7, 4.3, -1},
		{true, time.Second, 3.7, 10.5, 0},
	} {
		g.Predict(7, leg.predict)
		for stride := range d.strides(leg.length, d.puckX) {
			testkit.Near(t, "stride", stride, (leg.least+leg.most)/2, (leg.most-leg.least)/2)
		}
		if leg.behindAtLast >= 0 {
			testkit.Near(t, "distance behind the player", d.drawn()-d.puckX(), leg.behindAtLast, leg.behindAtLast/10+1e-6)
			_, inGroup := g.Get(7)
			testkit.Equal(t, "in the group", inGroup, leg.predict)
		}
	}
}

func TestTakingAndReleasingControlMakesNoJump(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.apply = func(netclient.Input[move]) {}
	publish := d.publish
	d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
		me.Entities[0].State.X = 4 * float64(d.ticks) // a vehicle that rolls on, driven or not
		publish(me, pucks)
	}
	d.run(2 * time.Second)
	x := func() float64 {
		if b, ok := d.player.Drawn(); ok {
			return b.X
		}
		return d.X(1)
	}
	for _, change := range []func(){d.player.Release, func() { d.player.Control(1) }} {
		last := x()
		change()
		for range d.play(2 * time.Second) {
			testkit.Near(t, "stride", x()-last, 5.5, 6.5)
			last = x()
		}
	}
}

func TestEachEntityOfAGroupIsCorrectedAndEased(t *testing.T) {
	d, g := slide(t)
	g.Predict(7, true)
	d.run(time.Second)
	before := d.Client.Stats().Corrections
	d.world[0].State.X -= 10
	for stride := range d.strides(time.Second, d.puckX) {
		testkit.Near(t, "stride", stride, 3, 1.1) // a tick takes 21% off the 10 px
	}
	testkit.Near(t, "distance behind", d.drawn()-d.puckX(), 10, 0.01)
	testkit.Equal(t, "corrections", d.Client.Stats().Corrections-before, 1)

	d.world[0].State.X, d.world[0].Teleports = -1000, 1
	jumps := 0
	for stride := range d.strides(time.Second, d.puckX) {
		if math.Abs(stride-4) > 0.1 {
			jumps++
		}
	}
	testkit.Equal(t, "frames that a teleport takes", jumps, 1)
}

func TestAPredictedTeleportInAGroupIsNotDrawnOnTheWay(t *testing.T) {
	d, g := slide(t)
	g.Predict(7, true)
	d.run(time.Second)
	d.world[0].State = puck{}
	d.run(2 * time.Second)
	d.step = func(b rig.Body, in move) rig.Body {
		if p, _ := g.Get(7); in.fire {
			p.X = 800
			g.Snap(7)
		}
		return b
	}
	d.player.Step(move{fire: true})
	for range 8 {
		d.Frame(d.Clock.Elapsed + tick/4)
		testkit.Equal(t, "drawn", d.puckX(), 800)
	}
}

func TestAGroupKeepsTheFieldsThatTheServerDoesNotSend(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.world = []netclient.Entity[puck]{{ID: 7}}
	g := d.withPucks(netclient.GroupConfig[puck]{KeepUnsent: func(server, predicted puck) puck {
		server.Key = predicted.Key
		return server
	}})
	d.step = func(b rig.Body, _ move) rig.Body {
		for _, p := range g.All() {
			p.Key++
		}
		return b
	}
	g.Predict(7, true)
	d.run(2 * time.Second)
	p, _ := g.Get(7)
	before := p.Key
	d.run(time.Second)
	p, _ = g.Get(7)
	testkit.Equal(t, "steps counted in 60 ticks", p.Key-before, 60)
}

func TestStreamsThatComeApartAreRolledBackToTheirOwnTimes(t *testing.T) {
	for name, pucksLate := range map[string]func(*duel) time.Duration{
		"later":   func(*duel) time.Duration { return 130 * ms },
		"earlier": func(*duel) time.Duration { return 10 * ms },
		"seldom":  func(d *duel) time.Duration { return map[bool]time.Duration{true: 90 * ms, false: -1}[d.ticks%15 == 0] },
	} {
		t.Run(name, func(t *testing.T) {
			d, g := slide(t)
			d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
				d.after(50*ms, func() { testkit.Must(t, d.Stream.Push(me)) })
				d.after(pucksLate(d), func() { testkit.Must(t, d.pucks.Push(pucks)) })
			}
			g.Predict(7, true)
			d.run(time.Second)
			before := d.Client.Stats().Corrections
			d.world[0].State.X += 10
			d.run(2 * time.Second)
			testkit.Near(t, "distance ahead", d.puckX()-d.drawn(), 10, 1e-6)
			testkit.Equal(t, "corrections", d.Client.Stats().Corrections-before, 1)
		})
	}
}

func TestAPredictedEntityGoesWithTheNewestSnapshotAndLeavesNoGhost(t *testing.T) {
	d, g := slide(t)
	g.Predict(7, true)
	d.run(time.Second)
	d.world = nil
	for range d.play(time.Second) {
		g.Predict(7, true)
		_, _, known := d.pucks.Latest(7)
		_, drawn := d.puckStore.Get(7)
		_, simulated := g.Get(7)
		testkit.Equal(t, "drawn and simulated", [2]bool{drawn, simulated}, [2]bool{known, known})
	}
}

func TestAGroupFallsBackToTheDelayedPictureWhileThePlayerIsGone(t *testing.T) {
	d, g := slide(t)
	g.Predict(7, true)
	d.run(time.Second)
	publish := d.publish
	d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) { publish(rig.Snapshot{Time: me.Time}, pucks) }
	for stride := range d.strides(1500*ms, d.puckX) {
		testkit.Near(t, "stride", stride, 3, 5)
	}
	for stride := range d.strides(time.Second, d.puckX) {
		testkit.Near(t, "stride", stride, 4, 0.3)
	}
	d.publish = publish
	d.run(3 * time.Second)
	p, _ := g.Get(7)
	testkit.Near(t, "the picture's lag behind the simulation", p.X-d.puckX(), 4, 4)
	d.wantAgreement()
}

func TestANewConnectionEmptiesAGroup(t *testing.T) {
	d, g := slide(t)
	g.Predict(7, true)
	d.run(time.Second)
	d.Client.Reset()
	d.run(time.Second)
	_, simulated := g.Get(7)
	testkit.Equal(t, "simulated", simulated, false)
	d.puckX()
}

func TestAnInvalidGroupIsNamed(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	_, err := netclient.NewGroup(d.player, d.pucks, nil, netclient.GroupConfig[puck]{})
	testkit.Error(t, err, "same function")
	_, err = netclient.NewGroup(d.player, netclient.NewStream(new(netclient.Client), blendPuck), samePuck, netclient.GroupConfig[puck]{})
	testkit.Error(t, err, "predictor's own client")
	_, err = netclient.NewGroup(d.player, d.pucks, samePuck, netclient.GroupConfig[puck]{MaxSpawns: -1})
	testkit.Error(t, err, "MaxSpawns is -1")
}
