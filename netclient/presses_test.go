package netclient_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func fireButton(m *move) *bool { return &m.fire }

// withPresses declares fire a press at both ends. The step counts them in Frame.
func (d *duel) withPresses() {
	netclient.SetPresses(d.Stream, fireButton)
	d.queue.SetPresses(fireButton)
	d.input = func() move { return move{} }
	d.run(3 * time.Second)
}

func (d *duel) wantPresses(want int) {
	d.T.Helper()
	d.wantAgreement()
	predicted, _ := d.player.State()
	testkit.Equal(d.T, "presses at both ends", [2]int{d.me.State.Frame, predicted.Frame}, [2]int{want, want})
}

// tap has the player aim anew in each Update, and tap n times, once in every so many.
func (d *duel) tap(n, every int) {
	updates := 0
	d.input = func() move {
		updates++
		return move{dx: float64(updates%7 - 3), fire: updates%every == 0 && updates <= n*every}
	}
}

func TestAHeldKeyIsOnePressAndEveryTapIsAnother(t *testing.T) {
	for _, link := range []string{"mobile", "bad", "tcp"} {
		forEachServer(t, func(d *duel) {
			d.over(link)
			d.withPresses()
			d.input = func() move { return move{fire: true} }
			d.run(time.Minute)
			d.wantPresses(1)
			d.tap(120, 15)
			d.run(35 * time.Second)
			d.wantPresses(121)
		}, waits, standsIn)
	}
}

func TestAPressOutlastsTheLossOfEveryPacketThatWasInTime(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.withPresses()
	d.up = latency(-1)
	d.tap(1, 1)
	for i := range d.play(time.Second) {
		if i == 30 {
			testkit.Equal(t, "presses that the server has had", d.me.State.Frame, 0)
			d.up = latency(50 * ms)
		}
		predicted, _ := d.player.State()
		testkit.Equal(t, "presses predicted", predicted.Frame, 1)
	}
	d.wantPresses(1)
}

func TestAPressIsNeitherLostNorDoubledWhenUpdatesAndTicksDiffer(t *testing.T) {
	for _, tps := range []float64{20, 30, 144} {
		d := newDuel(t, standsIn, netclient.PredictorConfig{})
		d.withPresses()
		d.tap(40, int(tps/10))
		for range int(6 * tps) {
			d.Wait(d.Clock.Elapsed + netclient.TickTime(1, tps))
			d.update()
		}
		d.wantPresses(40)
	}
}

func TestAKeyThatIsStillHeldIsNoPressForTheNextEntity(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.withPresses()
	d.player.Release()
	d.input = func() move { return move{fire: true} }
	d.run(time.Second)
	d.player.Control(1)
	d.run(time.Second)
	d.wantPresses(0)
}

func TestPressesInAPauseAreNotSavedUp(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.withPresses()
	d.pace = 0
	d.run(3 * time.Second)
	d.tap(10, 10)
	d.run(3 * time.Second)
	d.pace = 1
	d.wantPresses(0)
}

func TestAFloodOfPressesIsCappedAndCounted(t *testing.T) {
	d := newDuel(t, standsIn, netclient.PredictorConfig{})
	d.withPresses()
	for i := range 2000 { // at once, so that few ticks run
		d.player.Step(move{fire: i%2 == 0})
	}
	testkit.Error(t, d.player.Err(), "16 of that button")
	d.input = func() move { return move{} }
	d.run(3 * time.Second)
	testkit.Near(t, "presses applied and dropped", float64(d.me.State.Frame+d.Client.Stats().Dropped), 1000, 0)
}

func TestAnUndeclaredPressIsNotLostToASkippedTick(t *testing.T) {
	for name, trouble := range map[string]func(d *duel, on bool){
		"the latency varies": func(d *duel, on bool) { d.down = latency(map[bool]time.Duration{true: 350 * ms, false: 30 * ms}[on]) },
		"the server hitches": func(d *duel, _ bool) {
			d.pace = 0.1 // for one tick
			d.after(tick, func() { d.pace = 1 })
		},
		"slow motion": func(d *duel, on bool) { d.pace = map[bool]float64{true: 0.7, false: 1}[on] },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, waits, netclient.PredictorConfig{})
			d.run(2 * time.Second)
			d.tap(400, 6)
			for i := range 8 {
				trouble(d, i%2 == 0)
				d.run(5 * time.Second)
			}
			d.wantPresses(400)
		})
	}
}

func TestNoInputThatChangedIsSkippedForALongerLink(t *testing.T) {
	d := newDuel(t, waits, netclient.PredictorConfig{})
	d.run(2 * time.Second)
	d.wantAgreement()
	sum := d.me.State.X
	d.input = func() move { // as a mouse's movement is
		dx := d.random.Float64()
		sum += dx
		return move{dx: dx}
	}
	for _, down := range []time.Duration{300 * ms, 30 * ms, 300 * ms, 30 * ms} {
		d.down = latency(down)
		d.run(5 * time.Second)
	}
	d.wantAgreement()
	testkit.Near(t, "distance", d.me.State.X, sum, 1e-6)
}

func TestATapIsKeptInAnInputThatCannotBeCompared(t *testing.T) {
	type typing struct {
		mouse struct{ x, y int }
		typed []rune
	}
	r, text := rig.New(t, 0, netclient.Config{}), ""
	p, err := netclient.NewPredictor(r.Stream, func(b rig.Body, _ typing) rig.Body { return b }, sameBody, netclient.PredictorConfig{NewestInput: true})
	testkit.Must(t, err)
	p.Control(1)
	me := rig.At(1, 0)
	for i := range 1000 { // four Updates a tick
		r.Wait(time.Duration(i) * tick / 4)
		if i%4 == 0 {
			testkit.Must(t, r.Stream.Push(rig.Snapshot{Time: r.Clock.Elapsed, Entities: []rig.Entity{me}}))
		}
		var in typing
		if in.mouse.x = i; i > 800 && i%21 == 0 {
			in.typed = []rune(fmt.Sprint(i % 10))
		}
		p.Step(in)
		for _, sent := range p.AppendNew(nil) {
			text, me.Ack = text+string(sent.Value.typed), sent.Seq
		}
	}
	testkit.Equal(t, "typed", text, "901234567")
}

func TestUpdatesTooSlowForAServerThatWaitsAreNamed(t *testing.T) {
	for _, c := range []struct {
		kind serverKind
		tps  float64
		want string
	}{{waits, 30, "Step is called 30 times a second"}, {waits, 50, "Step is called 50 times"}, {waits, 58, ""}, {standsIn, 30, ""}} {
		d := newDuel(t, c.kind, netclient.PredictorConfig{})
		for i := range int(5 * c.tps) {
			d.Wait(d.Clock.Elapsed + netclient.TickTime(1, c.tps))
			if d.update(); i == int(3*c.tps) {
				d.me.State.X = 0
			}
		}
		if err := d.player.Err(); c.want == "" {
			testkit.Must(t, err)
			testkit.Near(t, "distance in two seconds", d.me.State.X, 480, 25)
		} else {
			testkit.Error(t, err, c.want)
		}
	}
}
