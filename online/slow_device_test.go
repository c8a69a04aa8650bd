package online_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sort"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// slowFrames returns a wrapper for connections in a page, whose one thread is busy with frames
// that take from work to 40 ms more. Messages come and go only in the 4 ms between two frames.
// For one second in eight there is no work, which shows how quick the link itself is.
func slowFrames(work time.Duration, seed uint64) func(transport.Dialer) transport.Dialer {
	const idle = 4 * ms
	luck := rand.New(rand.NewPCG(seed, 0))
	var ends []time.Duration
	for end := time.Duration(0); end < time.Minute; {
		end += idle
		if end%(8*time.Second) > time.Second {
			end += work + time.Duration(luck.Int64N(int64(40*ms)))
		}
		ends = append(ends, end)
	}
	start := time.Now()
	awaitIdle := func() {
		now := time.Since(start)
		time.Sleep(ends[sort.Search(len(ends), func(i int) bool { return ends[i]+idle > now })] - now)
	}
	return func(dial transport.Dialer) transport.Dialer {
		return tapped(dial, func(c *tap) {
			c.receive = func() ([]byte, error) {
				defer awaitIdle()
				return c.Conn.Receive(context.Background())
			}
			c.send = func(message []byte) error {
				awaitIdle()
				return c.Conn.Send(context.Background(), message)
			}
		})
	}
}

func TestASlowDevicesFramesAreNotTakenForAQueue(t *testing.T) {
	for _, link := range []string{"lan", "mobile", "bad"} {
		for _, work := range []time.Duration{60 * ms, 100 * ms} {
			for seed := range uint64(*seeds) {
				t.Run(fmt.Sprintf("%s,work=%v,seed=%d", link, work, seed), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						memory := transport.NewMemory()
						g := newGameOn(t, disguised{memory, transport.KindWebTransport}, memory.Dial, online.ServerConfig{})
						g.onTick = func() { g.circle(10) }
						sim, err := transport.NewSimulator(preset(t, link), seed)
						testkit.Must(t, err)
						// The simulator runs in the page, as the demo's does, so its timers wait for frames too.
						socket, timers := slowFrames(work, seed), slowFrames(work, ^seed)
						g.join(timers(sim.WrapDialer(socket(g.dial))), online.ClientConfig{}).input = walk
						g.run(20 * time.Second)
						within(t, "share sent", sentShare(g.Stats()), 0.9, 1)
					})
				})
			}
		}
	}
}

func TestANarrowLinkIsStillFoundThroughJitterAndSlowFrames(t *testing.T) {
	for seed := range uint64(*seeds) {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.every, g.cargo = 1, g.churn(1)
			var rate atomic.Int64
			rate.Store(20_000) // a third of what the game sends
			sim, err := transport.NewSimulator(preset(t, "mobile"), seed)
			testkit.Must(t, err)
			p := g.join(slowFrames(60*ms, seed)(sim.WrapDialer(bottleneck(g.dial, &rate))), online.ClientConfig{})
			g.run(30 * time.Second)
			narrow := p.between(10*time.Second, 30*time.Second)
			t.Logf("%d snapshots in 20 s, median age %v, p95 %v", len(narrow), percentile(narrow, 0.5), percentile(narrow, 0.95))
			within(t, "median age", percentile(narrow, 0.5), 0, 500*ms)
		})
	}
}
