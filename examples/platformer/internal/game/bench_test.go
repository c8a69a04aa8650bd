package game

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
)

const replayTicks = 12

// crowd is sixteen entities: four players, the lift, three balls and eight stars.
type crowd struct {
	players [4]Player
	lift    Lift
	balls   [3]Ball
	stars   [8]Star
	flying  [8]bool
}

func newCrowd() (w crowd) {
	for i := range w.players {
		w.players[i] = Player{X: 100 + 30*float64(i), Y: 150, Move: 1, Facing: 1}
	}
	for i := range w.balls {
		w.balls[i] = Ball{X: 110 + 60*float64(i), Y: 155, VX: 1}
	}
	for i := range w.stars {
		w.stars[i] = Star{X: 20 + 20*float64(i), Y: 60, VX: starSpeed}
	}
	return w
}

var running = Controls{Move: 1}

// step is Client.step, on plain arrays.
func (w *crowd) step(now time.Duration) {
	w.lift = w.lift.At(now)
	for i := range w.stars {
		w.stars[i], w.flying[i] = w.stars[i].Step()
	}
	for i := range w.balls {
		w.balls[i] = w.balls[i].Step()
	}
	for i := range w.players {
		w.players[i] = w.players[i].Step(running, w.lift)
		for j := range w.balls {
			push(&w.players[i], &w.balls[j])
		}
	}
}

// replayer is a client that predicts a crowd, with a server that is always replayTicks behind it.
type replayer struct {
	*Client
	t     testkit.T
	clock testkit.Clock
	ticks int

	players []netclient.Entity[Player]
	lifts   []netclient.Entity[Lift]
	balls   []netclient.Entity[Ball]
	stars   []netclient.Entity[Star]
}

func listed[S any](states ...S) (entities []netclient.Entity[S]) {
	for i, state := range states {
		entities = append(entities, netclient.Entity[S]{ID: netclient.ID(i), State: state})
	}
	return entities
}

func predictAll[S any](g *netclient.Group[S], entities []netclient.Entity[S]) {
	for _, e := range entities {
		g.Predict(e.ID, true)
	}
}

func newReplayer(t testkit.T) *replayer {
	w := newCrowd()
	r := &replayer{t: t, players: listed(w.players[:]...), lifts: listed(w.lift), balls: listed(w.balls[:]...), stars: listed(w.stars[:]...)}
	timeline, err := netclient.New(netclient.Config{Now: r.clock.Now})
	testkit.Must(t, err)
	r.Client, err = newClient(timeline)
	testkit.Must(t, err)
	r.Me.Control(0)
	predictAll(r.rivals, r.players)
	predictAll(r.Client.lifts, r.lifts)
	predictAll(r.Client.balls, r.balls)
	predictAll(r.Client.stars, r.stars)
	for range 10 * TickRate {
		r.arrive()
		r.Sys.Render()
	}
	testkit.Equal(t, "inputs to replay", len(r.Me.Pending()), replayTicks)
	testkit.Equal(t, "entities", 1+count(r.rivals)+count(r.Client.lifts)+count(r.Client.balls)+count(r.Client.stars), 16)
	return r
}

func count[S any](g *netclient.Group[S]) int { return len(maps.Collect(g.All())) }

// arrive steps once, and delivers a snapshot. That always has the same states, so it corrects every entity.
func (r *replayer) arrive() {
	r.Me.Step(running)
	r.ticks++
	now, s := netclient.TickTime(r.ticks, TickRate), r.streams
	r.clock.Elapsed, r.players[0].Ack = now, uint32(max(0, r.ticks-replayTicks))
	testkit.Must(r.t, s.players.Push(netclient.Snapshot[Player]{Time: now, Entities: r.players}))
	testkit.Must(r.t, s.lifts.Push(netclient.Snapshot[Lift]{Time: now, Entities: r.lifts}))
	testkit.Must(r.t, s.balls.Push(netclient.Snapshot[Ball]{Time: now, Entities: r.balls}))
	testkit.Must(r.t, s.stars.Push(netclient.Snapshot[Star]{Time: now, Entities: r.stars}))
}

var sink crowd

// BenchmarkReplay times what a snapshot costs a predictor: reading sixteen
// entities, rolling back, twelve steps, and comparing. It takes turns with a bare
// loop over the same steps, under the same stopwatch, and reports the medians.
func BenchmarkReplay(b *testing.B) {
	r, start := newReplayer(b), newCrowd()
	// Each is timed in a frame of its own, so that neither warms the caches for the other.
	inFrame := func(work func()) time.Duration {
		r.arrive()
		defer r.Sys.Render()
		began := time.Now()
		work()
		return time.Since(began)
	}
	var replay, bare, stopwatch []time.Duration
	for b.Loop() {
		stopwatch = append(stopwatch, inFrame(func() {}))
		replay = append(replay, inFrame(func() { r.Me.State() }))
		bare = append(bare, inFrame(func() {
			sink = start
			for tick := range replayTicks {
				sink.step(r.clock.Elapsed + time.Duration(tick+1)*time.Second/TickRate)
			}
		}))
	}
	net := func(times []time.Duration) float64 { return float64(median(times) - median(stopwatch)) }
	b.ReportMetric(net(replay), "ns/op")
	b.ReportMetric(net(bare), "bare-ns/op")
	b.ReportMetric(net(replay)/net(bare), "×bare")
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func TestSteadyPredictionAllocatesNothing(t *testing.T) {
	r := newReplayer(t)
	testkit.Equal(t, "allocations in a frame", testing.AllocsPerRun(500, func() {
		r.arrive()
		r.Sys.Network()
		r.choosePredicted()
		r.pending = r.Me.AppendPending(r.pending[:0])
		r.Sys.Render()
		r.Me.Drawn()
	}), 0)
}
