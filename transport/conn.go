package transport

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode/utf8"
)

const (
	// MaxMessage is the size of the largest message, in bytes. It fits one
	// QUIC datagram on any path that QUIC runs on.
	MaxMessage = 1100

	// MaxReason is the size of the longest reason for closing, in bytes.
	// It is what a WebSocket close frame holds.
	MaxReason = 123
)

var (
	// ErrTooLarge is wrapped by the error for a message over [MaxMessage]
	// bytes, whether this side or the peer sent it.
	ErrTooLarge = errors.New("message too large")

	// ErrCertificate is wrapped by the error of a dial that did not trust the
	// server's certificate. Dialling again will not help.
	ErrCertificate = errors.New("untrusted server certificate")

	// ErrNoAnswer is wrapped by the error of a dial to a server that is stopped,
	// hung or out of reach, also if a proxy answers in its place.
	ErrNoAnswer = errors.New("the server is not answering")
)

// Kind names a way to carry messages.
type Kind string

// The kinds of [Conn].
const (
	KindWebTransport Kind = "webtransport"
	KindWebSocket    Kind = "websocket"
	KindMemory       Kind = "memory"
)

// Conn carries messages, which may be lost, repeated or reordered.
//
// One goroutine may send while another receives. Close and Kind are safe from
// any goroutine. Every Conn must be closed, also after an error.
type Conn interface {
	// Send sends msg and does not keep it. Under back-pressure it blocks
	// until ctx ends or the Conn closes.
	// A message over MaxMessage bytes gets ErrTooLarge and harms nothing.
	Send(ctx context.Context, msg []byte) error

	// Receive waits for a message, which the caller then owns, or for ctx to
	// end. The error is a *ClosedError if the peer has closed the Conn, and
	// net.ErrClosed if this side has.
	Receive(ctx context.Context) ([]byte, error)

	// Close unblocks Send and Receive and tells the peer the reason, cut to
	// MaxReason bytes. It returns promptly even if the peer is silent.
	// Messages still under way may be lost. Later calls do nothing.
	Close(reason string) error

	// Kind says what carries the messages.
	Kind() Kind
}

// RemoteAddr returns the IP address of the client that opened c, for a Conn
// from a [NetListener]. Behind a proxy, that takes ListenConfig.TrustedProxies.
// It returns the zero address for a client's Conn, and in memory.
//
// A Conn of the game's own, such as a wrapper, gives its address with a method
// RemoteAddr() netip.Addr.
func RemoteAddr(c Conn) netip.Addr {
	if c, ok := c.(interface{ RemoteAddr() netip.Addr }); ok {
		return c.RemoteAddr()
	}
	return netip.Addr{}
}

// Listener hands out the connections that clients open. It is safe for
// concurrent use.
type Listener interface {
	// Accept waits for a connection. After Close it returns net.ErrClosed.
	Accept(ctx context.Context) (Conn, error)

	// Close stops listening and closes the connections that are still open.
	Close() error
}

// Dialer opens a connection. The context bounds the dial only, not the life
// of the connection.
type Dialer func(ctx context.Context) (Conn, error)

// ClosedError reports that the peer closed the connection on purpose.
type ClosedError struct {
	// Reason is the peer's own text, and no more to be trusted than the peer.
	Reason string
}

func (e *ClosedError) Error() string {
	if e.Reason == "" {
		return "closed by the peer"
	}
	return fmt.Sprintf("closed by the peer: %q", e.Reason)
}

func checkSize(msg []byte) error {
	if len(msg) > MaxMessage {
		return fmt.Errorf("transport: %w: %d bytes, and the limit is %d", ErrTooLarge, len(msg), MaxMessage)
	}
	return nil
}

// truncateReason makes a reason valid UTF-8 of at most MaxReason bytes, since
// browsers reject any other.
func truncateReason(reason string) string {
	reason = strings.ToValidUTF8(reason, "\uFFFD")
	if len(reason) <= MaxReason {
		return reason
	}
	end := MaxReason
	for !utf8.RuneStart(reason[end]) {
		end--
	}
	return reason[:end]
}
