//go:build !js

package transport_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

// A blockedSocket is behind a firewall that drops UDP without a word.
type blockedSocket struct{ net.PacketConn }

func (blockedSocket) WriteTo(p []byte, _ net.Addr) (int, error) { return len(p), nil }
func (blockedSocket) SetReadBuffer(int) error                   { return nil }
func (blockedSocket) SetWriteBuffer(int) error                  { return nil }

func blockedUDP() (net.PacketConn, error) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	return blockedSocket{socket}, err
}

func noUDP() (net.PacketConn, error) { return nil, errors.New("no UDP here") }

func TestAutomaticDialPicksTheBestKindThatWorks(t *testing.T) {
	for name, c := range map[string]struct {
		socket func() (net.PacketConn, error)
		want   transport.Kind
	}{
		"UDP works":      {nil, transport.KindWebTransport},
		"UDP is dropped": {blockedUDP, transport.KindWebSocket},
		"no UDP socket":  {noUDP, transport.KindWebSocket},
	} {
		t.Run(name, func(t *testing.T) {
			l := listen(t, transport.ListenConfig{})
			client, server := connect(t, l, dialer(t, l.Addr().String(), transport.DialConfig{ListenPacket: c.socket}))
			testkit.Equal(t, "kind", client.Kind(), c.want)
			wantDelivery(t, client, server, "hello")
		})
	}
}

func TestForcedKindDoesNotFallBack(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	_, err := dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebTransport, ListenPacket: noUDP})(patience(t))
	wantMention(t, err, "no UDP here")
}

func TestFailedAutomaticDialGivesBothCauses(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	l.Close()
	_, err := dialer(t, l.Addr().String(), transport.DialConfig{CertificateHash: l.CertificateHash(), ListenPacket: noUDP})(patience(t))
	wantMention(t, err, "webtransport: no UDP here; websocket: ")
}

func TestDialEndsWithItsContext(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	ctx, cancel := context.WithCancel(t.Context())
	_, err := dialer(t, l.Addr().String(), transport.DialConfig{ListenPacket: func() (net.PacketConn, error) {
		defer cancel()
		return blockedUDP()
	}})(ctx)
	wantIs(t, err, context.Canceled)
}

func TestDialerFollowsARestartedServer(t *testing.T) {
	for _, kind := range networkKinds {
		first := listen(t, transport.ListenConfig{})
		d := dialer(t, first.Addr().String(), transport.DialConfig{Kind: kind})
		connect(t, first, d)
		first.Close()
		second := listenAt(t, first.Addr().String(), transport.ListenConfig{})
		testkit.Equal(t, "certificate is new", second.CertificateHash() != first.CertificateHash(), true)
		client, server := connect(t, second, d)
		wantDelivery(t, client, server, "back")
	}
}

func TestDialSurvivesANewCertificateAfterTheHashWasFetched(t *testing.T) {
	first := listen(t, transport.ListenConfig{})
	restarted := false
	dial(t, dialer(t, first.Addr().String(), transport.DialConfig{
		Kind: transport.KindWebTransport,
		ListenPacket: func() (net.PacketConn, error) {
			if !restarted {
				restarted = true
				first.Close()
				listenAt(t, first.Addr().String(), transport.ListenConfig{})
			}
			return net.ListenPacket("udp", "127.0.0.1:0")
		},
	}))
}

func TestAddressForms(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	_, port, _ := net.SplitHostPort(l.Addr().String())
	for _, addr := range []string{"localhost:" + port, "http://127.0.0.1:" + port + "/"} {
		for _, kind := range networkKinds {
			dial(t, dialer(t, addr, transport.DialConfig{Kind: kind}))
		}
	}
}

func TestBadDialerOptionsAreNamed(t *testing.T) {
	for _, addr := range []string{"", "localhost", ":80", "localhost:0", "localhost:65536", "ws://localhost:1", "https://localhost//game", "https://localhost/a/../b", "https://localhost/a b", "me@localhost:1", "localhost:1?x"} {
		_, err := transport.NewDialer(addr, transport.DialConfig{})
		wantMention(t, err, "want host:port")
	}
	hash := strings.Repeat("ab", 32)
	for want, config := range map[string]transport.DialConfig{
		`kind is "memory"`:      {Kind: transport.KindMemory},
		"64 hexadecimal digits": {CertificateHash: "abcd"},
		"exclude each other":    {CertificateHash: hash, TLS: &tls.Config{}},
		"plaintext":             {CertificateHash: hash},
	} {
		_, err := transport.NewDialer("http://localhost:1", config)
		wantMention(t, err, want)
	}
}

func TestBadListenOptionsAreNamed(t *testing.T) {
	for want, config := range map[string]transport.ListenConfig{
		"MaxConns":           {MaxConns: -1},
		"MaxConnsPerAddr":    {MaxConnsPerAddr: -1},
		"TrustedProxies[0]":  {TrustedProxies: make([]netip.Prefix, 1)},
		`Prefix "game"`:      {Prefix: "game"},
		`Prefix "/a?b"`:      {Prefix: "/a?b"},
		"HandshakeTimeout":   {HandshakeTimeout: -1},
		"no certificate":     {TLS: &tls.Config{}},
		`"example.com"`:      {Origins: []string{"example.com"}},
		`"https://a.test/"`:  {Origins: []string{"https://a.test/"}},
		`"https://[a-.test"`: {Origins: []string{"https://[a-.test"}},
	} {
		_, err := transport.Listen("127.0.0.1:0", config)
		wantMention(t, err, want)
	}
}

func TestListenNeedsBothPortsAndKeepsNeither(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	addr := l.Addr().String()
	l.Close()
	taken, err := net.ListenPacket("udp", addr)
	testkit.Must(t, err)
	_, err = transport.Listen(addr, transport.ListenConfig{})
	wantMention(t, err, "listen udp")
	taken.Close()
	listenAt(t, addr, transport.ListenConfig{})
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	resp, err := client.Get(url)
	testkit.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	testkit.Must(t, err)
	return resp.StatusCode, string(text)
}

func TestHandlerServesOtherRoutes(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) })
	l := listen(t, transport.ListenConfig{Handler: echo})
	_, body := get(t, "http://"+l.Addr().String()+"/game.wasm")
	testkit.Equal(t, "page", body, "/game.wasm")
	_, body = get(t, "http://"+l.Addr().String()+"/netlerp/certificate")
	testkit.Equal(t, "hash", body, l.CertificateHash())

	status, _ := get(t, "http://"+listen(t, transport.ListenConfig{}).Addr().String())
	testkit.Equal(t, "status with no handler", status, http.StatusNotFound)
}
