package netclient_test

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
)

// serverKind is how a server takes inputs.
type serverKind string

const (
	waits       serverKind = "a server that waits"
	standsIn    serverKind = "a server that stands in"
	takesNewest serverKind = "a server that takes the newest"
)

func forEachServer(t *testing.T, test func(*duel), kinds ...serverKind) {
	t.Helper()
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) { test(newDuel(t, kind, netclient.PredictorConfig{})) })
	}
}

// puck is a second state type, for groups. Key tells spawns apart.
type puck struct {
	X, Y, V float64
	Key     int
}

func blendPuck(a, b puck, t float64) puck {
	a.X = blend.Float(a.X, b.X, t)
	return a
}

func samePuck(a, b puck) bool     { return math.Abs(a.X-b.X) < 1e-6 }
func sameBody(a, b rig.Body) bool { return math.Abs(a.X-b.X) < 1e-6 }

// duel is a predicted player, entity 1, and its server, on a round trip of 100 ms.
// The server sends 20 snapshots a second, of the player and of pucks.
type duel struct {
	*rig.Rig
	kind   serverKind
	tick   time.Duration
	random *rand.Rand

	player    *netclient.Predictor[rig.Body, move]
	pucks     *netclient.Stream[puck]
	puckStore *systems.Store[puck]
	step      func(rig.Body, move) rig.Body // the client's
	input     func() move
	outgoing  func() []netclient.Input[move]
	updated   time.Duration // the local time up to which Updates have run

	queue   *netserver.InputQueue[move]
	newest  netclient.Input[move]
	me      rig.Entity
	world   []netclient.Entity[puck]
	ticks   int
	missed  int // ticks with a stand-in
	pace    float64
	apply   func(in netclient.Input[move]) // the server's step
	publish func(rig.Snapshot, netclient.Snapshot[puck])

	up, down func() time.Duration // a negative latency is a loss

	sendUp, sendDown func(arrive func())
}

func latency(d time.Duration) func() time.Duration { return func() time.Duration { return d } }

func newDuel(t testkit.T, kind serverKind, config netclient.PredictorConfig) *duel {
	t.Helper()
	d := &duel{
		Rig: rig.New(t, 0, netclient.Config{}), kind: kind, tick: max(tick, config.Tick), random: rand.New(rand.NewPCG(1, 2)),
		step: step, input: func() move { return move{dx: 4} }, me: rig.At(1, 0), pace: 1, up: latency(50 * ms), down: latency(50 * ms),
	}
	d.pucks = netclient.NewStream(d.Client, blendPuck)
	d.puckStore = systems.NewStore(d.Sys, d.pucks)
	var err error
	d.queue, err = netserver.NewInputQueue[move](netserver.InputConfig{Tick: d.tick, StandIn: kind == standsIn})
	testkit.Must(t, err)
	d.serveWith(step)
	d.sendUp = func(arrive func()) { d.after(d.up(), arrive) }
	d.sendDown = func(arrive func()) { d.after(d.down(), arrive) }
	d.publish = func(me rig.Snapshot, pucks netclient.Snapshot[puck]) {
		d.sendDown(func() { _, _ = d.Stream.Push(me), d.pucks.Push(pucks) })
	}
	d.predict(config)
	d.serve(3 * ms)
	return d
}

func (d *duel) predict(config netclient.PredictorConfig) {
	config.NewestInput = d.kind == takesNewest
	var err error
	d.player, err = netclient.NewPredictor(d.Stream, func(b rig.Body, in move) rig.Body { return d.step(b, in) }, sameBody, config)
	testkit.Must(d.T, err)
	d.player.Control(1)
	d.outgoing = d.player.Pending
}

func (d *duel) after(latency time.Duration, do func()) {
	if latency >= 0 {
		d.Schedule(d.Clock.Elapsed+latency, do)
	}
}

func (d *duel) jitter(least, most time.Duration) func() time.Duration {
	return func() time.Duration { return least + time.Duration(d.random.Int64N(int64(most-least))) }
}

func (d *duel) serverTime() time.Duration { return time.Duration(d.ticks) * d.tick }

