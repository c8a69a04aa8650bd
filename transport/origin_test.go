//go:build !js

package transport_test

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

// visit connects to l as a page would, under the name host, and returns the
// HTTP status and, if admitted, a way to send messages of any size.
func visit(t *testing.T, l *transport.NetListener, kind transport.Kind, host, origin string) (status int, send func([]byte) error) {
	t.Helper()
	header, anyCertificate := http.Header{"Origin": {origin}}, &tls.Config{InsecureSkipVerify: true}
	if kind == transport.KindWebSocket {
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: anyCertificate, DisableKeepAlives: true}}
		conn, resp, err := websocket.Dial(patience(t), "wss://"+l.Addr().String()+"/netlerp/connect", //nolint:bodyclose // Dial closes it
			&websocket.DialOptions{HTTPClient: client, HTTPHeader: header, Host: host})
		if resp == nil {
			t.Fatal(err)
		}
		if err == nil {
			t.Cleanup(func() { _ = conn.CloseNow() })
		}
		return resp.StatusCode, func(msg []byte) error { return conn.Write(t.Context(), websocket.MessageBinary, msg) }
	}
	client := webtransport.Transport{
		TLSClientConfig: anyCertificate,
		DialAddr: func(ctx context.Context, _ string, secure *tls.Config, config *quic.Config) (*quic.Conn, error) {
			return quic.DialAddr(ctx, l.Addr().String(), secure, config)
		},
	}
	resp, session, err := client.Dial(patience(t), "https://"+host+"/netlerp/connect", header) //nolint:bodyclose // the body is the session
	if resp == nil {
		t.Fatal(err)
	}
	if err == nil {
		t.Cleanup(func() { _ = session.CloseWithError(0, "") })
	}
	return resp.StatusCode, session.SendDatagram
}

func TestOriginsAreChecked(t *testing.T) {
	listed := transport.ListenConfig{Origins: []string{"https://*.Portal.test"}}
	for name, c := range map[string]struct {
		config       transport.ListenConfig
		host, origin string
		admitted     bool
	}{
		"own page":                {listed, "game.test:4433", "https://game.test:4433", true},
		"own page, default port":  {listed, "game.test:443", "https://game.test", true},
		"own page on loopback":    {listed, "127.0.0.1:4433", "http://localhost:4433", true},
		"listed":                  {listed, "game.test", "https://www.portal.test", true},
		"plaintext, allowed":      {transport.ListenConfig{Plaintext: true}, "game.test:4433", "http://game.test:4433", true},
		"plaintext or rebound":    {listed, "game.test:4433", "http://game.test:4433", false},
		"other site":              {listed, "game.test", "https://other.test", false},
		"other site, to loopback": {listed, "127.0.0.1:4433", "https://other.test:4433", false},
		"other port on loopback":  {listed, "127.0.0.1:4433", "http://127.0.0.1:8080", false},
		"listed as a prefix":      {listed, "game.test", "https://www.portal.test.other.test", false},
		"listed, other scheme":    {listed, "game.test", "http://www.portal.test", false},
		"sandboxed page":          {listed, "game.test", "null", false},
	} {
		for _, kind := range networkKinds {
			t.Run(name+"/"+string(kind), func(t *testing.T) {
				status, _ := visit(t, listen(t, c.config), kind, c.host, c.origin)
				testkit.Equal(t, "admitted", status < 300, c.admitted)
				testkit.Equal(t, "forbidden", status == http.StatusForbidden, !c.admitted)
			})
		}
	}
}

func TestRefusedPageCanReadWhy(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	_, port, _ := net.SplitHostPort(l.Addr().String())
	req, err := http.NewRequest(http.MethodGet, "http://"+l.Addr().String()+"/netlerp/certificate", nil)
	testkit.Must(t, err)
	req.Host = "rebound.test:" + port
	req.Header.Set("Origin", "http://"+req.Host)
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	testkit.Must(t, err)
	defer resp.Body.Close()
	testkit.Equal(t, "status", resp.StatusCode, http.StatusForbidden)
	testkit.Equal(t, "who may read it", resp.Header.Get("Access-Control-Allow-Origin"), "*")
}
