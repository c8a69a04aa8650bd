//go:build !js

package transport

import (
	"math"
	"net"
	"sync/atomic"
)

// bind opens TCP and UDP on the same port.
func bind(addr string) (*net.TCPListener, net.PacketConn, error) {
	want, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, nil, err
	}
	for triesLeft := 20; ; triesLeft-- { // a free TCP port may be taken for UDP
		tcp, err := net.ListenTCP("tcp", want)
		if err != nil {
			return nil, nil, err
		}
		udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: want.IP, Zone: want.Zone, Port: tcp.Addr().(*net.TCPAddr).Port})
		switch {
		case err == nil && want.IP.IsLoopback():
			return tcp, quiet(udp), nil
		case err == nil:
			return tcp, udp, nil
		}
		tcp.Close()
		if want.Port != 0 || triesLeft == 0 {
			return nil, nil, err
		}
	}
}

// A quota limits the TCP or the QUIC connections in any state. Beside those
// that MaxConns admits, it leaves room for handshakes, refusals, goodbyes and
// page loads.
type quota struct {
	limit int64
	used  atomic.Int64
}

func newQuota(maxConns int) *quota {
	return &quota{limit: 2*int64(min(maxConns, math.MaxInt32)) + 64}
}

func (q *quota) take() bool {
	if q.used.Add(1) > q.limit {
		q.give()
		return false
	}
	return true
}

func (q *quota) give() { q.used.Add(-1) }

func (q *quota) halfUsed() bool { return q.used.Load() >= q.limit/2 }
