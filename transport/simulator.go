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

// NewSimulator returns a Simulator. Each connection's losses and delays follow
// from the seed and from how many were wrapped before it.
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
	sim := &simulatedConn{Conn: c, out: newDelayLine(&s.profile, s.seeds.Uint64()), in: newDelayLine(&s.profile, s.seeds.Uint64())}
	s.mu.Unlock()
	sim.ctx, sim.cancel = context.WithCancelCause(context.Background())
	sim.loops.Go(sim.sendLoop)
	sim.loops.Go(sim.receiveLoop)
	return sim
}

type simulatedConn struct {
	Conn
	out, in *delayLine
	loops   sync.WaitGroup
	ctx     context.Context // its cause says why the connection ended
	cancel  context.CancelCauseFunc
}

func (c *simulatedConn) sendLoop() {
	for {
		msg, err := c.out.take(c.ctx)
		if err != nil || c.Conn.Send(c.ctx, msg) != nil {
			return // receiveLoop learns why
		}
	}
}

func (c *simulatedConn) receiveLoop() {
	for {
		msg, err := c.Conn.Receive(c.ctx)
		if err != nil {
			c.cancel(err)
			c.in.close(err)
			return
		}
		c.in.put(msg)
	}
}

func (c *simulatedConn) RemoteAddr() netip.Addr { return RemoteAddr(c.Conn) }

func (c *simulatedConn) Send(_ context.Context, msg []byte) error {
	if err := checkSize(msg); err != nil {
		return err
	}
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	c.out.put(bytes.Clone(msg))
	return nil
}

func (c *simulatedConn) Receive(ctx context.Context) ([]byte, error) { return c.in.take(ctx) }

func (c *simulatedConn) Close(reason string) error {
	c.in.abort(net.ErrClosed)
	err := c.Conn.Close(reason)
	c.cancel(net.ErrClosed)
	c.loops.Wait()
	return err
}
