package online_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

var seeds = flag.Int("seeds", 2, "how many seeds the tests of flow control try")

// churn returns cargo of n crates, in which every byte changes at every tick.
func (g *game) churn(n int) func() []netclient.Entity[crate] {
	return func() []netclient.Entity[crate] {
		var s netclient.Snapshot[crate]
		var c crate
		for i := range c.Goods {
			c.Goods[i] = uint64(byte(g.ticks+i)) * 0x0101010101010101
		}
		for id := range netclient.ID(n) {
			s.Add(id, c)
		}
		return s.Entities
	}
}

func percentile(arrivals []arrival, p float64) time.Duration {
	var delays []time.Duration
	for _, a := range arrivals {
		delays = append(delays, a.at-a.stamp)
	}
	slices.Sort(delays)
	return delays[int(p*float64(len(delays)))]
}

func sentShare(s online.ServerStats) float64 { return float64(s.Sent) / float64(s.Sent+s.Skipped) }

// disguised has a server take its connections for those of another kind, from the address 192.0.2.7.
type disguised struct {
	transport.Listener
	kind transport.Kind
}

type disguisedConn struct {
	transport.Conn
	kind transport.Kind
}

func (l disguised) Accept(ctx context.Context) (transport.Conn, error) {
	c, err := l.Listener.Accept(ctx)
	return disguisedConn{c, l.kind}, err
}

func (c disguisedConn) Kind() transport.Kind { return c.kind }

func (disguisedConn) RemoteAddr() netip.Addr { return netip.MustParseAddr("192.0.2.7") }

func TestAHealthyClientIsNotThinned(t *testing.T) {
	noisy := netsim.Profile{Jitter: 40 * ms, StallEvery: 500 * ms, Stall: 60 * ms} // a busy machine
	both := noisy
	both.Latency, both.Loss = 25*ms, 0.08
	for _, c := range []struct {
		name         string
		link         netsim.Profile
		every, ships int
	}{
		{"lossy", preset(t, "lossy"), 2, 50},
		{"lossy at 60 Hz", preset(t, "lossy"), 1, 30},
		{"wifi", preset(t, "wifi"), 1, 50},
		{"mobile", preset(t, "mobile"), 2, 30},
		{"tcp", preset(t, "tcp"), 2, 50},
		{"bad", preset(t, "bad"), 2, 30},
		{"far", netsim.Profile{Latency: 300 * ms, Jitter: 10 * ms}, 2, 50},
		{"noisy", noisy, 2, 50},
		{"noisy and lossy", both, 2, 30},
	} {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprintf("%s,seed=%d", c.name, seed), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					memory := transport.NewMemory()
					g := newGameOn(t, disguised{memory, transport.KindWebTransport}, memory.Dial, online.ServerConfig{}) // the strictest
					g.every, g.onTick = c.every, func() { g.circle(c.ships) }
					p, _ := g.joinOver(c.link, seed)
					p.input = walk
					g.run(20 * time.Second)
					t.Logf("sent %.1f%%, of %d B", 100*sentShare(g.Stats()), g.Stats().BytesSent/g.Stats().Sent)
					within(t, "share sent", sentShare(g.Stats()), 0.97, 1)
				})
			})
		}
	}
}

func TestTicksThatBunchUpAreAllSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.joinDirect()
		luck := rand.New(rand.NewPCG(1, 1))
		for g.now < 10*time.Second {
			time.Sleep(time.Duration(luck.Int64N(int64(100 * ms))))
			for g.now+tick <= time.Since(g.start) {
				g.tick(g.now + tick)
			}
		}
		within(t, "snapshots sent", g.Stats().Sent, 295, 305)
	})
}

// bottleneck lets a client receive so many bytes a second. The rest queue up.
func bottleneck(dial transport.Dialer, rate *atomic.Int64) transport.Dialer {
	return tapped(dial, func(c *tap) {
		c.receive = func() ([]byte, error) {
			message, err := c.Conn.Receive(context.Background())
			time.Sleep(time.Duration(len(message)) * time.Second / time.Duration(rate.Load()))
			return message, err
		}
	})
}

func TestANarrowLinkGetsFewerFreshSnapshotsUntilItWidens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.every, g.cargo = 1, g.churn(1)
		var rate atomic.Int64
		rate.Store(20_000)
		p := g.join(bottleneck(g.dial, &rate), online.ClientConfig{})
		g.run(30 * time.Second)
		narrow := p.between(10*time.Second, 30*time.Second)
		t.Logf("%d snapshots in 20 s, median age %v, p95 %v", len(narrow), percentile(narrow, 0.5), percentile(narrow, 0.95))
		within(t, "snapshots in 20 s", len(narrow), 14*20, 20*20)
		within(t, "p95 age", percentile(narrow, 0.95), 0, 400*ms)

		rate.Store(1e9)
		g.run(7 * time.Second)
		within(t, "snapshots in the last 2 s", len(p.between(g.now-2*time.Second, g.now)), 119, 121)
	})
}

