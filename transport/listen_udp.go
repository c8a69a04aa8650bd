//go:build !js

package transport

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
)

// maxHeader limits the header of an HTTP request, in bytes.
const maxHeader = 32 << 10

// A quicHandshake is a QUIC connection that has yet to open its session.
type quicHandshake struct {
	conn     *quic.Conn
	deadline *time.Timer
}

type quicHandshakeKey struct{}

// A udpServer serves WebTransport.
type udpServer struct {
	conns    *quota
	server   *webtransport.Server
	listener atomic.Pointer[quic.EarlyListener]
	serving  sync.WaitGroup
}

func (l *NetListener) serveUDP(socket net.PacketConn) error {
	if l.addr == nil {
		l.addr = socket.LocalAddr()
	}
	u := &udpServer{conns: l.config.socketQuota()}
	u.server = &webtransport.Server{
		H3: &http3.Server{
			Handler:        http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { l.upgradeWebTransport(u.server, w, r) }),
			ConnContext:    l.beginHandshake,
			MaxHeaderBytes: maxHeader,
		},
		// Safari refuses a server that does not announce all three limits. No
		// stream is ever accepted, so the least will do.
		Config:      &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: streamWindow},
		CheckOrigin: func(*http.Request) bool { return true }, // checkOrigin has, and can say why not
	}
	endpoint := &quic.Transport{
		Conn:        socket,
		ConnContext: u.onAttempt,
		// Forged senders can then use up no more than half of the quota, or of an address's share.
		VerifySourceAddress: func(client net.Addr) bool { return u.conns.halfUsed(parseIP(client.String())) },
	}
	l.stops = append(l.stops, func() {
		u.server.Close()
		endpoint.Close()
		socket.Close()
		u.serving.Wait()
	})

	listener, err := endpoint.ListenEarly(http3.ConfigureTLSConfig(announceECDSA(l.tls)), quicConfig(l.config.HandshakeTimeout))
	if err != nil {
		return err
	}
	u.listener.Store(listener)
	u.serving.Go(func() {
		for open := true; open; {
			open = u.accept(context.Background())
		}
	})
	return nil
}

// onAttempt runs at a connection's first packet. Its context ends with the connection.
func (u *udpServer) onAttempt(ctx context.Context, info *quic.ClientInfo) (context.Context, error) {
	client := parseIP(info.RemoteAddr.String())
	if refusal := u.conns.acquire(client); refusal != "" {
		return nil, errors.New(refusal)
	}
	context.AfterFunc(ctx, func() { u.conns.release(client) })
	// quic-go refuses a connection if 32 wait for Accept, as they do when a crowd
	// joins a busy machine. So each attempt starts one more Accept.
	if u.listener.Load() != nil {
		u.serving.Go(func() { u.accept(ctx) })
	}
	return ctx, nil
}

// accept starts to serve one connection, and reports whether there was one.
func (u *udpServer) accept(ctx context.Context) bool {
	conn, err := u.listener.Load().Accept(ctx)
	if err != nil {
		return false
	}
	u.serving.Go(func() {
		if u.server.ServeQUICConn(conn) != nil {
			_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeInternalError), "")
		}
	})
	return true
}

func (l *NetListener) beginHandshake(ctx context.Context, conn *quic.Conn) context.Context {
	deadline := time.AfterFunc(l.config.HandshakeTimeout, func() {
		_ = conn.CloseWithError(quicNoError, "handshake timed out")
	})
	context.AfterFunc(conn.Context(), func() { deadline.Stop() })
	return context.WithValue(ctx, quicHandshakeKey{}, quicHandshake{conn, deadline})
}

func (l *NetListener) upgradeWebTransport(server *webtransport.Server, w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != l.config.Prefix+connectPath {
		http.NotFound(w, r)
		return
	}
	if !l.checkOrigin(w, r) {
		return
	}
	session, err := server.Upgrade(w, r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// Only the first session of a connection, and only in time, stops the deadline.
	if handshake := r.Context().Value(quicHandshakeKey{}).(quicHandshake); handshake.deadline.Stop() {
		raw := &webTransport{conn: handshake.conn, session: session, request: w.(http3.HTTPStreamer).HTTPStream()}
		l.admit(KindWebTransport, raw, parseIP(r.RemoteAddr)) // no HTTP proxy carries it, so no header counts
	}
}
