//go:build !js

package transport

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// parseIP reads an IP address with or without a port, and returns the zero
// address for anything else. It drops what would make one host look like two.
func parseIP(text string) netip.Addr {
	ip, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}

func (c ListenConfig) isTrustedProxy(ip netip.Addr) bool {
	return slices.ContainsFunc(c.TrustedProxies, func(network netip.Prefix) bool { return network.Contains(ip) })
}

// clientAddr follows X-Forwarded-For backwards for as long as a trusted proxy
// wrote it. What stands before that is the client's own text.
func (c ListenConfig) clientAddr(r *http.Request) netip.Addr {
	client := parseIP(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		previous := parseIP(strings.TrimSpace(hop))
		if !c.isTrustedProxy(client) || !previous.IsValid() {
			break
		}
		client = previous
	}
	return client
}
