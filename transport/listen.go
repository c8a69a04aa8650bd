//go:build !js

package transport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// serverLinger is how long a closed connection stays, in the background, to
	// deliver its reason: enough to repeat a lost one several times.
	serverLinger = 3 * time.Second

	// shutdownLinger is the same for the connections of a listener that closes.
	shutdownLinger = time.Second
)

// NetListener is a [Listener] for WebTransport and WebSocket on one address.
type NetListener struct {
	config    ListenConfig
	addr      net.Addr
	tls       *tls.Config
	generated *generatedCertificate // nil if config has TLS
	queue     *acceptQueue
	stops     []func() // each closes the TCP or the UDP server and waits for its goroutines

	closeOnce     sync.Once
	lingering     context.Context // ends when no connection may linger any longer
	stopLingering context.CancelFunc
	mu            sync.Mutex // orders additions to conns before the wait for them
	conns         sync.WaitGroup
}

// Listen listens on host:port, for WebSocket over TCP and WebTransport over
// UDP. Port 0 picks one that is free for both. It is absent from js/wasm builds.
func Listen(addr string, config ListenConfig) (*NetListener, error) {
	return newNetListener(config, func(l *NetListener) error {
		if config.PacketConn != nil {
			return l.serveUDP(config.PacketConn)
		}
		tcp, udp, err := bindBoth(addr)
		if err != nil {
			return err
		}
		l.serveTCP(tcp)
		return l.serveUDP(udp)
	})
}

// Mount is [Listen] for a game that runs its own HTTP server. It opens no TCP
// port: give the result to that server, as the handler of config.Prefix +
// "/netlerp/". That server's TLS, timeouts and limits then apply over TCP, and
// config.Handler must be nil.
//
// WebTransport is served on udpAddr, which clients must reach at the same host
// and port as the HTTP server. An empty udpAddr leaves WebSocket only.
func Mount(udpAddr string, config ListenConfig) (*NetListener, error) {
	return newNetListener(config, func(l *NetListener) error {
		switch {
		case config.Handler != nil:
			return errors.New("a mounted listener takes no Handler: add those routes to the HTTP server")
		case config.PacketConn != nil:
			return l.serveUDP(config.PacketConn)
		case udpAddr == "":
			return nil
		}
		local, err := net.ResolveUDPAddr("udp", udpAddr)
		if err != nil {
			return err
		}
		udp, err := bindUDP(local)
		if err != nil {
			return err
		}
		return l.serveUDP(udp)
	})
}

func newNetListener(config ListenConfig, start func(*NetListener) error) (*NetListener, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("transport: %w", err)
	}
	config = config.withDefaults()
	l := &NetListener{config: config, tls: config.TLS, queue: newAcceptQueue(config.MaxConns, config.MaxConnsPerAddr)}
	if l.tls == nil {
		l.generated = &generatedCertificate{}
		l.tls = &tls.Config{GetCertificate: l.generated.get}
	}
	l.lingering, l.stopLingering = context.WithCancel(context.Background())
	if err := start(l); err != nil {
		l.Close()
		return nil, fmt.Errorf("transport: %w", err)
	}
	return l, nil
}

// Addr is the address listened on, with the port that was picked for port 0.
// It is nil after a [Mount] with no UDP address.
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
func (l *NetListener) Accept(ctx context.Context) (Conn, error) { return l.queue.accept(ctx) }

// Drain closes every later connection with the reason "server draining", and
// makes the health route answer 503. Open connections carry on, and so does
// ListenConfig.Handler. It returns at once, and cannot be undone.
func (l *NetListener) Drain() { l.queue.drain() }

// Close implements [Listener]. It waits up to a second for peers to learn why
// their connections closed, then frees the address.
func (l *NetListener) Close() error {
	l.closeOnce.Do(func() {
		l.mu.Lock()
		l.queue.close()
		l.mu.Unlock()
		deadline := time.AfterFunc(shutdownLinger, l.stopLingering)
		l.conns.Wait()
		deadline.Stop()
		l.stopLingering()
		for _, stop := range l.stops {
			stop()
		}
	})
	return nil
}

// admit takes over a connection whose handshake is done. Even one to be refused
// gets this far, since a browser hides from its page why a handshake failed.
func (l *NetListener) admit(kind Kind, raw rawConn, client netip.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isClosed(l.queue.closed) {
		raw.abort(reasonShutdown)
		return
	}
	c := newNetConn(kind, raw)
	c.remote, c.release = client, func() { l.queue.remove(c) }
	l.queue.admit(c)
	l.conns.Go(func() { c.run(l.lingering, serverLinger) })
}
