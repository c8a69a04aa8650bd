package transport

import (
	"net/netip"
	"sync"
)

// ipv6Network is how many leading bits of an IPv6 address name a subscriber,
// who is free to choose the rest.
const ipv6Network = 64

// A quota limits a count of connections, in all and for each client address.
// The zero address counts only toward the total. It is safe for concurrent use.
type quota struct {
	limit        int
	limitPerAddr int // zero for none

	mu         sync.Mutex
	used       int
	usedByAddr map[netip.Addr]int
}

func newQuota(limit, limitPerAddr int) *quota {
	return &quota{limit: limit, limitPerAddr: limitPerAddr, usedByAddr: map[netip.Addr]int{}}
}

// acquire counts one more connection, or says why not.
func (q *quota) acquire(addr netip.Addr) (refusal string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	key, limited := q.key(addr)
	switch {
	case limited && q.usedByAddr[key] >= q.limitPerAddr:
		return reasonAddressFull
	case q.used >= q.limit:
		return reasonFull
	case limited:
		q.usedByAddr[key]++
	}
	q.used++
	return ""
}

func (q *quota) release(addr netip.Addr) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used--
	if key, limited := q.key(addr); limited {
		if q.usedByAddr[key]--; q.usedByAddr[key] == 0 {
			delete(q.usedByAddr, key)
		}
	}
}

// key is what addr is counted under, if it is limited at all.
func (q *quota) key(addr netip.Addr) (key netip.Addr, limited bool) {
	if addr.Is6() {
		addr = netip.PrefixFrom(addr, ipv6Network).Masked().Addr()
	}
	return addr, addr.IsValid() && q.limitPerAddr > 0
}
