package online_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// Both ends share the types, the step function and the schema.
type (
	Runner struct{ X float64 }
	Stride struct{ DX float64 }
	Finish struct{ Winner netclient.ID }
)

var (
	Race     = online.NewSchema("race/1")
	Runners  = online.DeclareStream[Runner](Race, "runners", nil)
	Finishes = online.DeclareEvents[Finish](Race, "finishes", nil)
	Strides  = online.DeclareInput[Stride](Runners, "strides", nil)
)

func run(r Runner, s Stride) Runner { return Runner{r.X + min(max(s.DX, -1), 1)} }

func serve(ctx context.Context, listener transport.Listener) error {
	server, err := online.Serve(Race, listener, online.ServerConfig{})
	if err != nil {
		return err
	}
	defer server.Close()

	world := map[netclient.ID]Runner{}
	start, ticks := time.Now(), time.Tick(time.Second/60)
	for ctx.Err() == nil {
		joined, left := server.Tick((<-ticks).Sub(start))
		for _, peer := range joined {
			Strides.Assign(peer, peer.ID())
		}
		for _, peer := range left {
			delete(world, peer.ID())
		}
		var snapshot netclient.Snapshot[Runner]
		for peer := range server.Peers() {
			id := peer.ID()
			for input := range Strides.Due(peer) {
				if world[id] = run(world[id], input.Value); world[id].X == 10 {
					check(Finishes.Broadcast(server, Finish{id}))
				}
			}
			snapshot.Add(id, world[id])
		}
		check(server.Publish(Runners.Update(snapshot.Entities, nil)))
	}
	return nil
}

func play(dial transport.Dialer) {
	timeline, err := netclient.New(netclient.Config{})
	check(err)
	sys, finished := systems.New(timeline), false
	runners := netclient.NewStream(timeline, func(a, b Runner, t float64) Runner { return Runner{blend.Float(a.X, b.X, t)} })
	finishes := netclient.NewEvents(timeline, func(e netclient.Event[Finish]) {
		fmt.Println("runner", e.Value.Winner, "wins")
		finished = true
	})
	me, err := netclient.NewPredictor(runners, run, func(a, b Runner) bool { return math.Abs(a.X-b.X) < 0.01 }, netclient.PredictorConfig{})
	check(err)

	client, err := online.Connect(Race, dial, timeline, online.ClientConfig{}, Runners.Feed(runners), Finishes.Feed(finishes))
	check(err)
	defer client.Close()

	for ticks := time.Tick(time.Second / 60); !finished; <-ticks {
		sys.Network() // in Update
		if id, ok := Strides.Entity(client); ok {
			me.Control(id)
			me.Step(Stride{DX: 1})
			check(Strides.SendPending(client, me.Pending()))
		}
		sys.Render() // in Draw
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A whole game: a race to X = 10. For a real network, use transport.Listen and transport.NewDialer.
func Example() {
	network := transport.NewMemory()
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		play(network.Dial)
		stop()
	}()
	check(serve(ctx, network))
	// Output: runner 1 wins
}
