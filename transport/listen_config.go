//go:build !js

package transport

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

// ListenConfig holds the options of [Listen] and [Mount]. The zero value works.
type ListenConfig struct {
	// TLS holds the server's certificate, for both kinds. Nil generates one,
	// which clients pin by its hash, and allows plaintext on loopback.
	TLS *tls.Config

	// Plaintext allows unencrypted HTTP and WebSocket from any host, as behind a
	// proxy that terminates TLS, or on a trusted network.
	Plaintext bool

	// Origins lists the web pages that may connect besides those served from
	// this address, as path.Match patterns: "https://*.example.com".
	Origins []string

	// Prefix, such as "/game", goes before the transport's routes, and at the
	// end of the address that clients dial. A proxy or router may strip it.
	Prefix string

	// Handler serves HTTP over TCP on every path but the transport's own:
	// /netlerp/connect, /netlerp/certificate and /netlerp/health. Nil answers 404.
	// An [http.ServeMux] with a pattern for /netlerp/health serves that too.
	Handler http.Handler

	// MaxConns limits the open connections of both kinds together. One more
	// is closed at once, with the reason "server full". Zero means 1024.
	MaxConns int

	// MaxConnsPerAddr limits them likewise for each client address, as
	// [RemoteAddr] reports it. An IPv6 /64 counts as one address. Zero means
	// no such limit.
	MaxConnsPerAddr int

	// TrustedProxies lists the networks of the server's own HTTP proxies. For
	// a request from one of them, the client's address is the last in
	// X-Forwarded-For that is not itself a trusted proxy's.
	TrustedProxies []netip.Prefix

	// HandshakeTimeout is how long a client has for TLS and its HTTP request.
	// Zero means 10 seconds.
	HandshakeTimeout time.Duration

	// PacketConn replaces the sockets, for instance with a simulated one. The
	// listener then ignores its address, opens no TCP port, and closes
	// PacketConn when it closes.
	PacketConn net.PacketConn
}

func (c ListenConfig) check() error {
	_, prefixOK := parsePrefix(c.Prefix)
	switch {
	case c.MaxConns < 0:
		return fmt.Errorf("MaxConns is negative: %d", c.MaxConns)
	case c.MaxConnsPerAddr < 0:
		return fmt.Errorf("MaxConnsPerAddr is negative: %d", c.MaxConnsPerAddr)
	case c.HandshakeTimeout < 0:
		return fmt.Errorf("HandshakeTimeout is negative: %v", c.HandshakeTimeout)
	case c.TLS != nil && len(c.TLS.Certificates) == 0 && c.TLS.GetCertificate == nil && c.TLS.GetConfigForClient == nil:
		return errors.New("TLS has no certificate; leave it nil to generate one")
	case !prefixOK:
		return fmt.Errorf("the Prefix %q: want a clean path that needs no escaping, such as /game", c.Prefix)
	}
	for i, network := range c.TrustedProxies {
		if !network.IsValid() {
			return fmt.Errorf("TrustedProxies[%d] is not a network, such as 127.0.0.1/32", i)
		}
	}
	for _, pattern := range c.Origins {
		if err := checkOriginPattern(pattern); err != nil {
			return err
		}
	}
	return unit.Check("HandshakeTimeout", c.HandshakeTimeout)
}

// withDefaults returns a copy that shares no slice with the caller's.
func (c ListenConfig) withDefaults() ListenConfig {
	c.MaxConns = cmp.Or(c.MaxConns, 1024)
	c.HandshakeTimeout = cmp.Or(c.HandshakeTimeout, 10*time.Second)
	c.Prefix, _ = parsePrefix(c.Prefix)
	c.Origins, c.TrustedProxies = slices.Clone(c.Origins), slices.Clone(c.TrustedProxies)
	return c
}
