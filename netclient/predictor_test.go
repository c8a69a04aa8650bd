package netclient_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func TestEachInputAppliesOnceOverABadUplink(t *testing.T) {
	m := newMatch(t)
	m.uplink = func(packet int) []time.Duration {
		return [...][]time.Duration{nil, {0}, {0, 30 * ms}, {60 * ms}, {0}}[packet%5]
	}
	m.run(100, move{dx: 2})
	m.run(30, move{})
	testkit.Equal(t, "both ends", [2]float64{m.simulated(), m.body.X}, [2]float64{200, 200})
	testkit.Equal(t, "corrections", m.Client.Stats().Corrections, 0)
	for i, seq := range m.applied {
		testkit.Equal(t, "input applied", seq, uint32(i+1))
	}
}

func TestAnEffectRunsOnceDespiteReplay(t *testing.T) {
	r, fired, sounds := rig.New(t, 0, netclient.Config{}), 0, 0
	p := newPredictor(r, 1, func(b rig.Body, m move) rig.Body {
		if m.fire {
			fired++
		}
		return step(b, m)
	})
	for _, at := range []time.Duration{0, 250 * ms, 300 * ms, 350 * ms} {
		r.Deliver(at, rig.Snapshot{Time: at, Entities: []rig.Entity{rig.At(1, 0)}})
	}
	for seq := 1; seq <= 30; seq++ {
		r.Wait(time.Duration(seq) * tick)
		if before, after := p.Step(move{fire: seq == 12}); after.Frame > before.Frame {
			sounds++
		}
	}
	testkit.Equal(t, "runs of the step, and sounds", [2]int{fired, sounds}, [2]int{4, 1})
}

func TestAFreezeOrAnOutageCostsOneResync(t *testing.T) {
	for name, pause := range map[string]func(*match){
		"the client freezes": func(m *match) { m.Wait(m.Clock.Elapsed + 5*time.Second) },
		"the link freezes": func(m *match) {
			end := m.Clock.Elapsed + 5*time.Second
			m.cut = func(now time.Duration) bool { return now < end }
			m.run(300, move{dx: 2})
			testkit.Equal(m.T, "pending inputs", m.Client.Stats().PendingInputs, 60)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t)
			m.run(60, move{dx: 2})
			pause(m)
			m.steps = 0
			m.run(1, move{dx: 2})
			const roundTripAndSnapshot = 2*rig.Latency + rig.Interval
			deadline, ticks := m.Clock.Elapsed+roundTripAndSnapshot, int(roundTripAndSnapshot/tick)
			m.run(ticks, move{dx: 2})
			m.Wait(deadline)
			before, after := m.update(move{dx: 2})
			testkit.Equal(t, "the input's effect", after.X-before.X, 2)
			if m.steps > 3*ticks {
				t.Fatalf("%d steps were run", m.steps)
			}
			m.run(120, move{})
			stats := m.Client.Stats()
			testkit.Equal(t, "resyncs and corrections", [2]int{stats.Resyncs, stats.Corrections}, [2]int{1, 0})
			testkit.Equal(t, "the client's x", m.simulated(), m.body.X)
		})
	}
}

func TestPredictionGoesOnWithANewServer(t *testing.T) {
	m := newMatch(t)
	m.run(100, move{dx: 2})
	m.uplink = func(int) []time.Duration { return nil }
	m.run(10, move{dx: 2})
	m.Client.Reset()
	fresh := newMatch(t)
	m.inputs, m.body, m.uplink = fresh.inputs, rig.Body{}, fresh.uplink
	m.run(50, move{dx: 1})
	m.run(30, move{})
	testkit.Equal(t, "both ends", [2]float64{m.simulated(), m.body.X}, [2]float64{50, 50})
}

