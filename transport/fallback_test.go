//go:build !js

package transport_test

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func TestFetchedPinThatFailsGoesOnToWebSocket(t *testing.T) {
	// As behind a proxy whose own HTTP/3 has the UDP port.
	l := mount(t, "", transport.ListenConfig{})
	site, udp := ownServer(t, l)
	site.Start()
	mount(t, "", transport.ListenConfig{PacketConn: udp})

	client, server := connect(t, l, dialer(t, site.URL, transport.DialConfig{}))
	testkit.Equal(t, "kind", client.Kind(), transport.KindWebSocket)
	wantDelivery(t, client, server, "hello")

	_, err := dialer(t, site.URL, transport.DialConfig{Kind: transport.KindWebTransport})(patience(t))
	wantIs(t, err, transport.ErrCertificate)
}

func TestGivenPinThatFailsNeverGoesOnToWebSocket(t *testing.T) {
	serverTLS, _ := authority(t, tomorrow())
	site, udp := ownServer(t, mount(t, "", transport.ListenConfig{}))
	site.TLS = &tls.Config{Certificates: serverTLS.Certificates}
	site.StartTLS()
	mount(t, "", transport.ListenConfig{PacketConn: udp})

	pin := hashOf(serverTLS)
	dial(t, dialer(t, site.URL, transport.DialConfig{Kind: transport.KindWebSocket, CertificateHash: pin}))
	_, err := dialer(t, site.URL, transport.DialConfig{CertificateHash: pin})(patience(t))
	wantIs(t, err, transport.ErrCertificate)
}

func TestCertificateRouteMayAnswerWithNoContent(t *testing.T) {
	serverTLS, clientTLS := authority(t, tomorrow())
	mux := http.NewServeMux()
	site, udp := ownServer(t, mux)
	l := mount(t, "", transport.ListenConfig{TLS: serverTLS, PacketConn: udp})
	mux.Handle("/", l)
	mux.HandleFunc("/netlerp/certificate", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.TLS = &tls.Config{Certificates: serverTLS.Certificates}
	site.StartTLS()
	for _, kind := range everyChoice {
		connect(t, l, dialer(t, site.URL, transport.DialConfig{Kind: kind, TLS: clientTLS}))
	}
}

// resolveEveryNameTo replaces DNS, for the length of the test.
func resolveEveryNameTo(t *testing.T, ipv4, ipv6 netip.Addr) {
	t.Helper()
	records := map[dnsmessage.Type]dnsmessage.ResourceBody{
		dnsmessage.TypeA:    &dnsmessage.AResource{A: ipv4.As4()},
		dnsmessage.TypeAAAA: &dnsmessage.AAAAResource{AAAA: ipv6.As16()},
	}
	answer := func(conn net.Conn) { // on a stream, two bytes of length precede a message
		defer conn.Close()
		query := make([]byte, 512)
		var m dnsmessage.Message
		if n, err := conn.Read(query); err != nil || m.Unpack(query[2:n]) != nil {
			return
		}
		q := m.Questions[0]
		m.Response, m.Authoritative = true, true
		m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: records[q.Type]}}
		reply, _ := m.Pack()
		_, _ = conn.Write(append([]byte{0, byte(len(reply))}, reply...))
	}
	system := net.DefaultResolver
	t.Cleanup(func() { net.DefaultResolver = system })
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answer(server)
		return client, nil
	}}
}

func TestNameWithBothFamiliesConnectsToWhicheverAnswers(t *testing.T) {
	resolveEveryNameTo(t, loopback, netip.IPv6Loopback())
	for _, answering := range []netip.Addr{loopback, netip.IPv6Loopback()} {
		t.Run(answering.String(), func(t *testing.T) {
			l, err := transport.Listen(netip.AddrPortFrom(answering, 0).String(), transport.ListenConfig{})
			if err != nil && answering.Is6() {
				t.Skipf("this machine has no IPv6 loopback: %v", err)
			}
			testkit.Must(t, err)
			defer l.Close()
			_, port, _ := net.SplitHostPort(l.Addr().String())
			for _, kind := range networkKinds {
				dial(t, dialer(t, "http://game.test:"+port, transport.DialConfig{Kind: kind}))
				wantAcceptedFrom(t, l, answering.String())
			}
		})
	}
}

// withSilentIPv4 runs a test in virtual time, with a server whose name also has an IPv4 address where nothing answers.
func withSilentIPv4(t *testing.T, test func(*testing.T, *virtualNet, *transport.NetListener)) {
	t.Helper()
	ipv6 := netip.MustParseAddr("2001:db8::1")
	resolveEveryNameTo(t, netip.MustParseAddr("192.0.2.200"), ipv6)
	_, err := net.LookupHost("game.test") // the first lookup makes global channels, which must not belong to a bubble
	testkit.Must(t, err)
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		test(t, v, listen(t, transport.ListenConfig{PacketConn: v.socketAt(ipv6)}))
	})
}

func TestSilentIPv4CostsAQuarterOfASecond(t *testing.T) {
	withSilentIPv4(t, func(t *testing.T, v *virtualNet, l *transport.NetListener) {
		t.Helper()
		timeToDial := func(addr string) time.Duration {
			start := time.Now()
			dial(t, dialer(t, addr, transport.DialConfig{Kind: transport.KindWebTransport, CertificateHash: l.CertificateHash(), ListenPacket: v.socket}))
			return time.Since(start)
		}
		testkit.Near(t, "extra time", timeToDial("game.test:443")-timeToDial(l.Addr().String()), 250*time.Millisecond, 5*time.Millisecond)
	})
}

func TestOneSocketOfTheGamesServesBothAddressesOfAName(t *testing.T) {
	withSilentIPv4(t, func(t *testing.T, v *virtualNet, l *transport.NetListener) {
		t.Helper()
		client, server := connect(t, l, dialer(t, "game.test:443", transport.DialConfig{
			Kind: transport.KindWebTransport, CertificateHash: l.CertificateHash(), ListenPacket: sync.OnceValues(v.socket),
		}))
		wantDelivery(t, client, server, "hello")
	})
}

func TestSilentServerIsNotBlamedOnACertificateOrOrigin(t *testing.T) {
	stopped := listen(t, transport.ListenConfig{})
	stopped.Close()
	hung, _ := ownServer(t, nil) // its sockets are open, and nothing reads them
	proxy, _ := ownServer(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(w, "<html>The origin server is down</html>")
	}))
	proxy.Start()

	for name, addr := range map[string]string{
		"stopped":        stopped.Addr().String(),
		"hung":           hung.Listener.Addr().String(),
		"hung, with TLS": "https://" + hung.Listener.Addr().String(),
		"behind a proxy": proxy.URL,
	} {
		t.Run(name, func(t *testing.T) {
			for _, kind := range everyChoice {
				ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
				_, err := dialer(t, addr, transport.DialConfig{Kind: kind})(ctx)
				cancel()
				wantIs(t, err, transport.ErrNoAnswer)
				if text := err.Error(); strings.Contains(text, "certificate") || strings.Contains(text, "origin") {
					t.Errorf("error = %v", err)
				}
			}
		})
	}
}
