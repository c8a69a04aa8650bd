package netlerp

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// Invitation is the one string that a friend needs, for [Options.Join]: the
// address, and the hash of the server's certificate. It is empty without
// [Options.Host]. It lasts until the server closes, or for at most 11 days.
func (s *Server) Invitation() string {
	if s.invite == nil {
		return ""
	}
	return s.invite()
}

// listen starts accepting clients, from the given listeners and those of the options.
func (s *Server) listen(o *Options, listeners []transport.Listener) (err error) {
	if o.Host != "" {
		var network transport.Listener
		if network, s.invite, err = host(o); err != nil {
			return err
		}
		listeners = append(listeners, network)
	}
	if o.Listener != nil {
		listeners = append(listeners, o.Listener)
	}
	all := merge(listeners)
	if s.Online, err = online.Serve(s.game.schema, all, o.Server); err != nil {
		return errors.Join(err, all.Close())
	}
	return nil
}

// merged is several listeners as one: memory for the host, and the network for friends.
type merged struct {
	listeners []transport.Listener
	accepted  chan accepted
	closed    context.Context
	close     context.CancelFunc
	loops     sync.WaitGroup
}

type accepted struct {
	conn transport.Conn
	err  error
}

func merge(listeners []transport.Listener) transport.Listener {
	if len(listeners) == 1 {
		return listeners[0]
	}
	m := &merged{listeners: listeners, accepted: make(chan accepted)}
	m.closed, m.close = context.WithCancel(context.Background())
	for _, l := range listeners {
		m.loops.Go(func() { m.forward(l) })
	}
	return m
}

func (m *merged) forward(l transport.Listener) {
	for {
		conn, err := l.Accept(m.closed)
		select {
		case m.accepted <- accepted{conn, err}:
		case <-m.closed.Done():
			return // closing the listener closes conn
		}
	}
}

func (m *merged) Accept(ctx context.Context) (transport.Conn, error) {
	select {
	case a := <-m.accepted:
		return a.conn, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-m.closed.Done():
		return nil, net.ErrClosed
	}
}

// Drain is what [online.Server.Drain] looks for.
func (m *merged) Drain() {
	for _, l := range m.listeners {
		if l, ok := l.(interface{ Drain() }); ok {
			l.Drain()
		}
	}
}

func (m *merged) Close() (err error) {
	m.close()
	for _, l := range m.listeners {
		err = errors.Join(err, l.Close())
	}
	m.loops.Wait()
	return err
}
