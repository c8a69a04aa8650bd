package netclient_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func TestAStepKnowsTheTimeAtWhichTheServerRunsIt(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.up, d.down = d.jitter(50*ms, 70*ms), d.jitter(50*ms, 90*ms)
	sway := func(b rig.Body, now time.Duration) rig.Body { b.X += math.Sin(5 * now.Seconds()); return b }
	d.step = func(b rig.Body, _ move) rig.Body { return sway(b, d.player.Time()) }
	d.apply = func(netclient.Input[move]) { d.me.State = sway(d.me.State, d.serverTime()) }
	d.run(time.Second)
	before := d.Client.Stats().Corrections
	d.run(20 * time.Second)
	testkit.Equal(t, "corrections", d.Client.Stats().Corrections, before)
	testkit.Near(t, "time ahead of the server", d.player.Time()-d.serverTime(), 100*ms, 30*ms)
}

func TestTheClientRunsJustFarEnoughAhead(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.turnOften(4)
	for _, link := range []struct {
		name       string
		up         func() time.Duration
		most       time.Duration // of the way up
		mostMissed int
	}{
		{"steady", latency(50 * ms), 50 * ms, 0},
		{"longer", latency(200 * ms), 200 * ms, 0},
		{"shorter", latency(10 * ms), 10 * ms, 0},
		{"jittery", d.jitter(20*ms, 120*ms), 100 * ms, 12},
		{"steady again", latency(50 * ms), 50 * ms, 0},
	} {
		d.up = link.up
		d.run(5 * time.Second)
		d.missed = 0
		for range d.play(20 * time.Second) {
			// A snapshot interval, a tick to spare, and a tick for each end's phase.
			if most := link.most + 50*ms + 50*ms + 3*tick; d.lag() > most {
				t.Fatalf("%s: inputs wait %v, want at most %v", link.name, d.lag(), most)
			}
		}
		if d.missed > link.mostMissed {
			t.Errorf("%s: %d of 1,200 inputs came late", link.name, d.missed)
		}
	}
	d.wantAgreement()
}

func TestInputLagDoesNotBuildUpInFourHoursOfAFastClock(t *testing.T) {
	for _, kind := range []serverKind{waits, standsIn, takesNewest} {
		d := newDuel(t, kind, netclient.PredictorConfig{Tick: 100 * ms}) // long ticks, for a short test
		d.pace = 1 - 100e-6
		d.publish = func(me rig.Snapshot, _ netclient.Snapshot[puck]) { d.Deliver(d.Clock.Elapsed+50*ms, me) }
		for range 4 * time.Hour / d.tick {
			d.Wait(d.Clock.Elapsed + d.tick)
			if d.update(); d.lag() > 100*ms+5*d.tick {
				t.Fatalf("%s: inputs wait %v after %v", kind, d.lag(), d.Clock.Elapsed)
			}
		}
		testkit.Equal(t, "resyncs", d.Client.Stats().Resyncs, 0)
	}
}

func TestThePredictionFollowsADriftingServerUnseen(t *testing.T) {
	for _, pace := range []float64{0.98, 0.999, 1.001, 1.02} {
		forEachServer(t, func(d *duel) {
			d.pace = pace
			d.run(5 * time.Second)
			before := d.Client.Stats().Corrections
			for stride := range d.strides(time.Minute, d.drawn) {
				testkit.Near(d.T, "stride", stride, 4, 0.6)
				testkit.Near(d.T, "input lag", d.lag(), 150*ms, 110*ms)
			}
			testkit.Equal(d.T, "corrections", d.Client.Stats().Corrections, before)
		}, waits, standsIn)
	}
}

