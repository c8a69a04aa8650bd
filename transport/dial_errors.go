package transport

import (
	"errors"
	"fmt"
	"net"
	"strings"
)

// maxReply is how much of an HTTP response a dialer reads, in bytes.
const maxReply = 256

// These are net/http's, which js/wasm builds do without.
const (
	statusOK             = 200
	statusNoContent      = 204
	statusBadGateway     = 502
	statusUnavailable    = 503
	statusGatewayTimeout = 504
)

// statusError describes an HTTP response that ends a dial.
func statusError(status int, body string) error {
	body = strings.TrimSpace(body)
	switch status {
	case statusBadGateway, statusGatewayTimeout: // the body is a proxy's error page
		return fmt.Errorf("%w: HTTP status %d from its proxy", ErrNoAnswer, status)
	case statusUnavailable:
		return fmt.Errorf("%w: HTTP status %d: %q", ErrNoAnswer, status, body)
	}
	return fmt.Errorf("refused with HTTP status %d: %q", status, body)
}

// markTimeout adds ErrNoAnswer to an error that says that time ran out,
// whether the context's or QUIC's own.
func markTimeout(err error) error {
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() && !errors.Is(err, ErrNoAnswer) {
		return fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	return err
}
