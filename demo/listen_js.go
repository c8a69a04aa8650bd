package main

import (
	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/transport"
)

// listen connects the embedded server in memory, since a browser has no ports to listen on.
func listen(cli.Flags) (transport.Listener, transport.Dialer, error) {
	memory := transport.NewMemory()
	return memory, memory.Dial, nil
}