// serve runs the server's loop. While it is paused, it repeats its last snapshot.
func (d *duel) serve(wait time.Duration) {
	d.after(wait, func() {
		if d.pace == 0 {
			d.send()
			d.serve(3 * d.tick)
			return
		}
		d.ticks++
		for i := range d.world {
			d.world[i].State.X += d.world[i].State.V
		}
		d.applyInputs()
		if d.ticks%max(1, int(50*ms/d.tick)) == 0 {
			d.send()
		}
		d.serve(time.Duration(float64(d.tick) / d.pace))
	})
}

func (d *duel) applyInputs() {
	if d.kind == takesNewest {
		d.apply(d.newest)
		d.me.Ack = d.newest.Seq
		return
	}
	for in := range d.queue.Due(d.serverTime()) {
		if d.apply(in); in.Seq == 0 {
			d.missed++
		}
	}
	d.me.Ack, d.me.Received = d.queue.Ack(), d.queue.Received()
}

func (d *duel) send() {
	at := d.serverTime()
	d.publish(rig.Snapshot{Time: at, Entities: []rig.Entity{d.me}}, netclient.Snapshot[puck]{Time: at, Entities: slices.Clone(d.world)})
}

func (d *duel) update() {
	d.Sys.Network()
	d.player.Step(d.input())
	if inputs := d.outgoing(); len(inputs) > 0 {
		d.sendUp(func() {
			if _ = d.queue.Push(inputs...); inputs[len(inputs)-1].Seq > d.newest.Seq {
				d.newest = inputs[len(inputs)-1]
			}
		})
	}
}

// play runs frames at 60 Hz, with Updates as they fall due, and yields after each.
func (d *duel) play(length time.Duration) iter.Seq[int] {
	return func(yield func(int) bool) {
		start := d.Clock.Elapsed
		d.updated = max(d.updated, start-d.tick/2)
		for i := 1; netclient.TickTime(i, 60) <= length; i++ {
			d.Wait(start + netclient.TickTime(i, 60))
			for ; d.Clock.Elapsed-d.updated > d.tick/2; d.updated += d.tick {
				d.update()
			}
			if d.Sys.Render(); !yield(i) {
				return
			}
		}
	}
}

// run is play with nothing to check on the way.
func (d *duel) run(length time.Duration) {
	for range d.play(length) {
		drawnX(d.player)
	}
}

// strides yields how far what x reads moves in each frame.
func (d *duel) strides(length time.Duration, x func() float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		last := x()
		for range d.play(length) {
			now := x()
			if !yield(now - last) {
				return
			}
			last = now
		}
	}
}

func (d *duel) drawn() float64 { return drawnX(d.player) }

// lag is how long inputs are waiting to be acknowledged.
func (d *duel) lag() time.Duration { return time.Duration(d.Client.Stats().PendingInputs) * d.tick }

// turnOften makes the player change direction about three times a second.
func (d *duel) turnOften(dx float64) {
	d.input = func() move {
		if d.random.IntN(20) == 0 {
			dx = -dx
		}
		return move{dx: dx}
	}
}

// wantAgreement lets the player stand, and ends the test unless both ends and the picture then agree.
func (d *duel) wantAgreement() {
	d.T.Helper()
	d.input = func() move { return move{} }
	d.run(2 * time.Second)
	testkit.Near(d.T, "drawn, against the server", d.drawn(), d.me.State.X, 1e-6)
}

// over puts both directions on one of the simulated links.
func (d *duel) over(preset string) {
	profile, err := netsim.Load(preset)
	testkit.Must(d.T, err)
	direction := func(seed uint64) func(func()) {
		link, err := netsim.NewLink[func()](profile, seed)
		testkit.Must(d.T, err)
		var poll func()
		poll = func() {
			for _, arrive := range link.Receive(d.Clock.Elapsed) {
				arrive()
			}
			d.after(2*ms, poll)
		}
		poll()
		return func(arrive func()) { link.Send(d.Clock.Elapsed, arrive) }
	}
	d.sendUp, d.sendDown = direction(1), direction(2)
}

// serveWith gives the server a step of its own.
func (d *duel) serveWith(step func(rig.Body, move) rig.Body) {
	d.apply = func(in netclient.Input[move]) { d.me.State = step(d.me.State, in.Value) }
}