func TestThePredictionFollowsSlowMotionAndAPauseWithNoSnap(t *testing.T) {
	forEachServer(t, func(d *duel) {
		d.run(3 * time.Second)
		d.missed = 0
		for _, pace := range []float64{0.25, 1, 0, 1, 0.5, 0, 1} {
			d.pace = pace
			for stride := range d.strides(8*time.Second, d.drawn) {
				testkit.Near(d.T, "stride, as the pace changes", stride, 3, 3.01)
			}
			start := d.drawn()
			for stride := range d.strides(2*time.Second, d.drawn) {
				testkit.Near(d.T, "stride", stride, 4*pace, 0.4*pace+0.01)
			}
			testkit.Near(d.T, "pace", (d.drawn()-start)/480, pace, 0.1*pace+0.001)
		}
		testkit.Equal(d.T, "resyncs, and inputs that came late", [2]int{d.Client.Stats().Resyncs, d.missed}, [2]int{})
		d.wantAgreement()
	}, waits, standsIn, takesNewest)
}

func TestAGameThatStopsSteppingInASilentPauseIsNotSnapped(t *testing.T) {
	forEachServer(t, func(d *duel) {
		d.run(3 * time.Second)
		publish, before := d.publish, d.drawn()
		d.pace, d.publish = 0, func(rig.Snapshot, netclient.Snapshot[puck]) {}
		for range 180 {
			d.Frame(d.Clock.Elapsed + tick)
			testkit.Near(d.T, "drawn in the pause", d.drawn()-before, 4, 4)
		}
		d.pace, d.publish = 1, publish
		for stride := range d.strides(2*time.Second, d.drawn) {
			testkit.Near(d.T, "stride", stride, 4, 8)
		}
		testkit.Equal(d.T, "resyncs", d.Client.Stats().Resyncs, 0)
	}, waits, standsIn)
}

func TestAServerThatStandsInIsRejoinedAfterAnyGap(t *testing.T) {
	for name, gap := range map[string]func(*duel){
		"a hitch":      func(d *duel) { d.Wait(d.Clock.Elapsed + 200*ms) },
		"a hidden tab": func(d *duel) { d.Wait(d.Clock.Elapsed + time.Minute) },
		"an outage": func(d *duel) {
			d.up, d.down = latency(-1), latency(-1)
			d.run(3 * time.Second)
			d.up, d.down = latency(50*ms), latency(50*ms)
			d.run(100 * ms)
		},
		"a new predictor": func(d *duel) {
			d.player.Release()
			d.run(time.Second)
			d.predict(netclient.PredictorConfig{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, standsIn, netclient.PredictorConfig{})
			d.run(3 * time.Second)
			gap(d)
			d.run(100 * ms) // for the first input to arrive
			d.missed = 0
			d.run(3 * time.Second)
			testkit.Equal(t, "inputs that came late", d.missed, 0)
			testkit.Near(t, "input lag", d.lag(), 150*ms, 40*ms)
			testkit.Must(t, d.player.Err())
			d.wantAgreement()
		})
	}
}

func TestAServerThatAppliesTheNewestInputIsPredictedSmoothly(t *testing.T) {
	for name, jitter := range map[string]time.Duration{"a clean link": 4 * ms, "a jittery one": 25 * ms} {
		d := newDuel(t, takesNewest, netclient.PredictorConfig{})
		d.up = d.jitter(50*ms, 50*ms+jitter) // either side of the server's tick
		d.run(2 * time.Second)
		dx, turned := 6.0, 0
		d.input = func() move {
			if turned++; turned%50 == 0 {
				dx = -dx
			}
			return move{dx: dx}
		}
		off, frames := 0, 0
		for stride := range d.strides(95*time.Second, d.drawn) {
			if frames++; math.Abs(math.Abs(stride)-6) > 1 {
				off++
			}
		}
		t.Logf("%s: %d of %d frames over 1 px off, %d corrections", name, off, frames, d.Client.Stats().Corrections)
		if off > frames/20 {
			t.Errorf("%s: %d of %d frames are over 1 px off", name, off, frames)
		}
	}
}

