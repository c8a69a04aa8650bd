package game

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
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

// step is stepByHand, on plain arrays.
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
	t     testkit.T
	clock testkit.Clock
	ticks int
	id    netclient.ID // the player's
	sys   *systems.Systems
	me    *netclient.Predictor[Player, Controls]

	firstInput uint32

	players part[Player]
	lifts   part[Lift]
	balls   part[Ball]
	stars   part[Star]
}

// part is a replayer's entities of one kind.
type part[S any] struct {
	stream   *netclient.Stream[S]
	group    *netclient.Group[S]
	entities []netclient.Entity[S]
}

func (p *part[S]) predict(first netclient.ID, states ...S) {
	for i, state := range states {
		id := first + netclient.ID(i)
		p.entities = append(p.entities, netclient.Entity[S]{ID: id, State: state})
		p.group.Predict(id, true)
	}
}

func (p *part[S]) push(t testkit.T, now time.Duration) {
	testkit.Must(t, p.stream.Push(netclient.Snapshot[S]{Time: now, Entities: p.entities}))
}

func (p *part[S]) count() int { return len(maps.Collect(p.group.All())) }

func partOf[S any](kind *netlerp.Kind[S, *S], c *netlerp.Client) part[S] {
	return part[S]{stream: kind.Stream(c), group: kind.Group(c)}
}

// wholeGame returns a replayer that is the game's own client. It plays until
// its server has given it a player, and from then on hears only the replayer.
func wholeGame(tb testing.TB) (*replayer, *netlerp.Client) {
	tb.Helper()
	r := new(replayer)
	c, err := Game.Play(Rules, netlerp.Options{Timeline: netclient.Config{Now: r.clock.Now}})
	testkit.Must(tb, err)
	for playing := false; !playing; _, playing = Keys.Predictor(c).State() {
		time.Sleep(Game.Tick())
		testkit.Must(tb, c.Update())
	}
	for p := range c.Server.Players() {
		me, _ := Players.Of(p)
		r.id = Players.ID(c.Server, me)
	}
	testkit.Must(tb, c.Close())
	c.Systems.Client().Reset()

	r.sys, r.me = c.Systems, Keys.Predictor(c)
	r.players, r.lifts = partOf(Players, c), partOf(Lifts, c)
	r.balls, r.stars = partOf(Balls, c), partOf(Stars, c)
	return r.start(tb), c
}

func (r *replayer) start(t testkit.T) *replayer {
	w := newCrowd()
	r.t = t
	r.me.Control(r.id)
	r.players.predict(r.id, w.players[:]...)
	r.lifts.predict(100, w.lift)
	r.balls.predict(200, w.balls[:]...)
	r.stars.predict(300, w.stars[:]...)
	for range 10 * TickRate {
		r.arrive(running)
		r.sys.Render()
	}
	testkit.Equal(t, "inputs to replay", len(r.me.Pending()), replayTicks)
	testkit.Equal(t, "entities", 1+r.players.count()+r.lifts.count()+r.balls.count()+r.stars.count(), 16)
	return r
}

// arrive steps once, and delivers a snapshot. That always has the same states, so it corrects every entity.
func (r *replayer) arrive(in Controls) {
	r.me.Step(in)
	r.ticks++
	now := netclient.TickTime(r.ticks, TickRate)
	r.clock.Elapsed = now
	if r.ticks == 1 {
		r.firstInput = r.me.Pending()[0].Seq
	}
	r.players.entities[0].Ack = r.firstInput - 1 + uint32(max(0, r.ticks-replayTicks))
	r.players.push(r.t, now)
	r.lifts.push(r.t, now)
	r.balls.push(r.t, now)
	r.stars.push(r.t, now)
}

var sink crowd

// BenchmarkReplay times what a snapshot costs a predictor: reading sixteen
// entities, rolling back, twelve steps, and comparing. It takes turns with a bare
// loop over the same steps, under the same stopwatch, and reports the medians.
func BenchmarkReplay(b *testing.B) { timeReplay(b, byHand(b)) }

// BenchmarkReplayOfTheWholeGame is the same through package netlerp, against the same
// bare loop. Each step also copies the states into the world and back, and tests each star on the players.
func BenchmarkReplayOfTheWholeGame(b *testing.B) {
	r, _ := wholeGame(b)
	timeReplay(b, r)
}

func timeReplay(b *testing.B, r *replayer) {
	b.Helper()
	start := newCrowd()
	// Each is timed in a frame of its own, so that neither warms the caches for the other.
	inFrame := func(work func()) time.Duration {
		r.arrive(running)
		defer r.sys.Render()
		began := time.Now()
		work()
		return time.Since(began)
	}
	var replay, bare, stopwatch []time.Duration
	for b.Loop() {
		stopwatch = append(stopwatch, inFrame(func() {}))
		replay = append(replay, inFrame(func() { r.me.State() }))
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
	r, c := wholeGame(t)
	jumps := 0
	Puffs.On(c, func(Puff) { jumps++ })
	r.players.entities[0].State = Player{X: 20, Y: FloorY, Standing: true}
	var pending []netclient.Input[Controls]
	const runs = 25
	testkit.Equal(t, "allocations in 20 frames with a jump", testing.AllocsPerRun(runs, func() {
		for frame := range 20 {
			r.arrive(Controls{Jump: frame == 0})
			r.sys.Network()
			choosePredicted(c)
			pending = r.me.AppendPending(pending[:0])
			c.Render()
		}
	}), 0)
	testkit.Equal(t, "jumps announced, with the run that warms up", jumps, runs+1)
}
