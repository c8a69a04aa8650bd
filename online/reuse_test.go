package online_test

import (
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
)

func evenShips(_ *online.Peer, e netclient.Entity[ship]) bool { return e.ID%2 == 0 }

// mallocs counts the allocations of one call, with no other goroutine running beside it.
func mallocs(call func()) uint64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

func TestATickThatReleasesItsUpdatesAllocatesNothing(t *testing.T) {
	for _, visible := range []func(*online.Peer, netclient.Entity[ship]) bool{nil, evenShips} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.every, g.visible = 1, visible
			g.circle(20)
			g.joinDirect()
			g.joinOver(preset(t, "wifi"), 1)
			g.run(6 * time.Second) // until the logs of what was sent are full
			entities := g.snapshot().Entities
			var counts []uint64
			for range 41 {
				time.Sleep(tick)
				synctest.Wait()
				counts = append(counts, mallocs(func() {
					g.Tick(time.Since(g.start))
					update := ships.Update(entities, visible)
					testkit.Must(t, g.Publish(update))
					update.Release()
				}))
			}
			slices.Sort(counts)
			testkit.Equal(t, "allocations in the median tick", counts[len(counts)/2], 0)
		})
	}
}

// Every ship's state says when it is from, so a baseline that was overwritten would show.
func TestMemoryThatIsUsedAgainSpoilsNoSnapshot(t *testing.T) {
	for _, visible := range []func(*online.Peer, netclient.Entity[ship]) bool{nil, evenShips} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.every, g.visible = 1, visible
			g.joinDirect()
			g.joinOver(preset(t, "bad"), 1)
			far := preset(t, "mobile")
			far.Latency = 400 * ms
			g.joinOver(far, 2)
			checked := 0
			g.onTick = func() {
				for id := range netclient.ID(20) {
					g.world[1000+id] = ship{X: float64(g.ticks % 7), Y: float64(g.ticks%7) + float64(id)}
				}
				for _, p := range g.players {
					for id, s := range p.ships.All() {
						if id >= 1000 {
							testkit.Near(t, "a ship's Y less its X", s.Y-s.X, float64(id-1000), 1e-9)
							checked++
						}
					}
				}
			}
			g.run(10 * time.Second)
			testkit.Equal(t, "clients that left", len(g.left), 0)
			within(t, "states checked", checked, 3*10*450, 3*20*600)
		})
	}
}

func TestAnUpdateCanBePublishedUntilItIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.every = 0
		kept := ships.Update([]netclient.Entity[ship]{{ID: 7}}, nil)
		g.onTick = func() {
			other := ships.Update([]netclient.Entity[ship]{{ID: 8}}, nil)
			other.Release()
			other.Release()
			wantError(t, g.Publish(other), nil, "has been released")
			testkit.Must(t, g.Publish(kept))
		}
		early := g.joinDirect()
		g.run(time.Second)

		// The room still has it, for those who come later.
		kept.Release()
		g.onTick = func() { ships.Update([]netclient.Entity[ship]{{ID: 8}}, nil).Release() }
		late := g.joinDirect()
		g.run(time.Second)
		for _, p := range []*player{early, late} {
			testkit.Equal(t, "only ship 7 is seen", slices.Equal(p.sees(), []netclient.ID{7}), true)
		}
	})
}
