//go:build !js

package transport

import (
	"crypto/tls"
	"net"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// These tests are internal because a test has no second host to connect from.

func TestServerAllowsPlaintextOffLoopbackOnlyByChoice(t *testing.T) {
	local, remote := net.IPv6loopback, net.IPv4(192, 0, 2, 1)
	testkit.Equal(t, "loopback", ListenConfig{}.allowsPlaintext(local), true)
	testkit.Equal(t, "loopback, with TLS", ListenConfig{TLS: &tls.Config{}}.allowsPlaintext(local), false)
	testkit.Equal(t, "remote", ListenConfig{}.allowsPlaintext(remote), false)
	testkit.Equal(t, "remote, by choice", ListenConfig{Plaintext: true}.allowsPlaintext(remote), true)
}

func TestClientSpeaksPlaintextOffLoopbackOnlyByChoice(t *testing.T) {
	for addr, want := range map[string]string{
		"[::1]:4433":          "ws://[::1]:4433",
		"https://localhost":   "wss://localhost:443",
		"192.0.2.1:4433":      "wss://192.0.2.1:4433",
		"localhost.test:4433": "wss://localhost.test:4433",
		"http://192.0.2.1":    "ws://192.0.2.1:80",
	} {
		a, err := parseAddress(addr, false)
		testkit.Must(t, err)
		testkit.Equal(t, addr, a.url("ws", ""), want)
	}
}
