//go:build !js

package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/quic-go/quicvarint"
	"github.com/quic-go/webtransport-go"
)

const (
	quicNoError  = quic.ApplicationErrorCode(http3.ErrCodeNoError)
	streamWindow = 64 << 10 // streams carry only a request and a reason for closing
)

func quicConfig(handshakeTimeout time.Duration) *quic.Config {
	return &quic.Config{
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,

		HandshakeIdleTimeout: handshakeTimeout,
		MaxIdleTimeout:       30 * time.Second,
		KeepAlivePeriod:      5 * time.Second,

		// The smallest packet that QUIC allows holds MaxMessage.
		InitialPacketSize:       1200,
		DisablePathMTUDiscovery: true,

		MaxIncomingStreams:             4,
		MaxIncomingUniStreams:          8, // HTTP/3 itself takes three
		InitialStreamReceiveWindow:     streamWindow,
		MaxStreamReceiveWindow:         streamWindow,
		InitialConnectionReceiveWindow: streamWindow,
		MaxConnectionReceiveWindow:     streamWindow,
	}
}

// A webTransport is the rawConn for webtransport-go: one session, alone on its
// QUIC connection.
type webTransport struct {
	conn        *quic.Conn
	session     *webtransport.Session
	closeSocket func()         // closes a client's socket; nil on a server
	request     io.WriteCloser // a server's end of the session's stream; nil on a client
}

func (w *webTransport) read() ([]byte, error) {
	msg, err := w.session.ReceiveDatagram(context.Background())
	if err != nil {
		return nil, w.cause()
	}
	return msg, nil
}

// cause says why the session ended, which the error for a datagram does not.
func (w *webTransport) cause() error {
	<-w.session.Context().Done()
	_, err := w.session.OpenStream()
	if closed, ok := errors.AsType[*webtransport.SessionError](err); ok {
		if !closed.Remote {
			return net.ErrClosed
		}
		return &ClosedError{Reason: closed.Message}
	}

	// If the whole connection ended, its own cause follows in a moment.
	select {
	case <-w.conn.Context().Done():
	case <-time.After(100 * time.Millisecond):
		return err
	}
	cause := context.Cause(w.conn.Context())
	if closed, ok := errors.AsType[*quic.ApplicationError](cause); ok && closed.Remote && closed.ErrorCode == quicNoError {
		return &ClosedError{Reason: closed.ErrorMessage}
	}
	return cause
}

func (w *webTransport) write(msg []byte) { _ = w.session.SendDatagram(msg) }

// closeGracefully closes the session, which QUIC repeats if it is lost, and leaves it to
// the peer to close the connection: Chromium loses the reason if that comes too soon.
func (w *webTransport) closeGracefully(reason string) {
	if w.request == nil {
		_ = w.session.CloseWithError(0, reason)
	} else {
		// CloseWithError also sends STOP_SENDING, on which Chromium reports a
		// lost connection and drops the reason.
		_, _ = w.request.Write(closeCapsule(reason))
		w.request.Close()
	}
	<-w.conn.Context().Done()
}

// closeCapsule is WT_CLOSE_SESSION with the error code 0.
func closeCapsule(reason string) []byte {
	const capsuleType = 0x2843
	value := append(make([]byte, 4), reason...)
	header := quicvarint.Append(quicvarint.Append(nil, capsuleType), uint64(len(value)))
	return append(header, value...)
}

// abort gives the reason once more, in a packet that congestion cannot hold up.
func (w *webTransport) abort(reason string) {
	_ = w.conn.CloseWithError(quicNoError, reason)
	if w.closeSocket != nil {
		w.closeSocket()
	}
}
