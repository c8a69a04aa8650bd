//go:build !js

package transport_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

var everyChoice = []transport.Kind{"", transport.KindWebTransport, transport.KindWebSocket}

// authority returns the configurations of a server on 127.0.0.1 and of a client
// that trusts it.
func authority(t *testing.T, expiry time.Time) (server, client *tls.Config) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Must(t, err)
	template := &x509.Certificate{NotBefore: expiry.AddDate(-1, 0, 0), NotAfter: expiry, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testkit.Must(t, err)
	leaf, err := x509.ParseCertificate(der)
	testkit.Must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}, NextProtos: []string{"h2"}},
		&tls.Config{RootCAs: roots}
}

func hashOf(server *tls.Config) string {
	return fmt.Sprintf("%x", sha256.Sum256(server.Certificates[0].Certificate[0]))
}

func tomorrow() time.Time { return time.Now().AddDate(0, 0, 1) }

func TestTrustedCertificatesConnect(t *testing.T) {
	serverTLS, clientTLS := authority(t, tomorrow())
	signed, generated := listen(t, transport.ListenConfig{TLS: serverTLS}), listen(t, transport.ListenConfig{})
	testkit.Equal(t, "hash of a certificate that was not generated", signed.CertificateHash(), "")
	for _, kind := range everyChoice {
		for l, config := range map[*transport.NetListener]transport.DialConfig{
			signed:    {Kind: kind, TLS: clientTLS},
			generated: {Kind: kind, CertificateHash: generated.CertificateHash()},
		} {
			client, server := connect(t, l, dialer(t, l.Addr().String(), config))
			wantDelivery(t, client, server, "hello")
		}
	}
}

func TestRenewedCertificateIsServedWithNoRestart(t *testing.T) {
	var current atomic.Pointer[tls.Certificate]
	l := listen(t, transport.ListenConfig{TLS: &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return current.Load(), nil },
	}})
	for range 2 {
		serverTLS, clientTLS := authority(t, tomorrow())
		current.Store(&serverTLS.Certificates[0])
		for _, kind := range networkKinds {
			connect(t, l, dialer(t, l.Addr().String(), transport.DialConfig{Kind: kind, TLS: clientTLS}))
		}
	}
}

func TestWrongCertificateIsAnErrorAndNoDowngrade(t *testing.T) {
	serverTLS, clientTLS := authority(t, tomorrow())
	_, strangerTLS := authority(t, tomorrow())
	expiredTLS, trustsExpired := authority(t, time.Now().Add(-time.Hour))
	otherName := clientTLS.Clone()
	otherName.ServerName = "other.test"

	for name, c := range map[string]struct {
		server *tls.Config
		client transport.DialConfig
		detail string
	}{
		"generated, not pinned": {nil, transport.DialConfig{}, "x509"},
		"other hash":            {nil, transport.DialConfig{CertificateHash: strings.Repeat("ab", 32)}, "its hash is"},
		"other authority":       {serverTLS, transport.DialConfig{TLS: strangerTLS}, "unknown authority"},
		"other name":            {serverTLS, transport.DialConfig{TLS: otherName}, "other.test"},
		"expired":               {expiredTLS, transport.DialConfig{TLS: trustsExpired}, "expired"},
		"pinned but expired":    {expiredTLS, transport.DialConfig{CertificateHash: hashOf(expiredTLS)}, "valid only"},
	} {
		t.Run(name, func(t *testing.T) {
			l := listen(t, transport.ListenConfig{TLS: c.server, Plaintext: true})
			for _, c.client.Kind = range everyChoice {
				_, err := dialer(t, "https://"+l.Addr().String(), c.client)(patience(t))
				wantIs(t, err, transport.ErrCertificate)
				wantMention(t, err, c.detail)
				testkit.Equal(t, "taken for silence", errors.Is(err, transport.ErrNoAnswer), false)
			}
		})
	}
}

func TestWrongCertificateOnUDPAloneDoesNotFallBack(t *testing.T) {
	// Plaintext WebSocket would work; WebTransport's authority is unknown.
	serverTLS, _ := authority(t, tomorrow())
	l := listen(t, transport.ListenConfig{TLS: serverTLS, Plaintext: true})
	dial(t, dialer(t, l.Addr().String(), transport.DialConfig{Kind: transport.KindWebSocket}))
	_, err := dialer(t, l.Addr().String(), transport.DialConfig{})(patience(t))
	wantIs(t, err, transport.ErrCertificate)
}

func TestServerWithACertificateRefusesPlaintext(t *testing.T) {
	serverTLS, _ := authority(t, tomorrow())
	l := listen(t, transport.ListenConfig{TLS: serverTLS})
	for _, kind := range everyChoice {
		_, err := dialer(t, l.Addr().String(), transport.DialConfig{Kind: kind})(patience(t))
		wantMention(t, err, "HTTP request to an HTTPS server")
	}
}

func TestDialFollowsNoRedirectToPlaintext(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	serverTLS, clientTLS := authority(t, tomorrow())
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+l.Addr().String()+r.URL.Path, http.StatusFound)
	}))
	front.TLS = serverTLS
	front.StartTLS()
	defer front.Close()
	for _, kind := range everyChoice {
		_, err := dialer(t, front.URL, transport.DialConfig{Kind: kind, TLS: clientTLS})(patience(t))
		wantMention(t, err, "status 302")
	}
}

func TestGeneratedCertificateIsOneThatBrowsersPin(t *testing.T) {
	l := listen(t, transport.ListenConfig{})
	conn, err := tls.Dial("tcp", l.Addr().String(), &tls.Config{InsecureSkipVerify: true})
	testkit.Must(t, err)
	defer conn.Close()
	leaf := conn.ConnectionState().PeerCertificates[0]
	testkit.Equal(t, "curve", leaf.PublicKey.(*ecdsa.PublicKey).Curve, elliptic.P256())
	testkit.Equal(t, "lasts under two weeks", leaf.NotAfter.Sub(leaf.NotBefore) < 14*24*time.Hour, true)
	testkit.Equal(t, "has an extension", len(leaf.Extensions) > 0, true)
}
