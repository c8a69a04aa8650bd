//go:build !js

package transport

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	certificateLife = 13 * 24 * time.Hour // browsers pin nothing that lasts two weeks
	clockMargin     = 24 * time.Hour      // how far off a client's clock may be, either way
)

// A generatedCertificate is replaced at its first use near either end of its
// life. Open connections do not notice.
type generatedCertificate struct {
	mu      sync.Mutex
	current *tls.Certificate
}

func (g *generatedCertificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	if g.current == nil || !validAt(g.current.Leaf, now) || !validAt(g.current.Leaf, now.Add(clockMargin)) {
		fresh, err := generate(now.Add(-clockMargin))
		if err != nil {
			return nil, fmt.Errorf("generate a certificate: %w", err)
		}
		g.current = fresh
	}
	return g.current, nil
}

// generate makes what browsers agree to pin: ECDSA P-256, with an extension.
func generate(from time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "netlerp generated certificate"},
		NotBefore:   from,
		NotAfter:    from.Add(certificateLife),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func validAt(c *x509.Certificate, t time.Time) bool {
	return !t.Before(c.NotBefore) && !t.After(c.NotAfter)
}

// announceECDSA returns a copy of config, for QUIC, whose GetCertificate sees a
// TLS 1.2 cipher suite for ECDSA among the client's. autocert goes by those, and
// QUIC clients list none, so it would order a second certificate, with an RSA
// key, while the first players wait. In TLS 1.3 the suites do not concern the key.
func announceECDSA(config *tls.Config) *tls.Config {
	get := config.GetCertificate
	if get == nil {
		return config
	}
	config = config.Clone()
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		amended := *hello
		amended.CipherSuites = append(slices.Clone(hello.CipherSuites), tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256)
		return get(&amended)
	}
	return config
}

// pinCertificate makes config trust one certificate in place of authorities.
func pinCertificate(config *tls.Config, pin []byte) {
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		leaf := state.PeerCertificates[0]
		if hash := sha256.Sum256(leaf.Raw); !bytes.Equal(hash[:], pin) {
			return fmt.Errorf("%w: its hash is %x, not %x", ErrCertificate, hash, pin)
		}
		if !validAt(leaf, time.Now()) {
			return fmt.Errorf("%w: it is valid only from %v to %v", ErrCertificate, leaf.NotBefore, leaf.NotAfter)
		}
		return nil
	}
}

func markCertificateError(err error) error {
	if failed, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w: %w", ErrCertificate, failed.Err)
	}
	return err
}
