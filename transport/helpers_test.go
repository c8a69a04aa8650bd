package transport_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("NO_PROXY", "*")                                            // or a made-up name would go to the developer's proxy
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // js/wasm's own event loop
}

// patience ends a wait that would otherwise hang the test.
func patience(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func dial(t *testing.T, d transport.Dialer) transport.Conn {
	t.Helper()
	c, err := d(patience(t))
	testkit.Must(t, err)
	t.Cleanup(func() { c.Close("") })
	return c
}

func connect(t *testing.T, l transport.Listener, d transport.Dialer) (client, server transport.Conn) {
	t.Helper()
	client = dial(t, d)
	server, err := l.Accept(patience(t))
	testkit.Must(t, err)
	return client, server
}

func wantDelivery(t *testing.T, from, to transport.Conn, text string) {
	t.Helper()
	msg := []byte(text)
	testkit.Must(t, from.Send(patience(t), msg))
	clear(msg)
	got, err := to.Receive(patience(t))
	testkit.Must(t, err)
	testkit.Equal(t, "message", string(got), text)
}

// ending reads c to its end.
func ending(ctx context.Context, c transport.Conn) error {
	for {
		if _, err := c.Receive(ctx); err != nil {
			return err
		}
	}
}

func wantReason(t *testing.T, c transport.Conn, want string) {
	t.Helper()
	err := ending(patience(t), c)
	if closed, ok := errors.AsType[*transport.ClosedError](err); !ok || closed.Reason != want {
		t.Fatalf("Receive: %v, want a ClosedError with the reason %q", err, want)
	}
}

func wantIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("error = %v, want %v", err, want)
	}
}

func wantMention(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error = %v, want one that mentions %q", err, want)
	}
}
