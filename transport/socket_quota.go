//go:build !js

package transport

import (
	"math"
	"net/netip"
)

// socketQuota limits the TCP or the QUIC connections in any state. Beside those
// that are admitted, it leaves room for handshakes, refusals, closing
// connections and page loads.
func (c ListenConfig) socketQuota() *quota {
	withRoom := func(limit, spare int) int { return 2*min(limit, math.MaxInt32/4) + spare }
	if c.MaxConnsPerAddr == 0 {
		return newQuota(withRoom(c.MaxConns, 64), 0)
	}
	return newQuota(withRoom(c.MaxConns, 64), withRoom(c.MaxConnsPerAddr, 16))
}

// halfUsed reports whether half of either limit is in use.
func (q *quota) halfUsed(addr netip.Addr) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	key, limited := q.key(addr)
	return q.used >= q.limit/2 || limited && q.usedByAddr[key] >= q.limitPerAddr/2
}
