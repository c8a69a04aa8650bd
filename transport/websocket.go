//go:build !js

package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"

	"github.com/coder/websocket"
)

// A webSocket is the rawConn for coder/websocket.
type webSocket struct {
	conn   *websocket.Conn
	socket net.Conn // below TLS: closing it is the one way to cut a graceful close short
	limit  io.LimitedReader
	buffer bytes.Buffer
}

func newWebSocket(conn *websocket.Conn, socket net.Conn) *webSocket {
	if secure, ok := socket.(*tls.Conn); ok {
		socket = secure.NetConn()
	}
	if tcp, ok := socket.(interface{ SetWriteBuffer(int) error }); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // the system's own size works too
	}
	return &webSocket{conn: conn, socket: socket}
}

func (w *webSocket) read() ([]byte, error) {
	_, message, err := w.conn.Reader(context.Background())
	if err == nil {
		w.buffer.Reset()
		w.limit = io.LimitedReader{R: message, N: MaxMessage + 1}
		_, err = w.buffer.ReadFrom(&w.limit)
	}
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return nil, &ClosedError{Reason: closed.Reason}
	}
	return bytes.Clone(w.buffer.Bytes()), err
}

func (w *webSocket) write(msg []byte) {
	_ = w.conn.Write(context.Background(), websocket.MessageBinary, msg)
}

func (w *webSocket) closeGracefully(reason string) {
	w.conn.Close(websocket.StatusNormalClosure, reason)
}

func (w *webSocket) abort(string) {
	w.socket.Close()
	_ = w.conn.CloseNow()
}
