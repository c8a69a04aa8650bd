//go:build !js

package transport

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

const (
	// A server lingers in the background, long enough to repeat a lost refusal
	// several times.
	serverLinger = 3 * time.Second

	// shutdownLinger is how long a closing listener lets its goodbyes travel.
	shutdownLinger = time.Second
)

// ListenConfig holds the options of [Listen]. The zero value works.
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

	// Handler serves HTTP over TCP on every path but the transport's own,
	// /netlerp/connect and /netlerp/certificate. Nil answers 404.
	Handler http.Handler

	// MaxConns limits the open connections of both kinds together. One more
	// is closed at once, with the reason "server full". Zero means 1024.
	MaxConns int

	// HandshakeTimeout is how long a client has for TLS and its HTTP request.
	// Zero means 10 seconds.
	HandshakeTimeout time.Duration

	// PacketConn replaces the sockets, for instance with a simulated one. The
	// listener then ignores its address, serves WebTransport only, and closes
	// PacketConn when it closes.
	PacketConn net.PacketConn
}

func (c ListenConfig) check() error {
	switch {
	case c.MaxConns < 0:
		return fmt.Errorf("MaxConns is negative: %d", c.MaxConns)
	case c.HandshakeTimeout < 0:
		return fmt.Errorf("HandshakeTimeout is negative: %v", c.HandshakeTimeout)
	case c.TLS != nil && len(c.TLS.Certificates) == 0 && c.TLS.GetCertificate == nil && c.TLS.GetConfigForClient == nil:
		return errors.New("TLS has no certificate; leave it nil to generate one")
	}
	for _, pattern := range c.Origins {
		if err := checkOriginPattern(pattern); err != nil {
			return err
		}
	}
	return unit.Check("HandshakeTimeout", c.HandshakeTimeout)
}

// NetListener is a [Listener] for WebTransport and WebSocket on one address.
type NetListener struct {
	config    ListenConfig
	addr      net.Addr
	generated *generated // nil if config has TLS
	roster    *roster
	stops     []func() // each closes one side and waits for its goroutines

	closeOnce sync.Once
	cutOff    context.Context // ends when goodbyes have had their time
	cut       context.CancelFunc
	mu        sync.Mutex // orders additions to conns before the wait for them
	conns     sync.WaitGroup
}

// Listen listens on host:port, for WebSocket over TCP and WebTransport over
// UDP. Port 0 picks one that is free for both. It is absent from js/wasm builds.
func Listen(addr string, config ListenConfig) (*NetListener, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("transport: %w", err)
	}
	config.MaxConns = cmp.Or(config.MaxConns, 1024)
	config.HandshakeTimeout = cmp.Or(config.HandshakeTimeout, 10*time.Second)
	config.Origins = slices.Clone(config.Origins)
	l := &NetListener{config: config, roster: newRoster(config.MaxConns)}
	l.cutOff, l.cut = context.WithCancel(context.Background())
	if err := l.start(addr); err != nil {
		l.Close()
		return nil, fmt.Errorf("transport: %w", err)
	}
	return l, nil
}

func (l *NetListener) start(addr string) error {
	secure := l.config.TLS
	if secure == nil {
		l.generated = &generated{}
		secure = &tls.Config{GetCertificate: l.generated.get}
	}
	if udp := l.config.PacketConn; udp != nil {
		l.addr = udp.LocalAddr()
		return l.serveUDP(udp, secure)
	}
	tcp, udp, err := bind(addr)
	if err != nil {
		return err
	}
	l.addr = tcp.Addr()
	l.serveTCP(tcp, secure)
	return l.serveUDP(udp, secure)
}

// Addr is the address listened on, with the port that was picked for port 0.
func (l *NetListener) Addr() net.Addr { return l.addr }

// CertificateHash is the hash of the generated certificate, for
// [DialConfig]. It changes every 11 days, and is empty if ListenConfig has TLS.
func (l *NetListener) CertificateHash() string {
	if l.generated == nil {
		return ""
	}
	certificate, err := l.generated.get(nil)
	if err != nil {
		return "" // handshakes fail likewise, and report why
	}
	return fmt.Sprintf("%x", sha256.Sum256(certificate.Leaf.Raw))
}

// Accept implements [Listener].
func (l *NetListener) Accept(ctx context.Context) (Conn, error) { return l.roster.accept(ctx) }

// Close implements [Listener]. It waits up to a second for peers to learn why
// their connections closed, then frees the address.
func (l *NetListener) Close() error {
	l.closeOnce.Do(func() {
		l.mu.Lock()
		l.roster.close()
		l.mu.Unlock()
		deadline := time.AfterFunc(shutdownLinger, l.cut)
		l.conns.Wait()
		deadline.Stop()
		l.cut()
		for _, stop := range l.stops {
			stop()
		}
	})
	return nil
}

// adopt takes over a carrier whose handshake is done. Even one to be refused
// gets this far, since a browser hides from its page why a handshake failed.
func (l *NetListener) adopt(kind Kind, via carrier) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isClosed(l.roster.closed) {
		via.abort(reasonShutdown)
		return
	}
	c := newNetConn(kind, via)
	c.release = func() { l.roster.remove(c) }
	l.roster.admit(c)
	l.conns.Go(func() { c.run(l.cutOff, serverLinger) })
}
