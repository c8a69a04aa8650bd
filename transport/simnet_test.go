//go:build !js

package transport_test

import (
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

const oneWay = 50 * time.Millisecond

// A virtualNet carries UDP in virtual time, with seeded loss.
type virtualNet struct {
	simnet.PerfectRouter
	net simnet.Simnet

	mu     sync.Mutex
	hosts  byte
	loss   float64
	random *rand.Rand
}

func newVirtualNet(t *testing.T) *virtualNet {
	t.Helper()
	v := &virtualNet{random: rand.New(rand.NewPCG(1, 1))}
	v.net.Router = v
	t.Cleanup(func() { v.net.Close() })
	return v
}

func (v *virtualNet) setLoss(loss float64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.loss = loss
}

func (v *virtualNet) SendPacket(p simnet.Packet) error {
	v.mu.Lock()
	lost := v.random.Float64() < v.loss
	v.mu.Unlock()
	if lost {
		return nil
	}
	return v.PerfectRouter.SendPacket(p)
}

func (v *virtualNet) socket() (net.PacketConn, error) {
	v.mu.Lock()
	v.hosts++
	ip := netip.AddrFrom4([4]byte{192, 0, 2, v.hosts})
	v.mu.Unlock()
	return v.socketAt(ip), nil
}

func (v *virtualNet) socketAt(ip netip.Addr) net.PacketConn {
	return v.net.NewEndpoint(&net.UDPAddr{IP: net.ParseIP(ip.String()), Port: 443}, simnet.NodeBiDiLinkSettings{Latency: oneWay})
}

func (v *virtualNet) listen(t *testing.T, config transport.ListenConfig) *transport.NetListener {
	t.Helper()
	config.PacketConn, _ = v.socket()
	return listen(t, config)
}

func (v *virtualNet) dialer(t *testing.T, l *transport.NetListener) transport.Dialer {
	t.Helper()
	return dialer(t, l.Addr().String(), transport.DialConfig{
		Kind:            transport.KindWebTransport,
		CertificateHash: l.CertificateHash(),
		ListenPacket:    v.socket,
	})
}

func listen(t *testing.T, config transport.ListenConfig) *transport.NetListener {
	t.Helper()
	return listenAt(t, "127.0.0.1:0", config)
}

func listenAt(t *testing.T, addr string, config transport.ListenConfig) *transport.NetListener {
	t.Helper()
	l, err := transport.Listen(addr, config)
	testkit.Must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func dialer(t *testing.T, addr string, config transport.DialConfig) transport.Dialer {
	t.Helper()
	d, err := transport.NewDialer(addr, config)
	testkit.Must(t, err)
	return d
}

func TestWebTransportRunsInVirtualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		time.Sleep(time.Hour) // far past the idle and handshake timeouts

		start := time.Now()
		wantDelivery(t, client, server, "ping")
		wantDelivery(t, server, client, "pong")
		testkit.Near(t, "round trip", time.Since(start), 2*oneWay, time.Millisecond)
	})
}

func TestRefusalOutlastsAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		v.setLoss(1)
		server.Close("wrong token")
		time.Sleep(time.Second)
		v.setLoss(0)
		wantReason(t, client, "wrong token")
	})
}

func TestRefusalsSurviveLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{MaxConns: 1})
		d := v.dialer(t, l)
		connect(t, l, d)
		v.setLoss(0.1)
		for range 100 {
			wantReason(t, dial(t, d), "server full")
		}
	})
}

func TestSendBlocksInAnOutageUntilItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		v.setLoss(1)
		wantIs(t, fill(t, client), context.DeadlineExceeded)

		v.setLoss(0)
		time.Sleep(5 * time.Second)
		wantDelivery(t, server, client, "still open")
	})
}

// fill sends until Send has blocked for a while.
func fill(t *testing.T, c transport.Conn) error {
	t.Helper()
	for range 100_000 {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		err := c.Send(ctx, make([]byte, transport.MaxMessage))
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}

func TestCloseIsPromptWithASilentWebTransportPeer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		v.setLoss(1)
		for end, limit := range map[transport.Conn]time.Duration{client: 250 * time.Millisecond, server: 0} {
			wantIs(t, fill(t, end), context.DeadlineExceeded)
			blocked := make(chan error)
			go func() { blocked <- end.Send(t.Context(), nil) }()
			go func() { blocked <- ending(t.Context(), end) }()
			synctest.Wait()

			start := time.Now()
			end.Close("bye")
			wantIs(t, <-blocked, net.ErrClosed)
			wantIs(t, <-blocked, net.ErrClosed)
			testkit.Equal(t, "time to close", time.Since(start), limit)
		}
		start := time.Now()
		l.Close()
		testkit.Equal(t, "time to close the listener", time.Since(start), time.Second)
	})
}

func TestDeadWebTransportPeerIsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		client, server := connect(t, l, v.dialer(t, l))
		v.setLoss(1)
		start := time.Now()
		wantMention(t, ending(t.Context(), client), "connection lost: timeout")
		wantMention(t, ending(t.Context(), server), "connection lost: timeout")
		testkit.Near(t, "time to notice", time.Since(start), 33*time.Second, 3*time.Second)
	})
}

func TestDialGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		v.setLoss(1)
		start := time.Now()
		_, err := v.dialer(t, l)(t.Context())
		wantMention(t, err, "UDP")
		wantIs(t, err, transport.ErrNoAnswer)
		testkit.Equal(t, "time to give up", time.Since(start), 10*time.Second)
	})
}

func TestGeneratedCertificateIsRenewedBeforeItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		first, hashes := v.dialer(t, l), map[string]bool{}
		for range 30 {
			hashes[l.CertificateHash()] = true
			client, server := connect(t, l, v.dialer(t, l)) // which checks the dates
			wantDelivery(t, client, server, "hello")
			client.Close("")
			time.Sleep(day)
		}
		testkit.Equal(t, "certificates in 30 days", len(hashes), 3)
		_, err := first(t.Context())
		wantIs(t, err, transport.ErrCertificate)
	})
}

func TestRenewalLeavesConnectionsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{})
		before := l.CertificateHash()
		time.Sleep(11*24*time.Hour - time.Minute)
		client, server := connect(t, l, v.dialer(t, l))
		testkit.Equal(t, "hash just before renewal", l.CertificateHash(), before)
		time.Sleep(2 * time.Minute)
		testkit.Equal(t, "renewed", l.CertificateHash() != before, true)
		wantDelivery(t, client, server, "still here")
	})
}
