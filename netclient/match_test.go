package netclient_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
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
