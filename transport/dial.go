package transport

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"
)

const (
	// dialTimeout bounds a whole dial, whatever its context allows.
	dialTimeout = 10 * time.Second

	// fallbackDelay is how long WebTransport is tried alone: enough to repeat a
	// lost first packet, and too short for a player to mind.
	fallbackDelay = 500 * time.Millisecond
)

// DialConfig holds the options of [NewDialer]. The zero value works.
type DialConfig struct {
	// Kind forces KindWebTransport or KindWebSocket. Empty means WebTransport,
	// or WebSocket if that gets through first despite starting half a second
	// later, as it does when UDP is blocked.
	Kind Kind

	// TLS verifies the server. Nil trusts the system's authorities.
	// A browser verifies by its own rules, and TLS must be nil there.
	TLS *tls.Config

	// CertificateHash, in place of TLS, trusts only the certificate with this
	// SHA-256 hash, in hexadecimal. A browser cannot pin a WebSocket's
	// certificate, so there it allows WebTransport only.
	CertificateHash string

	// ListenPacket replaces the UDP socket, for instance with a simulated one.
	// Each dial calls it, and closes the result when done with it. With
	// KindWebTransport and a CertificateHash, a dial then opens no socket.
	// It must be nil in a browser.
	ListenPacket func() (net.PacketConn, error)
}

// NewDialer returns a Dialer for the [Listen] at addr. It is safe for
// concurrent use, and each dial gives up after 10 seconds.
//
// The address is host:port, https://host[:port] or http://host[:port]. The
// first means TLS, unless the host is loopback and config has neither TLS nor
// CertificateHash. The last allows plaintext to any host. The server's Prefix,
// if it has one, follows: https://example.com/game.
//
// Without a CertificateHash, each WebTransport dial first asks the server, over
// TCP, whether its certificate is a generated one, and pins the hash it is told.
func NewDialer(addr string, config DialConfig) (Dialer, error) {
	d, err := newDialer(addr, config)
	if err != nil {
		return nil, fmt.Errorf("transport: dialer for %q: %w", addr, err)
	}
	return func(ctx context.Context) (Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		c, err := d.dial(ctx)
		if err != nil {
			return nil, fmt.Errorf("transport: dial %s: %w", d.addr, err)
		}
		return c, nil
	}, nil
}

// A dialer gets the methods adapt, get, openWebTransport and openWebSocket from
// its platform.
type dialer struct {
	DialConfig
	addr address
	pin  []byte // CertificateHash, decoded
}

func newDialer(addr string, config DialConfig) (*dialer, error) {
	d := &dialer{DialConfig: config}
	var err error
	if d.addr, err = parseAddress(addr, d.TLS != nil || d.CertificateHash != ""); err != nil {
		return nil, err
	}
	if d.pin, err = parseHash(d.CertificateHash); err != nil {
		return nil, err
	}
	switch {
	case d.Kind != "" && d.Kind != KindWebTransport && d.Kind != KindWebSocket:
		return nil, fmt.Errorf("kind is %q: want %q, %q or none", d.Kind, KindWebTransport, KindWebSocket)
	case d.TLS != nil && d.pin != nil:
		return nil, errors.New("TLS and CertificateHash exclude each other")
	case d.addr.plaintext && (d.TLS != nil || d.pin != nil):
		return nil, errors.New("plaintext has no certificate to check: drop http://, or TLS and CertificateHash")
	}
	return d, d.adapt()
}

// parseHash returns nil for an empty text.
func parseHash(text string) ([]byte, error) {
	if text == "" {
		return nil, nil
	}
	hash, err := hex.DecodeString(text)
	if err != nil || len(hash) != sha256.Size {
		return nil, fmt.Errorf("certificate hash %.70q is not 64 hexadecimal digits", text)
	}
	return hash, nil
}

func (d *dialer) dial(ctx context.Context) (Conn, error) {
	if d.Kind == KindWebSocket {
		return d.webSocket(ctx)
	}
	start, pin := time.Now(), d.pin
	if pin == nil {
		var err error
		if pin, err = d.fetchPin(ctx); err != nil {
			return nil, err
		}
	}
	if d.Kind == KindWebTransport {
		c, err := d.webTransport(ctx, pin)
		return c, markTimeout(err)
	}

	webTransport := func(ctx context.Context) (Conn, error) {
		c, err := d.webTransport(ctx, pin)
		if d.isFetchedPinMismatch(pin, err) {
			// Something else answers on UDP, such as a proxy's HTTP/3. WebSocket is
			// no downgrade: it goes to the same place that the pin came from.
			err = errors.New(err.Error())
		}
		return c, err
	}
	// The fetch took as many round trips as WebTransport will, so a distant or
	// busy server is not mistaken for blocked UDP.
	delay := fallbackDelay + time.Since(start)
	return race(ctx, []attempt[Conn]{webTransport, d.webSocket}, delay, func(late Conn) { late.Close("connected another way") })
}

// fetchPin returns nil if the server's certificate is an authority's.
func (d *dialer) fetchPin(ctx context.Context) ([]byte, error) {
	status, body, err := d.get(ctx, d.addr.url("http", certificatePath))
	if err != nil {
		return nil, err
	}
	if status != statusOK && status != statusNoContent {
		return nil, statusError(status, body)
	}
	return parseHash(strings.TrimSpace(body))
}

func (d *dialer) isFetchedPinMismatch(pin []byte, err error) bool {
	return errors.Is(err, ErrCertificate) && pin != nil && d.pin == nil
}

func (d *dialer) webTransport(ctx context.Context, pin []byte) (Conn, error) {
	raw, err := d.openWebTransport(ctx, pin)
	if d.isFetchedPinMismatch(pin, err) {
		// The server may have renewed or restarted since it gave the hash.
		if fresh, fetchErr := d.fetchPin(ctx); fetchErr != nil {
			err = fetchErr
		} else if !bytes.Equal(fresh, pin) {
			raw, err = d.openWebTransport(ctx, fresh)
		}
	}
	return startClient(KindWebTransport, raw, err)
}

func (d *dialer) webSocket(ctx context.Context) (Conn, error) {
	raw, err := d.openWebSocket(ctx)
	return startClient(KindWebSocket, raw, err)
}

func startClient(kind Kind, raw rawConn, err error) (Conn, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	c := newNetConn(kind, raw)
	stop := closeOnPageHide(raw)
	go func() {
		defer stop()
		c.run(context.Background(), clientLinger)
	}()
	return c, nil
}
