//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// responseTimeout lets a slow link load a wasm game, but not hold a socket for ever.
const responseTimeout = 5 * time.Minute

type socketKey struct{}

func (l *NetListener) serveTCP(tcp *net.TCPListener, secure *tls.Config) {
	// WebSocket needs HTTP/1.1. Other protocols stay, such as ACME's.
	secure = secure.Clone()
	secure.NextProtos = slices.DeleteFunc(slices.Concat([]string{"http/1.1"}, secure.NextProtos), func(p string) bool { return p == "h2" })
	door := newDoor(tcp, secure, l.config)
	server := &http.Server{
		Handler:        http.HandlerFunc(l.route),
		ReadTimeout:    l.config.HandshakeTimeout, // idle connections too
		WriteTimeout:   responseTimeout,
		MaxHeaderBytes: maxHeader,
		ErrorLog:       log.New(withoutHandshakeErrors{}, "", 0),
		ConnContext: func(ctx context.Context, socket net.Conn) context.Context {
			return context.WithValue(ctx, socketKey{}, socket)
		},
	}
	var serving sync.WaitGroup
	serving.Go(door.run)
	serving.Go(func() { _ = server.Serve(door) }) // until Close
	l.stops = append(l.stops, func() {
		server.Close()
		serving.Wait()
	})
}

func (l *NetListener) route(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == connectPath:
		l.upgradeWebSocket(w, r)
	case r.URL.Path == hashPath:
		l.serveHash(w, r)
	case l.config.Handler != nil:
		l.config.Handler.ServeHTTP(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (l *NetListener) serveHash(w http.ResponseWriter, r *http.Request) {
	// Any page may read the answer: this is where a refused one learns why.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cache-Control", "no-store")
	if l.checkOrigin(w, r) {
		_, _ = io.WriteString(w, l.CertificateHash())
	}
}

func (l *NetListener) upgradeWebSocket(w http.ResponseWriter, r *http.Request) {
	if !l.checkOrigin(w, r) {
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // skips its origin check
	if err != nil {
		return // Accept has answered
	}
	l.adopt(KindWebSocket, newWebSocket(conn, r.Context().Value(socketKey{}).(net.Conn)))
}

// withoutHandshakeErrors logs what net/http has to say, such as a handler's
// panic, but not the failed handshakes that any stranger can cause at will.
type withoutHandshakeErrors struct{}

func (withoutHandshakeErrors) Write(line []byte) (int, error) {
	if text := string(line); !strings.Contains(text, "TLS handshake error") {
		log.Print(text)
	}
	return len(line), nil
}
