package netclient_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// tamper changes the next snapshot of the player.
func (d *duel) tamper(change func(*rig.Entity)) {
	publish := d.publish
	d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
		change(&me.Entities[0])
		d.publish = publish
		publish(me, pucks)
	}
}

func TestFieldsThatTheServerDoesNotSendSurviveACorrection(t *testing.T) {
	// Y is whether the button was held, and Frame counts presses.
	press := func(b rig.Body, in move) rig.Body {
		if in.fire && b.Y == 0 {
			b.Frame++
		}
		b.Y = map[bool]float64{true: 1}[in.fire]
		return b
	}
	forEachServer(t, func(d *duel) {
		d.step, d.apply = press, func(in netclient.Input[move]) { d.me.State = press(d.me.State, in.Value) }
		publish := d.publish
		d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
			me.Entities[0].State.Y = 0
			me.Entities[0].State.X = d.random.Float64() // a correction each time
			publish(me, pucks)
		}
		d.player.KeepUnsent(func(server, predicted rig.Body) rig.Body {
			server.Y = predicted.Y
			return server
		})
		d.run(time.Second)
		d.input = func() move { return move{fire: true} }
		for range d.play(time.Second) {
			b, _ := d.player.State()
			testkit.Equal(d.T, "presses", b.Frame, 1)
		}
	}, waits, standsIn)
}

func TestAFieldThatOnlyTheServerChangesIsDrawnAsSoonAsItArrives(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.run(time.Second)
	d.me.State.Frame = 80 // health, say
	for range d.play(300 * ms) {
		latest, _, _ := d.Stream.Latest(1)
		drawn, _ := d.player.Drawn()
		testkit.Equal(t, "health", drawn.Frame, latest.State.Frame)
	}
	testkit.Equal(t, "corrections", d.Client.Stats().Corrections, 0)
}

func TestNewInputsAloneServeAReliableTransport(t *testing.T) {
	forEachServer(t, func(d *duel) {
		sent, stalledUntil := 0, time.Duration(0)
		d.outgoing = func() []netclient.Input[move] {
			inputs := d.player.AppendNew(nil)
			sent += len(inputs)
			return inputs
		}
		d.up = func() time.Duration { return max(0, stalledUntil-d.Clock.Elapsed) + 50*ms }
		d.turnOften(4)
		d.run(time.Second)
		before := d.Client.Stats().Corrections
		d.run(4 * time.Second)
		testkit.Near(d.T, "inputs sent in 300 ticks", float64(sent), 300, 2)
		testkit.Equal(d.T, "corrections", d.Client.Stats().Corrections, before)

		stalledUntil = d.Clock.Elapsed + 4*time.Second
		d.run(8 * time.Second)
		testkit.Near(d.T, "input lag after a long stall", d.lag(), 150*ms, 60*ms)
		d.wantAgreement()
	}, waits, standsIn)
}

func TestTheFirstInputsOfANewPredictorArrive(t *testing.T) {
	forEachServer(t, func(d *duel) {
		d.input = func() move { return move{} }
		d.run(time.Second)
		d.player.Release()
		d.predict(netclient.PredictorConfig{})
		d.input = func() move { return move{dx: 1} }
		d.run(500 * ms)
		d.wantAgreement()
		testkit.Near(d.T, "distance walked", d.me.State.X, 30, 1)
	}, waits, standsIn)
}

func TestALaterPieceOfTheSameSnapshotIsTaken(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	p := newPredictor(r, 1, step)
	for _, piece := range []rig.Snapshot{
		{Entities: []rig.Entity{rig.At(1, 0)}},
		{Time: 50 * ms, Entities: []rig.Entity{rig.At(2, 0)}},
		{Time: 50 * ms, Entities: []rig.Entity{{ID: 1, Ack: 2, State: rig.Body{X: 500}}}},
	} {
		piece.Partial = true
		testkit.Must(t, r.Stream.Push(piece))
		p.Step(move{dx: 1})
	}
	b, _ := p.State()
	testkit.Equal(t, "x", b.X, 501)
}

func TestANaNFromTheServerIsDroppedAndNamed(t *testing.T) {
	forEachServer(t, func(d *duel) {
		d.run(time.Second)
		d.tamper(func(e *rig.Entity) { e.State.X = math.NaN() })
		for stride := range d.strides(time.Second, d.drawn) {
			testkit.Near(d.T, "stride", stride, 4, 0.2)
		}
		testkit.Equal(d.T, "dropped", d.Client.Stats().Dropped, 1)
		testkit.Error(d.T, d.player.Err(), "has a NaN")
		testkit.Must(d.T, d.player.Err())
	}, waits, standsIn)
}

