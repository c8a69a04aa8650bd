package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// Dialer returns the dialer for the server that the flags name.
func Dialer(flags cli.Flags) (transport.Dialer, error) {
	return transport.NewDialer(flags.Server, transport.DialConfig{Kind: transport.Kind(flags.Transport), CertificateHash: flags.Pin})
}

// Unreachable says why a player has not connected.
func Unreachable(status online.Status) error {
	return fmt.Errorf("could not connect: %w", cmp.Or(status.Err, errors.New("the server has not answered")))
}

// NotJoined says why a player has not connected in a run of some length. It blames
// no server that may only have needed more time.
func NotJoined(status online.Status, run time.Duration) error {
	// No timeout is as short as such a run, so one has passed only if the device itself was frozen.
	timedOut := errors.Is(status.Err, context.DeadlineExceeded) || errors.Is(status.Err, online.ErrTimeout)
	if (status.Err == nil || timedOut) && run < mostFirstWait {
		return fmt.Errorf("could not connect: %v is too short, and the server has not answered yet; give a longer -duration", run)
	}
	return Unreachable(status)
}
