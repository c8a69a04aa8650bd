package gametest

import (
	"context"
	"fmt"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// These compare the front door with hand-written glue, on a horde that circles.
// Every tenth zombie has a prey, a tag and an optional component.

const frameTime = time.Second / 60

type server[W any] struct {
	world  W
	tick   func() error
	online *online.Server
}

type client[W any, E ~uint64] struct {
	world  W
	frame  func() error // an Update and a Render
	stream *netclient.Stream[Zombie[E]]
	online *online.Client
}

// A contender is a way to replicate zombies.
type contender[W any, E ~uint64] struct {
	name  string
	serve func(transport.Listener) (server[W], error)
	join  func(transport.Dialer, func() time.Time) (client[W, E], error)
}

func contenders[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](ecs ECS[W, E, R, C]) [2]contender[W, E] {
	g := netlerp.NewGame("door/1")
	worldOf := netlerp.UseECS(g, ecs.NewWorld)
	zombies := netlerp.Bind(g, ecs.IsZombie, ecs.Transform, ecs.Transform, ecs.Health, ecs.Other, ecs.Burning, ecs.Shield).Circle(4)
	serve := func(listener transport.Listener) (server[W], error) {
		var trouble error
		s, err := g.Serve(netlerp.Rules{}, netlerp.Options{Listener: listener, OnError: func(err error) { trouble = err }})
		if err != nil {
			return server[W]{}, err
		}
		return server[W]{worldOf(s), func() error { s.Tick(); return trouble }, s.Online}, nil
	}
	join := func(dial transport.Dialer, now func() time.Time) (client[W, E], error) {
		c, err := g.Play(netlerp.Rules{}, netlerp.Options{Dialer: dial, Timeline: netclient.Config{Now: now}})
		if err != nil {
			return client[W, E]{}, err
		}
		frame := func() error {
			defer c.Render()
			return c.Update()
		}
		return client[W, E]{worldOf(c), frame, zombies.Stream(c), c.Online}, nil
	}
	byHand := newGlue(ecs)
	return [2]contender[W, E]{{"glue", byHand.serve, byHand.join}, {"door", serve, join}}
}

func circling(i int, at time.Duration) (pos Vec, turn float64) {
	turn = float64(i) + at.Seconds()
	sin, cos := math.Sincos(turn)
	return Vec{float64(i%40)*50 + 40*cos, float64(i/40)*50 + 40*sin}, math.Mod(turn, 2*math.Pi)
}

// startServer serves a horde. move brings it to a time.
func startServer[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](tb testing.TB, ecs ECS[W, E, R, C], c contender[W, E], network transport.Listener, zombies int) (s server[W], move func(time.Duration)) {
	tb.Helper()
	s, err := c.serve(network)
	testkit.Must(tb, err)
	tb.Cleanup(func() { testkit.Must(tb, s.online.Close()) })
	var horde []R
	for i := range zombies {
		zombie := s.world.Entry(s.world.Create(as[C](ecs.IsZombie), as[C](ecs.Transform), as[C](ecs.Health), as[C](ecs.Other), as[C](ecs.ID)))
		if horde = append(horde, zombie); i%10 == 1 {
			*ecs.Other.Get(zombie) = horde[0].Entity()
			zombie.AddComponent(as[C](ecs.Burning))
			zombie.AddComponent(as[C](ecs.Shield))
		}
	}
	return s, func(at time.Duration) {
		for i, zombie := range horde {
			transform := ecs.Transform.Get(zombie)
			transform.Pos, transform.Turn = circling(i, at)
		}
	}
}

// startTicks returns a function that runs two ticks, and so one snapshot, with nobody to send it to.
func startTicks[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](tb testing.TB, ecs ECS[W, E, R, C], c contender[W, E], zombies int) func() {
	tb.Helper()
	s, move := startServer(tb, ecs, c, transport.NewMemory(), zombies)
	move(0)
	ticks := func() {
		testkit.Must(tb, s.tick())
		testkit.Must(tb, s.tick())
	}
	for range 120 { // until the history is full
		ticks()
	}
	return ticks
}

// startFrames returns a function that runs a frame, on a virtual clock, and says
// how long it took. That leaves out the snapshots that it pushes, as a connection's goroutine would.
func startFrames[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](tb testing.TB, c contender[W, E], zombies int) func() time.Duration {
	tb.Helper()
	clock := new(testkit.Clock)
	silent := func(ctx context.Context) (transport.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	client, err := c.join(silent, clock.Now)
	testkit.Must(tb, err)
	tb.Cleanup(func() { testkit.Must(tb, client.online.Close()) })
	horde := make([]netclient.Entity[Zombie[E]], zombies)
	for i := range horde {
		if horde[i].ID = netclient.ID(i + 1); i%10 == 1 {
			horde[i].State = Zombie[E]{Prey: 1, Burning: true, Shield: netlerp.Optional[Shield]{Has: true}}
		}
	}
	frame := func() time.Duration {
		if clock.Elapsed += frameTime; clock.Elapsed/frameTime%2 == 0 {
			for i := range horde {
				horde[i].State.Pos, horde[i].State.Turn = circling(i, clock.Elapsed)
			}
			testkit.Must(tb, client.stream.Push(netclient.Snapshot[Zombie[E]]{Time: clock.Elapsed, Entities: horde}))
		}
		start := time.Now()
		err := client.frame()
		took := time.Since(start)
		testkit.Must(tb, err)
		return took
	}
	for range 120 {
		frame()
	}
	testkit.Equal(tb, "zombies drawn", client.world.Len(), zombies)
	return frame
}

// Bench times a server's tick and a client's frame, by hand and by the front door.
func Bench[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](b *testing.B, ecs ECS[W, E, R, C]) {
	b.Helper()
	for _, zombies := range []int{100, 1000, 10000} {
		for _, c := range contenders(ecs) {
			b.Run(fmt.Sprintf("tick/n=%d/%s", zombies, c.name), func(b *testing.B) {
				ticks := startTicks(b, ecs, c, zombies)
				b.ReportAllocs()
				for b.Loop() {
					ticks()
				}
			})
			b.Run(fmt.Sprintf("frame/n=%d/%s", zombies, c.name), func(b *testing.B) {
				frame, took := startFrames[W, E, R, C](b, c, zombies), time.Duration(0)
				b.ReportAllocs()
				for b.Loop() {
					took += frame()
				}
				b.ReportMetric(float64(took)/float64(b.N), "ns/op")
			})
		}
	}
}

// Costs checks what can be counted: the front door's allocations, and its bytes.
func Costs[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](t *testing.T, ecs ECS[W, E, R, C]) {
	t.Helper()
	const zombies = 1000
	var tickAllocs, frameAllocs, bytes [2]float64
	for i, c := range contenders(ecs) {
		synctest.Test(t, func(t *testing.T) {
			tickAllocs[i] = testing.AllocsPerRun(20, startTicks(t, ecs, c, zombies/10))
			frame := startFrames[W, E, R, C](t, c, zombies/10)
			frameAllocs[i] = testing.AllocsPerRun(20, func() { frame(); frame() })

			network := transport.NewMemory()
			s, move := startServer(t, ecs, c, network, zombies)
			client, err := c.join(network.Dial, nil)
			testkit.Must(t, err)
			for tick := range 120 {
				time.Sleep(frameTime)
				synctest.Wait()
				move(time.Duration(tick) * frameTime)
				testkit.Must(t, s.tick())
			}
			testkit.Must(t, client.frame())
			testkit.Equal(t, "zombies received", client.world.Len(), zombies)
			bytes[i] = float64(s.online.Stats().BytesSent)
			testkit.Must(t, client.online.Close())
		})
	}
	t.Logf("by hand and by the front door: %v bytes in 2 s, %v allocations in a tick, %v in a frame", bytes, tickAllocs, frameAllocs)
	testkit.Near(t, "bytes", bytes[1], bytes[0], bytes[0]/10)
	testkit.Equal(t, "allocations in a tick", tickAllocs[1], 0)
	testkit.Equal(t, "allocations in a frame", frameAllocs[1], 0)
}
