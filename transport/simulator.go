package transport

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/netlerp/netlerp/netclient/netsim"
)

// Simulator puts connections on a simulated network. Its profile applies to
// each direction, so the round trip is twice the latency. Dialling and the
// reason for closing pass unharmed.
//
// It is safe for concurrent use, and works inside testing/synctest.
type Simulator struct {
	profile atomic.Pointer[netsim.Profile]

	mu    sync.Mutex
	seeds *rand.PCG
}

// NewSimulator returns a Simulator. The luck of each connection follows from
// the seed and from how many were wrapped before it.
func NewSimulator(profile netsim.Profile, seed uint64) (*Simulator, error) {
	s := &Simulator{seeds: rand.NewPCG(seed, 0)}
	if err := s.SetProfile(profile); err != nil {
		return nil, err
	}
	return s, nil
}

// SetProfile changes the network for the messages sent from now on, on open
// connections too. An invalid profile changes nothing.
func (s *Simulator) SetProfile(profile netsim.Profile) error {
	if _, err := netsim.NewLink[[]byte](profile, 0); err != nil {
		return fmt.Errorf("transport: %w", err)
	}
	s.profile.Store(&profile)
	return nil
}

// WrapDialer returns a Dialer that wraps each connection that dial opens.
func (s *Simulator) WrapDialer(dial Dialer) Dialer {
	return func(ctx context.Context) (Conn, error) {
		c, err := dial(ctx)
		if err != nil {
			return nil, err
		}
		return s.Wrap(c), nil
	}
}

// Wrap takes over c. The result has the same Kind. Its Send never blocks: each
// direction holds 4,096 messages and drops any more.
func (s *Simulator) Wrap(c Conn) Conn {
	s.mu.Lock()
	sim := &simulated{Conn: c, out: newDelayLine(&s.profile, s.seeds.Uint64()), in: newDelayLine(&s.profile, s.seeds.Uint64())}
	s.mu.Unlock()
	sim.open, sim.end = context.WithCancelCause(context.Background())
	sim.loops.Go(sim.forward)
	sim.loops.Go(sim.collect)
	return sim
}

type simulated struct {
	Conn
	out, in *delayLine
	loops   sync.WaitGroup
	open    context.Context // its cause says why the connection ended
	end     context.CancelCauseFunc
}

func (c *simulated) forward() {
	for {
		msg, err := c.out.take(c.open)
		if err != nil || c.Conn.Send(c.open, msg) != nil {
			return // collect learns why
		}
	}
}

func (c *simulated) collect() {
	for {
		msg, err := c.Conn.Receive(c.open)
		if err != nil {
			c.end(err)
			c.in.finish(err)
			return
		}
		c.in.put(msg)
	}
}

func (c *simulated) RemoteAddr() netip.Addr { return RemoteAddr(c.Conn) }

func (c *simulated) Send(_ context.Context, msg []byte) error {
	if err := checkSize(msg); err != nil {
		return err
	}
	if c.open.Err() != nil {
		return context.Cause(c.open)
	}
	c.out.put(bytes.Clone(msg))
	return nil
}

func (c *simulated) Receive(ctx context.Context) ([]byte, error) { return c.in.take(ctx) }

func (c *simulated) Close(reason string) error {
	c.in.abandon(net.ErrClosed)
	err := c.Conn.Close(reason)
	c.end(net.ErrClosed)
	c.loops.Wait()
	return err
}