func TestThePictureRecoversFromAnyOtherValueThatIsNoNumber(t *testing.T) {
	for name, spoil := range map[string]func(*duel){
		"a NaN that same ignores": func(d *duel) { d.tamper(func(e *rig.Entity) { e.State.Y = math.NaN() }) },
		"an infinity":             func(d *duel) { d.tamper(func(e *rig.Entity) { e.State.X = math.Inf(1) }) },
		"a NaN from the step": func(d *duel) {
			d.step = func(b rig.Body, _ move) rig.Body { d.step, b.X = step, math.NaN(); return b }
		},
	} {
		d := newDuel(t, standsIn, netclient.PredictorConfig{})
		d.apply = func(in netclient.Input[move]) { d.me.State.X += in.Value.dx + 0.1 } // a correction in each snapshot
		d.run(time.Second)
		spoil(d)
		d.run(300 * ms)
		if b, _ := d.player.Drawn(); !(math.Abs(b.X-d.me.State.X) < 50) || b.Y != 0 {
			t.Errorf("after %s, the player is drawn at %v", name, b)
		}
	}
}

func TestAnAckFromTheFutureCostsOneResync(t *testing.T) {
	for _, by := range []uint32{200, 1 << 20, 1<<31 - 100} {
		forEachServer(t, func(d *duel) {
			d.run(2 * time.Second)
			d.tamper(func(e *rig.Entity) { e.Ack += by })
			d.run(2 * time.Second)
			testkit.Error(d.T, d.player.Err(), "but the last one made is")
			testkit.Equal(d.T, "resyncs", d.Client.Stats().Resyncs, 1)
			for stride := range d.strides(time.Second, d.drawn) {
				testkit.Near(d.T, "stride", stride, 4, 0.3)
			}
			d.wantAgreement()
		}, waits, standsIn, takesNewest)
	}
}

func TestRoundingAtOneEndIsNoCorrectionWithinATolerance(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.input = func() move { return move{dx: d.random.Float64()} }
	d.step = func(b rig.Body, in move) rig.Body { b.X = math.FMA(in.dx, 1.1, b.X); return b } // as on arm64
	d.apply = func(in netclient.Input[move]) { d.me.State.X += float64(in.Value.dx * 1.1) }
	d.run(30 * time.Second)
	testkit.Equal(t, "corrections", d.Client.Stats().Corrections, 0)
}

func TestTheSizeOfACorrectionIsReported(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	netclient.SetPosition(d.Stream, rig.Position)
	d.run(time.Second)
	d.me.State.X += 3
	d.me.State.Y += 4
	d.run(time.Second)
	testkit.Near(t, "size", d.Client.Stats().CorrectionSize, 5, 1e-9)
}

func TestWithAPositionACorrectionStaysBetweenItsEndsWhateverTheBlend(t *testing.T) {
	for name, mix := range map[string]func(a, b, t float64) float64{
		"eased":     func(a, b, t float64) float64 { return a + (b-a)*t*t*(3-2*t) },
		"clamped":   func(a, b, t float64) float64 { return a + (b-a)*max(0, min(t, 1)) },
		"geometric": func(a, b, t float64) float64 { return math.Pow(a+1, 1-t)*math.Pow(b+1, t) - 1 },
	} {
		r := rig.New(t, 0, netclient.Config{})
		r.Stream = netclient.NewStream(r.Client, func(a, b rig.Body, t float64) rig.Body {
			return rig.Body{X: mix(a.X, b.X, t), Y: mix(a.Y, b.Y, t)}
		})
		netclient.SetPosition(r.Stream, rig.Position)
		p := newPredictor(r, 1, step)
		r.Send(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0)}})
		r.Send(rig.Snapshot{Time: 60 * ms, Entities: []rig.Entity{rig.At(1, 10)}})
		for now := range rig.Every(10*ms, 50*ms, 400*ms) {
			r.Frame(now)
			testkit.Near(t, name+" at "+now.String(), drawnX(p), 10-10*math.Exp2(-max(0, float64(now-100*ms))/float64(50*ms)), 1e-9)
		}
	}
}
