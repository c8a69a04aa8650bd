package netclient_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/rig"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

const tick = time.Second / 60

type move struct {
	dx   float64
	fire bool
}

func step(b rig.Body, m move) rig.Body {
	if b.X += m.dx; m.fire {
		b.Frame++
	}
	return b
}

func newPredictor(r *rig.Rig, id netclient.ID, step func(rig.Body, move) rig.Body) *netclient.Predictor[rig.Body, move] {
	p, err := netclient.NewPredictor(r.Stream, step, func(a, b rig.Body) bool { return a == b }, netclient.PredictorConfig{})
	testkit.Must(r.T, err)
	p.Control(id)
	return p
}

// match is a server that ticks at 60 Hz and sends at 20, with entity 1 played
// by a predictor and entity 2 walking.
type match struct {
	*rig.Rig
	player  *netclient.Predictor[rig.Body, move]
	inputs  *netserver.InputQueue[move]
	body    rig.Body
	applied []uint32
	steps   int                                 // that the client has run, replays too
	uplink  func(packet int) []time.Duration    // the extra delay of each copy
	cut     func(serverTime time.Duration) bool // whether both directions are down
	packets int
}

func newMatch(t *testing.T) *match {
	t.Helper()
	m := &match{
		Rig:    rig.New(t, 0, netclient.Config{}),
		uplink: func(int) []time.Duration { return []time.Duration{0} },
		cut:    func(time.Duration) bool { return false },
	}
	m.player = newPredictor(m.Rig, 1, func(b rig.Body, in move) rig.Body { m.steps++; return step(b, in) })
	var err error
	m.inputs, err = netserver.NewInputQueue[move](netserver.InputConfig{})
	testkit.Must(t, err)
	m.serve(0)
	m.Frame(500 * ms)
	return m
}

func (m *match) serve(n int) {
	now := netclient.TickTime(n, 60)
	m.Schedule(now, func() {
		for in := range m.inputs.Due(now) {
			m.body, m.applied = step(m.body, in.Value), append(m.applied, in.Seq)
		}
		if n%3 == 0 && !m.cut(now) {
			m.Send(rig.Snapshot{Time: now, Entities: []rig.Entity{{ID: 1, Ack: m.inputs.Ack(), State: m.body}, rig.At(2, rig.Walk(now))}})
		}
		m.serve(n + 1)
	})
}

// update is one Update of the game.
func (m *match) update(in move) (before, after rig.Body) {
	m.Sys.Network()
	before, after = m.player.Step(in)
	pending := m.player.Pending()
	m.packets++
	for _, extra := range m.uplink(m.packets) {
		if !m.cut(m.Clock.Elapsed) {
			m.Schedule(m.Clock.Elapsed+rig.Latency+extra, func() { testkit.Must(m.T, m.inputs.Push(pending...)) })
		}
	}
	return before, after
}

// run plays n ticks with one frame each.
func (m *match) run(n int, in move) {
	for range n {
		m.Wait(m.Clock.Elapsed + tick)
		m.update(in)
		m.Sys.Render()
	}
}

func (m *match) simulated() float64 {
	body, _ := m.player.State()
	return body.X
}

func drawnX(p *netclient.Predictor[rig.Body, move]) float64 {
	body, _ := p.Drawn()
	return body.X
}

// walk moves at 100 px/s for 12 s of frames, and checks each frame's steps once the clocks have settled.
func (m *match) walk(frame time.Duration, updates func(i int) int, check func(local, remote float64)) {
	var local, remote float64
	for i := range int(12 * time.Second / frame) {
		m.Wait(m.Clock.Elapsed + frame)
		for range updates(i) {
			m.update(move{dx: rig.Walk(tick)})
		}
		m.Sys.Render()
		if drawnX(m.player) < local {
			m.T.Fatalf("the player stepped back in frame %d", i)
		}
		if m.Clock.Elapsed > 6*time.Second {
			check(drawnX(m.player)-local, m.X(2)-remote)
		}
		local, remote = drawnX(m.player), m.X(2)
	}
}

func TestThePlayerAndItsCameraAreSmoothAtAnyRefreshRate(t *testing.T) {
	for _, hz := range []float64{50, 59.94, 60, 75, 144, 240} {
		t.Run(fmt.Sprint(hz), func(t *testing.T) {
			m, frame := newMatch(t), netclient.TickTime(1, hz)
			ticksBy := func(i int) int { return int(math.Round(float64(i) * 60 / hz)) }
			m.walk(frame, func(i int) int { return ticksBy(i+1) - ticksBy(i) }, func(local, remote float64) {
				testkit.Near(t, "the player's step", local/rig.Walk(frame), 1, 0.05)
				testkit.Near(t, "the change of the gap on screen", local-remote, 0, 0.05)
				testkit.Near(t, "the picture's lag behind the simulation", m.simulated()-drawnX(m.player), rig.Walk(tick), rig.Walk(tick))
			})
			testkit.Equal(t, "corrections", m.Client.Stats().Corrections, 0)
		})
	}
}

func TestClumpedUpdatesDoNotShow(t *testing.T) {
	newMatch(t).walk(tick, func(i int) int { return [...]int{1, 0, 2}[i%3] }, func(local, _ float64) {
		testkit.Near(t, "the player's step", local/rig.Walk(tick), 1, 0.05)
	})
}

func TestACorrectionIsEasedOutByItsHalfLife(t *testing.T) {
	for _, frame := range []time.Duration{ms, 10 * ms, 50 * ms} {
		r := rig.New(t, 0, netclient.Config{})
		p := newPredictor(r, 1, step)
		r.Send(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 110)}})
		r.Send(rig.Snapshot{Time: 60 * ms, Entities: []rig.Entity{rig.At(1, 100)}})
		r.Send(rig.Snapshot{Time: 170 * ms, Entities: []rig.Entity{{ID: 1, Teleports: 1, State: rig.Body{X: 900}}}})
		want := map[time.Duration]float64{50 * ms: 110, 100 * ms: 110, 150 * ms: 105, 200 * ms: 102.5, 250 * ms: 900}
		for now := range rig.Every(frame, 50*ms, 250*ms) {
			r.Frame(now)
			if x, ok := want[now]; ok {
				testkit.Near(t, "drawn at "+now.String(), drawnX(p), x, 1e-9)
			}
			if body, _ := p.State(); now >= 100*ms && now <= 200*ms {
				testkit.Equal(t, "simulated", body.X, 100)
			}
		}
		testkit.Equal(t, "corrections", r.Client.Stats().Corrections, 1)
	}
}

func TestACorrectionInMotionKeepsTheMotion(t *testing.T) {
	m := newMatch(t)
	m.run(300, move{dx: 2})
	m.body.X -= 10
	for range 60 {
		last := drawnX(m.player)
		m.run(1, move{dx: 2})
		// In one tick, a half-life of 50 ms takes 21% off the 10 px.
		testkit.Near(t, "step", drawnX(m.player)-last, 2-1.05, 1.1)
	}
	testkit.Near(t, "drawn", drawnX(m.player), 710, 2)
	testkit.Equal(t, "corrections", m.Client.Stats().Corrections, 1)
}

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
		"Tick is 60ns": {Tick: 60}, "History is 3 ticks": {History: 50 * ms}, "History is -1s": {History: -time.Second},
	} {
		_, err := netclient.NewPredictor(r.Stream, step, same, config)
		testkit.Error(t, err, want)
	}
	_, err := netclient.NewPredictor(r.Stream, step, nil, netclient.PredictorConfig{})
	testkit.Error(t, err, "same function")
}
