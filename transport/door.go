//go:build !js

package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"sync"
	"time"
)

const (
	tlsHandshakeRecord = 0x16                  // the first byte of TLS, and of no HTTP request
	acceptRetry        = 50 * time.Millisecond // the pause when out of file descriptors
)

// A door is the net.Listener of the TCP side. It keeps to a quota, and speaks
// TLS to all but the clients that both may and do speak plaintext.
type door struct {
	*net.TCPListener
	secure  *tls.Config
	config  ListenConfig
	sockets *quota
	ready   chan net.Conn
	open    context.Context
	shut    context.CancelFunc
}

func newDoor(tcp *net.TCPListener, secure *tls.Config, config ListenConfig) *door {
	d := &door{TCPListener: tcp, secure: secure, config: config, sockets: newQuota(config.MaxConns), ready: make(chan net.Conn)}
	d.open, d.shut = context.WithCancel(context.Background())
	return d
}

func (d *door) run() {
	var greeting sync.WaitGroup
	defer greeting.Wait()
	for d.open.Err() == nil {
		tcp, err := d.AcceptTCP()
		switch {
		case err != nil:
			select {
			case <-time.After(acceptRetry):
			case <-d.open.Done():
			}
		case d.sockets.take():
			greeting.Go(func() { d.greet(&socket{TCPConn: tcp, give: sync.OnceFunc(d.sockets.give)}) })
		default:
			tcp.Close()
		}
	}
}

// greet waits for the client's first byte, then passes the socket to Accept.
func (d *door) greet(s *socket) {
	defer context.AfterFunc(d.open, func() { s.Close() })()
	_ = s.SetReadDeadline(time.Now().Add(d.config.HandshakeTimeout)) // net/http sets its own later
	first := make([]byte, 1)
	if _, err := io.ReadFull(s.TCPConn, first); err != nil {
		s.Close()
		return
	}
	s.reader = io.MultiReader(bytes.NewReader(first), s.TCPConn)

	var conn net.Conn = s
	if first[0] == tlsHandshakeRecord || !d.config.allowsPlaintext(s.RemoteAddr().(*net.TCPAddr).IP) {
		conn = tls.Server(s, d.secure)
	}
	select {
	case d.ready <- conn:
	case <-d.open.Done():
		s.Close()
	}
}

func (c ListenConfig) allowsPlaintext(client net.IP) bool {
	return c.Plaintext || c.TLS == nil && client.IsLoopback()
}

func (d *door) Accept() (net.Conn, error) {
	select {
	case conn := <-d.ready:
		return conn, nil
	case <-d.open.Done():
		return nil, net.ErrClosed
	}
}

func (d *door) Close() error {
	d.shut()
	return d.TCPListener.Close()
}

// A socket is a TCP connection with its first byte put back.
type socket struct {
	*net.TCPConn
	reader io.Reader
	give   func() // returns its share of the quota
}

func (s *socket) Read(p []byte) (int, error) { return s.reader.Read(p) }

// WriteTo hides the TCPConn's, which would skip the first byte.
func (s *socket) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, s.reader) }

func (s *socket) Close() error {
	s.give()
	return s.TCPConn.Close()
}
