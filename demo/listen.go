//go:build !js

package main

import (
	"cmp"
	"errors"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/transport"
)

// listen opens a loopback port for the embedded server, so that the game crosses a real socket.
func listen(flags cli.Flags) (transport.Listener, transport.Dialer, error) {
	listener, err := transport.Listen("127.0.0.1:0", transport.ListenConfig{})
	if err != nil {
		return nil, nil, err
	}
	flags.Server = listener.Addr().String()
	flags.Transport = cmp.Or(flags.Transport, string(transport.KindWebSocket))
	dial, err := player.Dialer(flags)
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	return listener, dial, nil
}
