package online_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

func TestPressesAreDeclaredOnceAndAllArrive(t *testing.T) {
	type keys struct {
		Aim  int32
		Fire bool
	}
	shoot := func(shots int32, in keys) int32 {
		if in.Fire {
			shots++
		}
		return shots
	}
	synctest.Test(t, func(t *testing.T) {
		schema := online.NewSchema("presses")
		guns := online.DeclareStream[int32](schema, "guns", nil)
		input := online.DeclareInput[keys](guns, "keys", nil).
			WithConfig(netserver.InputConfig{StandIn: true}).
			WithPresses(func(k *keys) *bool { return &k.Fire })
		memory, link := transport.NewMemory(), preset(t, "bad")
		server, err := online.Serve(schema, memory, online.ServerConfig{})
		testkit.Must(t, err)
		defer server.Close()
		sim, err := transport.NewSimulator(link, 1)
		testkit.Must(t, err)
		timeline := new(netclient.Client)
		stream := netclient.NewStream[int32](timeline, nil)
		me, err := netclient.NewPredictor(stream, shoot, func(a, b int32) bool { return a == b }, netclient.PredictorConfig{})
		testkit.Must(t, err)
		client, err := online.Connect(schema, sim.WrapDialer(memory.Dial), timeline, online.ClientConfig{}, guns.Feed(stream))
		testkit.Must(t, err)
		defer client.Close()

		var shots, stoodIn int32
		for n := range 1800 {
			time.Sleep(tick)
			synctest.Wait()
			switch n % 300 {
			case 250:
				testkit.Must(t, sim.SetProfile(outage))
			case 270:
				testkit.Must(t, sim.SetProfile(link))
			}
			joined, _ := server.Tick(netclient.TickTime(n, 60))
			for _, p := range joined {
				input.Assign(p, 1)
			}
			for p := range server.Peers() {
				for in := range input.Due(p) {
					if shots = shoot(shots, in.Value); in.Seq == 0 && n >= 300 {
						stoodIn++
					}
				}
			}
			testkit.Must(t, server.Publish(guns.Update([]netclient.Entity[int32]{{ID: 1, State: shots}}, nil)))
			if id, ok := input.Entity(client); ok {
				me.Control(id)
				me.Step(keys{Aim: int32(n), Fire: n >= 300 && n < 1500 && n%10 < 4})
				testkit.Must(t, input.SendPending(client, me.Pending()))
			}
		}
		predicted, _ := me.State()
		testkit.Equal(t, "shots at both ends", [2]int32{shots, predicted}, [2]int32{120, 120})
		within(t, "stand-ins", int(stoodIn), 40, 1500)
	})
}
