//go:build !js

package online_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const oneWay = 50 * ms

// A lossyUDP drops packets below QUIC, in both directions, so that congestion control sees it.
type lossyUDP struct {
	simnet.PerfectRouter
	mu   sync.Mutex
	loss float64
	luck map[string]*rand.Rand // by sender
}

func (u *lossyUDP) setLoss(loss float64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.loss = loss
}

func (u *lossyUDP) SendPacket(p simnet.Packet) error {
	u.mu.Lock()
	lost := u.luck[p.From.String()].Float64() < u.loss
	u.mu.Unlock()
	if lost {
		return nil
	}
	return u.PerfectRouter.SendPacket(p)
}

// overWebTransport returns a game that publishes 1,000 B at 60 Hz, and a player 100 ms of round trip away.
func overWebTransport(t *testing.T, seed uint64, playing bool) (*game, *player, *lossyUDP) {
	t.Helper()
	udp := &lossyUDP{luck: map[string]*rand.Rand{}}
	network := &simnet.Simnet{Router: udp}
	t.Cleanup(func() { network.Close() })
	socket := func(host byte) net.PacketConn {
		addr := &net.UDPAddr{IP: net.IPv4(192, 0, 2, host), Port: 443}
		udp.luck[addr.String()] = rand.New(rand.NewPCG(seed, uint64(host)))
		return network.NewEndpoint(addr, simnet.NodeBiDiLinkSettings{Latency: oneWay})
	}
	serverSocket, clientSocket := socket(1), socket(2)

	listener, err := transport.Listen("", transport.ListenConfig{PacketConn: serverSocket})
	testkit.Must(t, err)
	dial, err := transport.NewDialer(listener.Addr().String(), transport.DialConfig{
		Kind:            transport.KindWebTransport,
		CertificateHash: listener.CertificateHash(),
		ListenPacket:    func() (net.PacketConn, error) { return clientSocket, nil },
	})
	testkit.Must(t, err)

	g := newGameOn(t, listener, dial, online.ServerConfig{})
	g.every, g.cargo = 1, g.churn(1)
	p := g.joinDirect()
	if playing {
		p.input = walk
	}
	g.run(time.Second)
	testkit.Equal(t, "transport", p.Status().Kind, transport.KindWebTransport)
	return g, p, udp
}

// eachWebTransport runs a test for a player and a spectator, on several seeds.
func eachWebTransport(t *testing.T, test func(*testing.T, *game, *player, *lossyUDP)) {
	t.Helper()
	for seed := range uint64(*seeds) {
		for _, playing := range []bool{true, false} {
			t.Run(fmt.Sprintf("seed=%d,playing=%t", seed, playing), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					g, p, udp := overWebTransport(t, seed, playing)
					test(t, g, p, udp)
					testkit.Equal(t, "connections", p.Status().Connections, 1)
				})
			})
		}
	}
}

func TestWebTransportLossDoesNotTurnIntoDelay(t *testing.T) {
	eachWebTransport(t, func(t *testing.T, g *game, p *player, udp *lossyUDP) { //nolint:thelper // the test itself
		const span = 20 * time.Second
		udp.setLoss(0.1)
		from := g.now
		g.run(span)

		arrivals := p.between(from, from+span)
		p95, rate := percentile(arrivals, 0.95)-oneWay, float64(len(arrivals))/span.Seconds()
		size := g.Stats().BytesSent / g.Stats().Sent
		t.Logf("p95 extra delay %v, %.1f snapshots a second of %d B", p95.Round(ms/10), rate, size)
		within(t, "snapshot size", size, 1000, 1100)
		within(t, "p95 extra delay", p95, 0, 30*ms)
		within(t, "snapshots a second", rate, 17, 60)
	})
}

func TestWebTransportIsCurrentSoonAfterAnOutage(t *testing.T) {
	for _, loss := range []float64{0, 0.1} {
		t.Run(fmt.Sprint("loss=", loss), func(t *testing.T) {
			eachWebTransport(t, func(t *testing.T, g *game, p *player, udp *lossyUDP) { //nolint:thelper // the test itself
				udp.setLoss(loss)
				g.run(5 * time.Second)
				udp.setLoss(1)
				g.run(3 * time.Second)
				udp.setLoss(loss)
				back := g.now
				g.run(5 * time.Second)

				arrivals := p.between(back, g.now)
				i := slices.IndexFunc(arrivals, func(a arrival) bool { return a.at-a.stamp <= oneWay+30*ms })
				if i < 0 {
					t.Fatal("the picture is not current 5 s after the outage")
				}
				t.Logf("current again after %v, then %d snapshots", (arrivals[i].at - back).Round(ms), len(arrivals)-i)
				within(t, "time until current", arrivals[i].at-back, 0, time.Second)
				within(t, "snapshots after that", len(arrivals)-i, 60, 300)
			})
		})
	}
}

func TestLargeSnapshotsCrossLossyWebTransport(t *testing.T) {
	eachWebTransport(t, func(t *testing.T, g *game, p *player, udp *lossyUDP) { //nolint:thelper // the test itself
		udp.setLoss(0.1)
		g.cargo = g.churn(10)
		g.run(20 * time.Second)
		arrivals := p.between(g.now-10*time.Second, g.now)
		within(t, "snapshots of 10 kB in 10 s", len(arrivals), 5, 600)
		t.Logf("%d snapshots in 10 s, of median age %v", len(arrivals), percentile(arrivals, 0.5))
		within(t, "median age", percentile(arrivals, 0.5), 0, 1500*ms)
	})
}
