//go:build !js

package transport_test

import (
	"crypto/tls"
	"errors"
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

const addressFull = "server full: too many connections from this address"

var (
	loopback = netip.MustParseAddr("127.0.0.1")
	proxies  = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")}
)

// forward connects as a proxy on loopback would, with these X-Forwarded-For lines.
func forward(t *testing.T, l *transport.NetListener, lines ...string) *websocket.Conn {
	t.Helper()
	conn, _, err := websocket.Dial(patience(t), "ws://"+l.Addr().String()+"/netlerp/connect", //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPHeader: http.Header{"X-Forwarded-For": lines}})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func wantAcceptedFrom(t *testing.T, l transport.Listener, want string) {
	t.Helper()
	server, err := l.Accept(patience(t))
	testkit.Must(t, err)
	testkit.Equal(t, "address", transport.RemoteAddr(server).String(), want)
}

func TestServerKnowsItsClientsAddress(t *testing.T) {
	for _, name := range everyConn {
		t.Run(name, func(t *testing.T) {
			p, want := newPair(t, name), loopback
			if p.kind == transport.KindMemory {
				want = netip.Addr{}
			}
			testkit.Equal(t, "on the server", transport.RemoteAddr(p.server), want)
			testkit.Equal(t, "on the client", transport.RemoteAddr(p.client), netip.Addr{})
			simulated := simulator(t, netsim.Profile{}, 1).Wrap(p.server)
			defer simulated.Close("")
			testkit.Equal(t, "through a Simulator", transport.RemoteAddr(simulated), want)
		})
	}
}

func TestForwardedAddressCountsOnlyFromATrustedProxy(t *testing.T) {
	for name, c := range map[string]struct {
		trusted []netip.Prefix
		lines   []string
		want    string
	}{
		"no proxy is trusted":      {nil, []string{"192.0.2.1"}, "127.0.0.1"},
		"another proxy is trusted": {proxies[1:], []string{"192.0.2.1, 10.0.0.1"}, "127.0.0.1"},
		"one proxy":                {proxies, []string{"192.0.2.1"}, "192.0.2.1"},
		"two proxies":              {proxies, []string{"192.0.2.1, 10.0.0.1"}, "192.0.2.1"},
		"the client wrote one":     {proxies, []string{"198.51.100.9,192.0.2.1"}, "192.0.2.1"},
		"on a line of its own":     {proxies, []string{"198.51.100.9", "192.0.2.1", "10.0.0.1"}, "192.0.2.1"},
		"with a port":              {proxies, []string{"[2001:db8::1]:5000"}, "2001:db8::1"},
		"IPv4 within IPv6":         {proxies, []string{"::ffff:192.0.2.1"}, "192.0.2.1"},
		"no header":                {proxies, nil, "127.0.0.1"},
		"not an address":           {proxies, []string{"198.51.100.9, unknown, 10.0.0.1"}, "10.0.0.1"},
	} {
		t.Run(name, func(t *testing.T) {
			l := listen(t, transport.ListenConfig{TrustedProxies: c.trusted})
			forward(t, l, c.lines...)
			wantAcceptedFrom(t, l, c.want)
		})
	}
}

func TestForwardedAddressDoesNotCountOverUDP(t *testing.T) {
	l := listen(t, transport.ListenConfig{TrustedProxies: proxies})
	client := webtransport.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	_, session, err := client.Dial(patience(t), "https://"+l.Addr().String()+"/netlerp/connect", //nolint:bodyclose // the body is the session
		http.Header{"X-Forwarded-For": {"192.0.2.1"}})
	testkit.Must(t, err)
	defer func() { _ = session.CloseWithError(0, "") }()
	wantAcceptedFrom(t, l, "127.0.0.1")
}

func TestAddressIsRefusedUntilOneOfItsPlacesIsFree(t *testing.T) {
	l := listen(t, transport.ListenConfig{MaxConnsPerAddr: 2})
	webTransport := dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebTransport})
	webSocket := dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebSocket})
	_, kicked := connect(t, l, webTransport)
	connect(t, l, webSocket)
	for range 30 { // more than the address's sockets, which must come back
		wantReason(t, dial(t, webTransport), addressFull)
		wantReason(t, dial(t, webSocket), addressFull)
	}
	kicked.Close("")
	connect(t, l, webSocket)
	wantReason(t, dial(t, webSocket), addressFull)
}

func TestClientsBehindAProxyAreLimitedEachOnTheirOwn(t *testing.T) {
	l := listen(t, transport.ListenConfig{MaxConnsPerAddr: 1, TrustedProxies: proxies})
	admitted := []string{"2001:db8::1", "2001:db8:0:1::1"}
	for i := range byte(30) { // more than one address's sockets
		admitted = append(admitted, netip.AddrFrom4([4]byte{192, 0, 2, i}).String())
	}
	for _, client := range admitted {
		forward(t, l, client)
		wantAcceptedFrom(t, l, client)
	}
	for _, client := range []string{"192.0.2.1", "2001:db8::2"} {
		_, _, err := forward(t, l, client).Read(patience(t))
		closed, _ := errors.AsType[websocket.CloseError](err)
		testkit.Equal(t, "reason for "+client, closed.Reason, addressFull)
	}
}

func TestOneAddressCannotHoldEveryTCPSocket(t *testing.T) {
	l := listen(t, transport.ListenConfig{MaxConnsPerAddr: 1, HandshakeTimeout: time.Hour})
	for range 2*1 + 16 {
		dialTCP(t, l)
	}
	wantHangUp(t, dialTCP(t, l))
}

func TestOneAddressCannotHoldEveryQUICConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVirtualNet(t)
		l := v.listen(t, transport.ListenConfig{MaxConnsPerAddr: 1, HandshakeTimeout: time.Hour})
		socket, _ := v.socket()
		endpoint := &quic.Transport{Conn: socket}
		defer endpoint.Close()
		open := func() error {
			_, err := endpoint.Dial(t.Context(), l.Addr(), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h3"}}, nil)
			return err
		}
		for range 2*1 + 16 {
			testkit.Must(t, open())
		}
		wantMention(t, open(), "CONNECTION_REFUSED")

		dial(t, v.dialer(t, l))
		wantAcceptedFrom(t, l, "192.0.2.3")
	})
}
