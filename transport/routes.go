//go:build !js

package transport

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// ServeHTTP serves the transport's routes over TCP, for [Mount]. Any other path
// gets 404.
func (l *NetListener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if serve := l.route(r.URL.Path); serve != nil {
		serve(w, r)
		return
	}
	allowAnyReader(w)
	http.Error(w, "no such route: the server's Prefix is "+cmp.Or(l.config.Prefix, "empty"), http.StatusNotFound)
}

// route returns nil for a path that is not the transport's. The prefix may be
// missing, as a proxy or http.StripPrefix leaves it.
func (l *NetListener) route(path string) http.HandlerFunc {
	switch prefix := l.config.Prefix; path {
	case connectPath, prefix + connectPath:
		return l.upgradeWebSocket
	case certificatePath, prefix + certificatePath:
		return l.serveCertificateHash
	case healthPath, prefix + healthPath:
		return l.serveHealth
	}
	return nil
}

// allowAnyReader lets a page of any origin read the response, and no cache keep it.
func allowAnyReader(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cache-Control", "no-store")
}

func (l *NetListener) serveCertificateHash(w http.ResponseWriter, r *http.Request) {
	allowAnyReader(w) // this is where a refused page learns why
	if l.checkOrigin(w, r) {
		_, _ = io.WriteString(w, l.CertificateHash())
	}
}

// serveHealth counts a full server as healthy: it has room again when a player leaves.
func (l *NetListener) serveHealth(w http.ResponseWriter, _ *http.Request) {
	allowAnyReader(w)
	if refusal := l.queue.refusal(); refusal != "" {
		http.Error(w, refusal, http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

func (l *NetListener) upgradeWebSocket(w http.ResponseWriter, r *http.Request) {
	if !l.checkOrigin(w, r) {
		return
	}
	if isClosed(l.queue.closed) { // the HTTP server of a Mount outlives it
		http.Error(w, reasonShutdown, http.StatusServiceUnavailable)
		return
	}
	hijacked := &hijackRecorder{ResponseWriter: w}
	conn, err := websocket.Accept(hijacked, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // skips its origin check
	if err != nil {
		return // Accept has answered
	}
	l.admit(KindWebSocket, newWebSocket(conn, hijacked.socket), l.config.clientAddr(r))
}

// A hijackRecorder keeps the socket that the WebSocket library takes over.
type hijackRecorder struct {
	http.ResponseWriter
	socket net.Conn
}

func (h *hijackRecorder) Hijack() (_ net.Conn, buffers *bufio.ReadWriter, err error) {
	sendHeldStatus(h.ResponseWriter)
	h.socket, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.socket, buffers, err
}

// sendHeldStatus makes a writer such as Gin's send the status that it holds back
// until the first write. The writer may be wrapped by middleware.
func sendHeldStatus(w http.ResponseWriter) {
	if holder, ok := w.(interface{ WriteHeaderNow() }); ok {
		holder.WriteHeaderNow()
	}
	if wrapper, ok := w.(interface{ Unwrap() http.ResponseWriter }); ok {
		sendHeldStatus(wrapper.Unwrap())
	}
}
