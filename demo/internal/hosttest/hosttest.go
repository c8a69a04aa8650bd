// Package hosttest runs the arena in memory, for tests in virtual time.
package hosttest

import (
	"testing"

	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

// Start runs a server until the test ends, and returns a dialer that reaches it over the named link.
func Start(t *testing.T, link string) transport.Dialer {
	t.Helper()
	profile, err := netsim.Load(link)
	testkit.Must(t, err)
	simulator, err := transport.NewSimulator(profile, 1)
	testkit.Must(t, err)

	network, stopped := transport.NewMemory(), make(chan error)
	go func() { stopped <- host.Run(t.Context(), network) }()
	t.Cleanup(func() { testkit.Must(t, <-stopped) })
	return simulator.WrapDialer(network.Dial)
}
