package online

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/transport"
)

// Why a connection ended, for [errors.Is] on [Status.Err] and [Peer.Err]. The error's text gives
// the details. A client gives up after the first three, and reconnects after any other.
var (
	ErrVersion = errors.New("version mismatch") // of the wire format or the Schema
	ErrToken   = errors.New("token refused")    // by ServerConfig.Accept
	ErrKicked  = errors.New("kicked")           // by Peer.Kick

	ErrFull     = errors.New("server full")
	ErrDraining = errors.New("server draining") // by Server.Drain
	ErrClosed   = errors.New("closed")          // by Server.Close or Client.Close
	ErrTimeout  = errors.New("timed out")
	ErrProtocol = errors.New("protocol error") // a message was malformed, or a limit passed
)

// Why a client's value was not sent, for [errors.Is].
var (
	ErrNoEntity = errors.New("the client has no entity to steer") // from Input.Lost
	ErrBacklog  = errors.New("too much is waiting for the server")
)

// An EntityError names an entity that [Server.Publish] has left out, and says why.
type EntityError struct {
	Stream string
	ID     netclient.ID
	Err    error
}

func (e *EntityError) Error() string {
	return fmt.Sprintf("stream %q: entity %d: %v", e.Stream, e.ID, e.Err)
}

// Unwrap returns Err.
func (e *EntityError) Unwrap() error { return e.Err }

// causes are the errors that cross the network, the most specific first. Their texts are part of the wire format.
var causes = []error{errOnlyVersion1, ErrVersion, ErrToken, ErrKicked, ErrFull, ErrDraining, ErrClosed, ErrTimeout, ErrProtocol}

func final(err error) bool {
	return errors.Is(err, ErrVersion) || errors.Is(err, ErrToken) || errors.Is(err, ErrKicked)
}

func malformed(err error) error { return fmt.Errorf("%w: %w", ErrProtocol, err) }

// reason is what the other end is told of err. Errors without a cause are private.
func reason(err error) string {
	for _, cause := range causes {
		if errors.Is(err, cause) {
			return err.Error()
		}
	}
	return ""
}

// fromReason turns the other end's reason for closing back into an error that is safe to print.
func fromReason(err error) error {
	closed, ok := errors.AsType[*transport.ClosedError](err)
	if !ok {
		return err
	}
	text := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return utf8.RuneError
	}, closed.Reason)
	for _, cause := range causes {
		if detail, ok := strings.CutPrefix(text, cause.Error()); ok && (detail == "" || detail[0] == ':') {
			return fmt.Errorf("%w%s", cause, detail)
		}
	}
	return &transport.ClosedError{Reason: text}
}

const minTimeout = time.Second

func checkTimeout(d time.Duration) error {
	if d < minTimeout {
		return fmt.Errorf("the Timeout is %v, and must be at least a second", d)
	}
	return nil
}

func checkText(what, text string, limit int) error {
	if len(text) > limit || !utf8.ValidString(text) {
		return fmt.Errorf("%s must be UTF-8 of at most %d bytes, and has %d", what, limit, len(text))
	}
	return nil
}