func TestSeveralLocalPlayersTakeAndReleaseControl(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(2000*ms, func(time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(1, 10), rig.At(2, 20), {ID: 3, Ack: 5000, State: rig.Body{X: 30}}}
	})
	first, second := newPredictor(r, 1, step), newPredictor(r, 2, step)
	r.PlayTo(500 * ms)
	_, a := first.Step(move{dx: 1})
	_, b := second.Step(move{dx: -1})
	testkit.Equal(t, "predicted", [2]float64{a.X, b.X}, [2]float64{11, 19})
	testkit.Equal(t, "remote", [3]bool{r.Has(1), r.Has(2), r.Has(3)}, [3]bool{false, false, true})
	testkit.Equal(t, "pending", r.Client.Stats().PendingInputs, 2)

	first.Control(3)
	second.Release()
	r.PlayTo(600 * ms)
	_, a = first.Step(move{dx: 1})
	_, predicting := second.Drawn()
	testkit.Equal(t, "predicted", a.X, 31)
	testkit.Equal(t, "predicting after release", predicting, false)
	testkit.Equal(t, "remote", [3]bool{r.Has(1), r.Has(2), r.Has(3)}, [3]bool{true, true, false})
	testkit.Equal(t, "pending", r.Client.Stats().PendingInputs, 1)
	testkit.Equal(t, "input", first.Pending()[0], netclient.Input[move]{Seq: 5001, Resync: true, View: r.Stream.View(), Value: move{dx: 1}})
}

func TestTwoPlayersSwapEntities(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Serve(2000*ms, func(time.Duration) []rig.Entity { return []rig.Entity{rig.At(1, 10), rig.At(2, 20)} })
	first, second := newPredictor(r, 1, step), newPredictor(r, 2, step)
	r.PlayTo(500 * ms)
	first.Control(2)
	second.Control(1)
	r.PlayTo(1000 * ms)
	testkit.Equal(t, "either is remote", r.Has(1) || r.Has(2), false)
	testkit.Equal(t, "drawn", [2]float64{drawnX(first), drawnX(second)}, [2]float64{20, 10})
}

func TestAResyncWaitsForAnAckThatTheHistoryReaches(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	p := newPredictor(r, 1, step)
	hear := func(ack uint32) float64 {
		r.Wait(r.Clock.Elapsed + ms)
		testkit.Must(t, r.Stream.Push(rig.Snapshot{Time: r.Clock.Elapsed, Entities: []rig.Entity{{ID: 1, Ack: ack, State: rig.Body{X: float64(ack)}}}}))
		body, _ := p.State()
		return body.X
	}
	hear(0)
	for range 200 {
		p.Step(move{dx: 1})
	}
	testkit.Equal(t, "x with inputs missing from the history", hear(100), 100)
	testkit.Equal(t, "x with none missing", hear(140), 200)
}

func TestAnEntityThatTheServerRemovesIsNotDrawnUntilItReturns(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	p := newPredictor(r, 1, step)
	r.Serve(900*ms, func(t time.Duration) []rig.Entity {
		if era := t / (300 * ms); era != 1 {
			return []rig.Entity{rig.At(1, float64(era))}
		}
		return nil
	})
	for i, there := range []bool{true, false, true} {
		r.Frame(time.Duration(300*i+100) * ms)
		body, drawn := p.Drawn()
		testkit.Equal(t, "drawn", drawn, there)
		testkit.Equal(t, "x", body.X, float64(i/2*2))
	}
}

func TestAnInvalidPredictorIsNamed(t *testing.T) {
	r, same := rig.New(t, 0, netclient.Config{}), func(a, b rig.Body) bool { return a == b }
	for want, config := range map[string]netclient.PredictorConfig{
		"Tick is 60ns": {Tick: 60}, "Backlog is 3 ticks": {Backlog: 50 * ms}, "Backlog is -1s": {Backlog: -time.Second},
	} {
		_, err := netclient.NewPredictor(r.Stream, step, same, config)
		testkit.Error(t, err, want)
	}
	_, err := netclient.NewPredictor(r.Stream, step, nil, netclient.PredictorConfig{})
	testkit.Error(t, err, "same function")
}
