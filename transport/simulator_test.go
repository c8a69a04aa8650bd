package transport_test

import (
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

func simulator(t *testing.T, profile netsim.Profile, seed uint64) *transport.Simulator {
	t.Helper()
	s, err := transport.NewSimulator(profile, seed)
	testkit.Must(t, err)
	return s
}

func simulatedPair(t *testing.T, s *transport.Simulator) (client, server transport.Conn) {
	t.Helper()
	m := transport.NewMemory()
	return connect(t, m, s.WrapDialer(m.Dial))
}

func TestSimulatorDelaysEachDirectionByItsCurrentProfile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulator(t, netsim.Profile{Latency: 40 * time.Millisecond}, 1)
		client, server := simulatedPair(t, s)
		wantDelay := func(want time.Duration) {
			for from, to := range map[transport.Conn]transport.Conn{client: server, server: client} {
				start := time.Now()
				wantDelivery(t, from, to, "hello")
				testkit.Equal(t, "delay", time.Since(start), want)
			}
		}
		wantDelay(40 * time.Millisecond)
		testkit.Must(t, s.SetProfile(netsim.Profile{Latency: 7 * time.Millisecond}))
		wantDelay(7 * time.Millisecond)
		wantMention(t, s.SetProfile(netsim.Profile{Loss: 2}), "Loss")
		wantDelay(7 * time.Millisecond)
	})
}

func TestSimulatorRefusesAnInvalidProfile(t *testing.T) {
	_, err := transport.NewSimulator(netsim.Profile{Latency: -1}, 1)
	wantMention(t, err, "Latency")
}

// survivors sends 200 messages to a new client of s, and lists those that arrive.
func survivors(t *testing.T, s *transport.Simulator) (got []byte) {
	t.Helper()
	client, server := simulatedPair(t, s)
	for i := range byte(200) {
		testkit.Must(t, server.Send(t.Context(), []byte{i}))
	}
	server.Close("done")
	for {
		msg, err := client.Receive(t.Context())
		if err != nil {
			wantMention(t, err, "done")
			return got
		}
		got = append(got, msg[0])
		msg[0] = 255
	}
}

func TestSimulatorRepeatsItsLossesForASeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lossy := netsim.Profile{Latency: time.Second, Loss: 0.5}
		s := simulator(t, lossy, 1)
		first := survivors(t, s)
		testkit.Near(t, "survivors", float64(len(first)), 100, 25)
		testkit.Equal(t, "same with the same seed", slices.Equal(first, survivors(t, simulator(t, lossy, 1))), true)
		testkit.Equal(t, "same with another seed", slices.Equal(first, survivors(t, simulator(t, lossy, 2))), false)
		testkit.Equal(t, "same on the next connection", slices.Equal(first, survivors(t, s)), false)
	})
}

func TestSimulatedDuplicatesShareNoBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := survivors(t, simulator(t, netsim.Profile{Duplicate: 1}, 1))
		testkit.Equal(t, "arrivals", len(got), 400)
		testkit.Equal(t, "largest message", slices.Max(got), 199)
	})
}

func TestClosingASimulatedConnWaitsForNothingInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := simulatedPair(t, simulator(t, netsim.Profile{Latency: time.Minute}, 1))
		testkit.Must(t, client.Send(t.Context(), nil))
		testkit.Must(t, server.Send(t.Context(), nil))
		synctest.Wait()
		start := time.Now()
		client.Close("bye")
		wantIs(t, ending(t.Context(), client), net.ErrClosed)
		wantReason(t, server, "bye")
		testkit.Equal(t, "time to close", time.Since(start), 0)
	})
}
