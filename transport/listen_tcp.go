//go:build !js

package transport

import (
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// responseTimeout lets a slow link load a wasm game, but not hold a socket for ever.
const responseTimeout = 5 * time.Minute

func (l *NetListener) serveTCP(tcp *net.TCPListener) {
	l.addr = tcp.Addr()
	// WebSocket needs HTTP/1.1. Other protocols stay, such as ACME's.
	secure := l.tls.Clone()
	secure.NextProtos = slices.DeleteFunc(slices.Concat([]string{"http/1.1"}, secure.NextProtos), func(p string) bool { return p == "h2" })
	sniffer := newTLSSniffer(tcp, secure, l.config)
	server := &http.Server{
		Handler:        http.HandlerFunc(l.serveAnyPath),
		ReadTimeout:    l.config.HandshakeTimeout, // idle connections too
		WriteTimeout:   responseTimeout,
		MaxHeaderBytes: maxHeader,
		ErrorLog:       log.New(withoutHandshakeErrors{}, "", 0),
	}
	var serving sync.WaitGroup
	serving.Go(sniffer.run)
	serving.Go(func() { _ = server.Serve(sniffer) }) // until Close
	l.stops = append(l.stops, func() {
		server.Close()
		serving.Wait()
	})
}

func (l *NetListener) serveAnyPath(w http.ResponseWriter, r *http.Request) {
	if handler := l.config.Handler; handler != nil && (l.route(r.URL.Path) == nil || hasOwnHealthRoute(handler, r)) {
		handler.ServeHTTP(w, r)
		return
	}
	l.ServeHTTP(w, r)
}

// hasOwnHealthRoute reports whether r is for the health route, and the game has registered that itself.
func hasOwnHealthRoute(handler http.Handler, r *http.Request) bool {
	mux, ok := handler.(*http.ServeMux)
	if !ok {
		return false
	}
	_, pattern := mux.Handler(r)
	return strings.HasSuffix(pattern, healthPath)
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
