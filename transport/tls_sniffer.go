//go:build !js

package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	tlsHandshakeRecord = 0x16                  // the first byte of TLS, and of no HTTP request
	acceptRetry        = 50 * time.Millisecond // the pause when out of file descriptors
)

// A tlsSniffer is a net.Listener that serves TLS and plaintext on one port. It
// tells them apart by the client's first byte, and keeps to a quota of sockets.
type tlsSniffer struct {
	*net.TCPListener
	tls     *tls.Config
	config  ListenConfig
	sockets *quota
	sniffed chan net.Conn
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
}

func newTLSSniffer(tcp *net.TCPListener, secure *tls.Config, config ListenConfig) *tlsSniffer {
	s := &tlsSniffer{TCPListener: tcp, tls: secure, config: config, sockets: config.socketQuota(), sniffed: make(chan net.Conn)}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *tlsSniffer) run() {
	var sniffing sync.WaitGroup
	defer sniffing.Wait()
	for s.ctx.Err() == nil {
		tcp, err := s.AcceptTCP()
		if err != nil {
			select {
			case <-time.After(acceptRetry):
			case <-s.ctx.Done():
			}
			continue
		}
		client := parseIP(tcp.RemoteAddr().String())
		if s.config.isTrustedProxy(client) {
			client = netip.Addr{} // it carries many clients, each limited once its request names it
		}
		if s.sockets.acquire(client) != "" {
			tcp.Close()
			continue
		}
		release := sync.OnceFunc(func() { s.sockets.release(client) })
		sniffing.Go(func() { s.sniff(&sniffedConn{TCPConn: tcp, release: release}) })
	}
}

// sniff waits for the client's first byte, then passes the socket to Accept.
func (s *tlsSniffer) sniff(socket *sniffedConn) {
	defer context.AfterFunc(s.ctx, func() { socket.Close() })()
	_ = socket.SetReadDeadline(time.Now().Add(s.config.HandshakeTimeout)) // net/http sets its own later
	first := make([]byte, 1)
	if _, err := io.ReadFull(socket.TCPConn, first); err != nil {
		socket.Close()
		return
	}
	socket.reader = io.MultiReader(bytes.NewReader(first), socket.TCPConn)

	var conn net.Conn = socket
	if first[0] == tlsHandshakeRecord || !s.config.allowsPlaintext(socket.RemoteAddr().(*net.TCPAddr).IP) {
		conn = tls.Server(socket, s.tls)
	}
	select {
	case s.sniffed <- conn:
	case <-s.ctx.Done():
		socket.Close()
	}
}

func (c ListenConfig) allowsPlaintext(client net.IP) bool {
	return c.Plaintext || c.TLS == nil && client.IsLoopback()
}

func (s *tlsSniffer) Accept() (net.Conn, error) {
	select {
	case conn := <-s.sniffed:
		return conn, nil
	case <-s.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (s *tlsSniffer) Close() error {
	s.cancel()
	return s.TCPListener.Close()
}

// A sniffedConn is a TCP connection with its first byte put back.
type sniffedConn struct {
	*net.TCPConn
	reader  io.Reader
	release func() // frees its place in the quota
}

func (c *sniffedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// WriteTo hides the TCPConn's, which would skip the first byte.
func (c *sniffedConn) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, c.reader) }

func (c *sniffedConn) Close() error {
	c.release()
	return c.TCPConn.Close()
}
