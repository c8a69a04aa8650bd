//go:build !js

package transport_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func mount(t *testing.T, udpAddr string, config transport.ListenConfig) *transport.NetListener {
	t.Helper()
	l, err := transport.Mount(udpAddr, config)
	testkit.Must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// ownServer returns a game's own HTTP server, not yet started, and a UDP socket
// on the same port.
func ownServer(t *testing.T, handler http.Handler) (*httptest.Server, net.PacketConn) {
	t.Helper()
	for {
		server := httptest.NewUnstartedServer(handler)
		t.Cleanup(server.Close)
		if udp, err := net.ListenPacket("udp", server.Listener.Addr().String()); err == nil {
			t.Cleanup(func() { udp.Close() })
			return server, udp
		}
	}
}

// A wrappedWriter is what a logging middleware passes on.
type wrappedWriter struct{ http.ResponseWriter }

func (w wrappedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A holdingWriter is like Gin's: it sends the status only when told to.
type holdingWriter struct {
	wrappedWriter
	status int
}

func (w *holdingWriter) WriteHeader(status int) { w.status = status }

func (w *holdingWriter) WriteHeaderNow() { w.ResponseWriter.WriteHeader(w.status) }

func TestWebSocketConnectsThroughARouterThatHoldsTheStatusBack(t *testing.T) {
	for name, wrap := range map[string]func(http.ResponseWriter) http.ResponseWriter{
		"directly":          func(w http.ResponseWriter) http.ResponseWriter { return w },
		"behind middleware": func(w http.ResponseWriter) http.ResponseWriter { return wrappedWriter{w} },
	} {
		t.Run(name, func(t *testing.T) {
			l := mount(t, "", transport.ListenConfig{})
			site, _ := ownServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				l.ServeHTTP(wrap(&holdingWriter{wrappedWriter: wrappedWriter{w}}), r)
			}))
			site.Start()
			client, server := connect(t, l, dialer(t, site.URL, transport.DialConfig{Kind: transport.KindWebSocket}))
			wantDelivery(t, client, server, "hello")
		})
	}
}

func TestMountedListenerServesBothKindsUnderItsPrefix(t *testing.T) {
	serverTLS, clientTLS := authority(t, tomorrow())
	for name, c := range map[string]struct {
		udpTLS *tls.Config
		wrap   func(http.Handler) http.Handler
	}{
		"the site's certificate": {serverTLS, func(h http.Handler) http.Handler { return h }},
		"prefix stripped":        {nil, func(h http.Handler) http.Handler { return http.StripPrefix("/games/arena", h) }},
		"behind middleware": {nil, func(h http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.ServeHTTP(wrappedWriter{w}, r) })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			mux := http.NewServeMux()
			site, udp := ownServer(t, mux)
			l := mount(t, "", transport.ListenConfig{Prefix: "/games/arena/", TLS: c.udpTLS, PacketConn: udp})
			mux.Handle("/games/arena/netlerp/", c.wrap(l))
			site.TLS = serverTLS.Clone()
			site.TLS.NextProtos = []string{"h2", "http/1.1"}
			site.StartTLS()
			for _, kind := range networkKinds {
				client, server := connect(t, l, dialer(t, site.URL+"/games/arena", transport.DialConfig{Kind: kind, TLS: clientTLS}))
				wantDelivery(t, client, server, "hello")
				testkit.Equal(t, "address", transport.RemoteAddr(server), loopback)
				server.Close("bye")
				wantReason(t, client, "bye")
			}
		})
	}
}

func TestTwoGamesOnOneServerKeepTheirClientsApart(t *testing.T) {
	mux := http.NewServeMux()
	site, udp := ownServer(t, mux)
	udp.Close()
	arena := mount(t, udp.LocalAddr().String(), transport.ListenConfig{Prefix: "/arena"})
	racing := mount(t, "", transport.ListenConfig{Prefix: "/racing"})
	testkit.Equal(t, "address with no UDP", racing.Addr(), nil)
	mux.Handle("/arena/", arena)
	mux.Handle("/racing/", racing)
	site.Start()

	connect(t, arena, dialer(t, site.URL+"/arena", transport.DialConfig{Kind: transport.KindWebTransport}))
	client, _ := connect(t, racing, dialer(t, site.URL+"/racing", transport.DialConfig{}))
	testkit.Equal(t, "kind where the other game has the UDP port", client.Kind(), transport.KindWebSocket)

	_, err := dialer(t, arena.Addr().String()+"/racing", transport.DialConfig{
		Kind: transport.KindWebTransport, CertificateHash: arena.CertificateHash(),
	})(patience(t))
	wantMention(t, err, "404")
}

func TestMountedWebSocketOutlivesTheServersTimeouts(t *testing.T) {
	const timeout = time.Second
	l := mount(t, "", transport.ListenConfig{})
	site, _ := ownServer(t, l)
	site.Config.ReadTimeout, site.Config.WriteTimeout = timeout, timeout
	site.Start()
	client, server := connect(t, l, dialer(t, site.URL, transport.DialConfig{Kind: transport.KindWebSocket}))
	time.Sleep(timeout + timeout/4)
	wantDelivery(t, client, server, "up")
	wantDelivery(t, server, client, "down")
}

func TestClosedMountLeavesTheSiteRunning(t *testing.T) {
	l := mount(t, "", transport.ListenConfig{})
	mux := http.NewServeMux()
	mux.Handle("/netlerp/", l)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "home") })
	site, _ := ownServer(t, mux)
	site.Start()
	d := dialer(t, site.URL, transport.DialConfig{Kind: transport.KindWebSocket})
	client, _ := connect(t, l, d)
	l.Close()

	wantReason(t, client, "server shutting down")
	wantHealth(t, site.URL, http.StatusServiceUnavailable, "server shutting down\n")
	_, err := d(patience(t))
	wantIs(t, err, transport.ErrNoAnswer)
	_, body := get(t, site.URL)
	testkit.Equal(t, "page", body, "home")
}

func TestListenTakesAPrefixToo(t *testing.T) {
	l := listen(t, transport.ListenConfig{Prefix: "/game"})
	for _, kind := range networkKinds {
		connect(t, l, dialer(t, l.Addr().String()+"/game", transport.DialConfig{Kind: kind}))
		_, err := dialer(t, l.Addr().String()+"/other", transport.DialConfig{Kind: kind})(patience(t))
		wantMention(t, err, "the server's Prefix is /game")
	}
}

func TestBadMountOptionsAreNamed(t *testing.T) {
	_, err := transport.Mount("", transport.ListenConfig{Handler: http.NotFoundHandler()})
	wantMention(t, err, "takes no Handler")
	_, err = transport.Mount("127.0.0.1", transport.ListenConfig{})
	wantMention(t, err, "missing port")
	_, err = transport.Mount(listen(t, transport.ListenConfig{}).Addr().String(), transport.ListenConfig{})
	wantMention(t, err, "listen udp")
}
