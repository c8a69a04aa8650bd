package online_test

import (
	"fmt"
	"maps"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

func TestPredictionIsExactWithRoundedStatesAndInputs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		driver, k := v.join("driver", preset(t, "lossy"), 1), track{}
		serve := func() { v.race(map[*online.Room]track{v.Lobby(): k}) }
		v.run(time.Second, serve)
		watcher := v.join("watcher", rtt100, 2)
		driver.input = func() pedal { return pedal{DX: 1 + math.Sin(v.now.Seconds())} }
		v.run(5*time.Second, serve)
		driver.input = nil
		v.run(2*time.Second, serve)

		predicted, _ := driver.me.State()
		seen, _ := watcher.karts.Get(1)
		testkit.Equal(t, "corrections, by ==", driver.sys.Client().Stats().Corrections, 0)
		testkit.Equal(t, "the prediction", predicted, k[1])
		within(t, "distance driven", k[1].X, 50, 200)
		testkit.Equal(t, "what the others see", seen.Y, math.Round(10*k[1].Y)/10)
		testkit.Equal(t, "that is the true place", seen.Y == k[1].Y, false)
	})
}

func kartPosition(k *kart) (x, y *float64) { return &k.X, &k.Y }

// The client draws its own kart too, which it gets unrounded, and which changes half way.
func TestTheRewindIsExactWithRoundedStates(t *testing.T) {
	for _, curves := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			past, err := netserver.NewCompensator(blendKart, func(kart) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
			testkit.Must(t, err)
			f, k := v.join("", preset(t, "lossy"), 1), track{}
			if curves {
				netclient.SetPosition(f.stream, kartPosition)
				netserver.SetPosition(past, kartPosition)
			}
			drawn := map[netclient.View]string{}
			v.run(8*time.Second, func() {
				if _, ok := pedals.Entity(f.Client); ok {
					drawn[f.stream.View()] = fmt.Sprint(maps.Collect(f.karts.All()))
					testkit.Must(t, pedals.Send(f.Client, pedal{}, f.stream.View()))
				}
				for p := range v.Peers() {
					pedals.Assign(p, netclient.ID(v.now/(4*time.Second)))
					for in := range pedals.Due(p) {
						if r := past.Rewind(in.View, karts.Sent(p)); r.Verdict == netserver.Exact {
							rewound := track{}
							for e := range r.All() {
								rewound[e.ID] = e.State
							}
							testkit.Equal(t, "rewound", fmt.Sprint(rewound), drawn[in.View])
						}
					}
				}
				for id := range netclient.ID(4) {
					y, x := math.Sincos(3*v.now.Seconds() + float64(id))
					k[id] = kart{X: 200 * x, Y: 200 * y}
				}
				if v.ticks%2 == 0 {
					testkit.Must(t, past.Record(netclient.Snapshot[kart]{Time: v.now, Entities: k.entities()}))
					testkit.Must(t, v.Publish(karts.Update(k.entities(), nil)))
				}
			})
			within(t, "exact rewinds", past.Stats().Exact, 440, 480)
		})
	}
}

func TestAGameWithNoRewindHasNoLogUntilItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{NoRewind: true})
		past, err := netserver.NewCompensator(blendKart, func(kart) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
		testkit.Must(t, err)
		f := v.join("", rtt100, 1)
		for _, want := range []netserver.Verdict{netserver.BadPair, netserver.Exact} {
			v.run(time.Second, func() {
				testkit.Must(t, past.Record(netclient.Snapshot[kart]{Time: v.now, Entities: oneKart(1, 0)}))
				testkit.Must(t, v.Publish(karts.Update(oneKart(1, 0), nil)))
			})
			testkit.Equal(t, "verdict", past.Rewind(f.stream.View(), karts.Sent(v.peers[""])).Verdict, want)
		}
	})
}
