//go:build interop && linux

package interop_test

import (
	"crypto/tls"
	"net/http"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

// The cache holds what an authority would have issued. A request to a real one
// would go to the proxy that start sets, and fail there.
func TestManualsServerForAVPS(t *testing.T) {
	const name = "game.example.com"
	dir, port, issued := t.TempDir(), freePort(t), newCertificate(t, name)
	addr, trust := "127.0.0.1:"+port, &tls.Config{RootCAs: issued.roots, ServerName: name}
	writeFile(t, dir, "certificates/"+name, issued.pem)
	startGreeter(t, dir, edit(t, snippet(t, "On a VPS", "go"), ":443", addr), port)

	t.Run("one certificate serves both kinds", func(t *testing.T) {
		for _, kind := range kinds {
			_, _, err := greeting(t, addr, transport.DialConfig{Kind: kind, TLS: trust})
			testkit.Must(t, err)
		}
	})
	t.Run("the authority's challenge is answered on the same port", func(t *testing.T) {
		const protocol = "acme-tls/1"
		challenge := newCertificate(t, name)
		writeFile(t, dir, "certificates/"+name+"+token", challenge.pem)
		conn, err := tls.Dial("tcp", addr, &tls.Config{RootCAs: challenge.roots, ServerName: name, NextProtos: []string{protocol}})
		testkit.Must(t, err)
		defer conn.Close()
		testkit.Equal(t, "protocol", conn.ConnectionState().NegotiatedProtocol, protocol)
	})
	t.Run("pages on itch.io are admitted", func(t *testing.T) {
		for origin, want := range map[string]int{
			"https://html-classic.itch.zone": http.StatusOK,
			"https://html.itch.zone":         http.StatusOK,
			"https://other.test":             http.StatusForbidden,
		} {
			req, err := http.NewRequestWithContext(patience(t), http.MethodGet, "https://"+addr+"/netlerp/certificate", nil)
			testkit.Must(t, err)
			req.Header.Set("Origin", origin)
			resp, err := (&http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}).RoundTrip(req)
			testkit.Must(t, err)
			resp.Body.Close()
			testkit.Equal(t, "status for "+origin, resp.StatusCode, want)
		}
	})
}