// A run of losses does this to QUIC: it waits out one timeout, sends a packet, and waits twice as long.
func TestUpToThreeStallsInARowAreNotTakenForANarrowLink(t *testing.T) {
	for n := range 3 * 8 {
		count, first := 1+n/8, 100+n%8 // at each point of a round
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.every, g.cargo = 1, g.churn(1)
			stalls, last := map[int]time.Duration{}, first+count-1
			var stalled time.Duration
			for i := range count {
				stalls[first+i] = 250 * ms << i
				stalled += stalls[first+i]
			}
			received := 0
			p := g.join(tapped(g.dial, func(c *tap) {
				c.receive = func() ([]byte, error) {
					message, err := c.Conn.Receive(context.Background())
					for received++; err == nil && received > last && received < last+19; received++ {
						message, err = c.Conn.Receive(context.Background()) // those behind them are lost
					}
					time.Sleep(stalls[received])
					return message, err
				}
			}), online.ClientConfig{})
			p.input = walk
			g.run(2850*ms + stalled)
			within(t, "snapshots in the second after the stalls", len(p.between(g.now-time.Second, g.now)), 58, 61)
		})
	}
}

func TestALongerRouteIsNotTakenForAQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.cargo = g.churn(1)
		p, sim := g.joinOver(netsim.Profile{Latency: 20 * ms}, 1)
		g.run(5 * time.Second)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Latency: 220 * ms}))
		g.run(6 * time.Second)
		within(t, "snapshots in the first 4 s", len(p.between(5*time.Second, 9*time.Second)), 80, 120)
		within(t, "snapshots in the next 2 s", len(p.between(9*time.Second, 11*time.Second)), 59, 61)
		testkit.Near(t, "round trip", p.Status().RoundTrip, 440*ms, 2*ms)
	})
}

func TestAClientThatStopsReadingHarmsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.cargo = g.churn(20) // enough to fill the connection's buffer, and block Send
		var deaf atomic.Bool
		release := make(chan struct{})
		defer close(release)
		stuck := g.join(tapped(g.dial, func(c *tap) {
			c.receive = func() ([]byte, error) {
				if deaf.Load() {
					<-release
				}
				return c.Conn.Receive(context.Background())
			}
		}), online.ClientConfig{Timeout: time.Hour})
		stuck.input = walk
		g.run(time.Second)
		healthy := g.joinDirect()
		g.run(time.Second)

		deaf.Store(true)
		from, ticks, sent := g.now, g.ticks, g.Stats().Sent
		g.run(9 * time.Second)
		testkit.Equal(t, "time that the ticks took", g.now-from, time.Duration(g.ticks-ticks)*tick)
		got := healthy.between(from+1, g.now)
		within(t, "the other's snapshots", len(got), 269, 271)
		testkit.Equal(t, "the other's delay", percentile(got, 0.999), 0)
		within(t, "snapshots for the stuck one", int(g.Stats().Sent-sent)-len(got), 1, 10)

		g.run(2 * time.Second)
		testkit.Equal(t, "left", len(g.left), 1)
		wantError(t, g.left[0].Err(), online.ErrTimeout, "10s")
		testkit.Equal(t, "the other's state", healthy.Status().State, online.Connected)
	})
}

func TestInAnOutageAClientHoldsInputBackAndThenProbes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p, sim := g.joinOver(netsim.Profile{}, 1)
		p.input = walk
		g.run(time.Second)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1}))
		sentIn := func(d time.Duration) uint64 {
			before := p.Status().BytesSent
			g.run(d)
			return p.Status().BytesSent - before
		}
		g.run(500 * ms)
		testkit.Equal(t, "bytes sent from 0.5 s to 1.9 s", sentIn(1400*ms), 0)
		g.run(100 * ms)
		const emptyReport = 7
		within(t, "probes in the third second", sentIn(time.Second)/emptyReport, 37, 40)
	})
}

func TestOverWebSocketALongRoundTripCostsNoBytesAndALossIsSurvived(t *testing.T) {
	var cost []uint64
	for _, latency := range []time.Duration{0, 150 * ms} {
		synctest.Test(t, func(t *testing.T) {
			memory := transport.NewMemory()
			g := newGameOn(t, disguised{memory, transport.KindWebSocket}, memory.Dial, online.ServerConfig{})
			p, sim := g.joinOver(netsim.Profile{Latency: latency}, 1)
			g.run(time.Second)
			sent := 0
			g.onTick = func() {
				testkit.Must(t, notes.Broadcast(g.Server, note{int32(sent), strings.Repeat("x", 100)}))
				sent++
			}
			g.run(3 * time.Second)
			cost = append(cost, g.Stats().BytesSent)

			testkit.Must(t, sim.SetProfile(awful))
			g.run(3 * time.Second)
			g.onTick = nil
			g.run(2 * time.Second)
			var heard []int
			for _, e := range p.notes {
				heard = append(heard, int(e.Value.N))
			}
			wantCounting(t, "events", heard, sent)
		})
	}
	within(t, "bytes on the long round trip", cost[1], cost[0]*9/10, cost[0]*11/10)
}
