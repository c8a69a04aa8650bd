package online_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
)

// If no connection gets more than the ticks that it has lasted, no series of them does.
func TestANewConnectionGainsNoInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		applied, ticks := 0, 0
		g.onInput = func(*online.Peer, netclient.Input[move]) { applied++ }
		g.onTick = func() {
			within(t, "inputs applied", applied, 0, ticks)
			ticks += len(g.joined)
			testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
			if g.ticks%20 == 0 {
				testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
			}
		}
		g.run(20 * time.Second)
		within(t, "inputs applied in the end", applied, ticks-2, ticks)
	})
}

func TestAServerThatLosesTicksLosesNoInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.joinDirect()
		g.run(100 * ms)
		applied, sent := 0, 0
		g.onInput = func(*online.Peer, netclient.Input[move]) { applied++ }
		for ; sent < 1800; sent++ {
			testkit.Must(t, moves.Send(p.Client, walk(), netclient.View{}))
			time.Sleep(tick)
			synctest.Wait()
			if sent < 100 || sent >= 130 { // its clock stands still for half a second
				g.tick(g.now + tick)
			}
		}
		within(t, "inputs applied", applied, sent-2, sent)
	})
}