func TestAnUpdateInEveryFrameWorksAtAnyRefreshRate(t *testing.T) {
	for _, hz := range []float64{75, 144, 240} {
		forEachServer(t, func(d *duel) {
			taps, updates := 0, 0
			d.input = func() move { // a press that lasts one Update
				updates++
				in := move{dx: 4, fire: updates%50 == 0 && d.Clock.Elapsed > 5*time.Second && d.Clock.Elapsed < 19*time.Second}
				if in.fire {
					taps++
				}
				return in
			}
			for i := range int(20 * hz) {
				last := d.drawn()
				d.Wait(netclient.TickTime(i, hz))
				d.update()
				if d.Sys.Render(); d.Clock.Elapsed > 8*time.Second {
					testkit.Near(d.T, "speed", (d.drawn()-last)*hz/240, 1, 0.1)
					testkit.Near(d.T, "input lag", d.lag(), 150*ms, 70*ms)
				}
			}
			testkit.Equal(d.T, "presses that reached the server", d.me.State.Frame, taps)
			testkit.Equal(d.T, "resyncs", d.Client.Stats().Resyncs, 0)
		}, waits, standsIn)
	}
}

func TestAnUpdateInEachOfAFewFramesASecondKeepsThePlayerMoving(t *testing.T) {
	for _, frame := range []time.Duration{90 * ms, 120 * ms, 150 * ms, 200 * ms, 300 * ms} {
		d := newDuel(t, standsIn, netclient.PredictorConfig{})
		d.input = func() move { return move{dx: 1} }
		play := func(length time.Duration) {
			for range length / frame {
				d.Wait(d.Clock.Elapsed + frame)
				d.update()
				d.Sys.Render()
			}
		}
		play(6 * time.Second)
		d.missed = 0
		play(18 * time.Second)
		testkit.Equal(t, "inputs that came late, at an Update every "+frame.String(), d.missed, 0)
	}
}

func TestThePlayerIsEvenAt144HzThoughUpdatesDelayRender(t *testing.T) {
	forEachServer(t, func(d *duel) {
		const hz = 144
		for i := range 20 * hz {
			last := d.drawn()
			d.Wait(netclient.TickTime(i, hz))
			for ; netclient.TickTime(i, hz)-d.updated > tick/2; d.updated += tick {
				d.update()
				d.Wait(d.Clock.Elapsed + ms)
			}
			if d.Sys.Render(); i > 5*hz {
				testkit.Near(d.T, "speed", (d.drawn()-last)*hz/240, 1, 0.05)
			}
		}
	}, waits, standsIn)
}

func TestATickThatIsNotTheServersIsNamed(t *testing.T) {
	for kind, want := range map[serverKind]string{
		waits:    "further apart than PredictorConfig.Tick (8.333333ms)",
		standsIn: "the server takes 60 inputs a second, but PredictorConfig.Tick is 8.333333ms",
	} {
		d := newDuel(t, kind, netclient.PredictorConfig{Tick: tick / 2})
		for range 600 {
			d.Wait(d.Clock.Elapsed + tick/2)
			d.update()
		}
		testkit.Error(t, d.player.Err(), want)
	}
}

func TestJitterAndHitchesAloneCostNoInput(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.up, d.down = d.jitter(30*ms, 110*ms), d.jitter(30*ms, 110*ms)
	made := 0
	d.input = func() move { made++; return move{dx: 1} }
	for i := range 3600 {
		if d.Wait(d.Clock.Elapsed + tick); i%300 == 299 { // a long frame, and the Updates that make up for it
			d.Wait(d.Clock.Elapsed + 4*tick)
			for range 4 {
				d.update()
			}
		}
		d.update()
	}
	d.wantAgreement()
	testkit.Equal(t, "inputs applied", d.me.State.X, float64(made))
}

func TestALongerLinkDoesNotSlowThePlayerForGood(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	for range 10 { // two seconds of dropped ticks, which is more than the server saves up
		d.run(time.Second)
		d.Wait(d.Clock.Elapsed + 200*ms)
	}
	d.up, d.down = latency(150*ms), latency(150*ms)
	d.run(10 * time.Second)
	for stride := range d.strides(5*time.Second, d.drawn) {
		testkit.Near(t, "stride", stride, 4, 0.05)
	}
}
