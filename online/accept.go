package online

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"golang.org/x/sync/errgroup"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

const maxRefusing = 64 // connections being told at once that the server is full

func (s *Server) listen() {
	var serving, refusing errgroup.Group
	serving.SetLimit(s.config.MaxClients)
	refusing.SetLimit(maxRefusing)
	full := fmt.Errorf("%w: its limit is %d", ErrFull, s.config.MaxClients)
	for {
		conn, err := s.listener.Accept(s.closing)
		if err != nil {
			s.mu.Lock()
			s.err = fmt.Errorf("no longer accepting clients: %w", err)
			s.mu.Unlock()
			break
		}
		if !serving.TryGo(func() error { s.serve(conn); return nil }) {
			s.refused.Add(1)
			refusing.Go(func() error { return conn.Close(reason(full)) })
		}
	}
	_, _ = serving.Wait(), refusing.Wait() // a failure to close has nobody to go to
}

// serve sees one connection through.
func (s *Server) serve(conn transport.Conn) {
	p := newPeer(s, conn)
	defer context.AfterFunc(s.closing, func() { p.leave(context.Cause(s.closing)) })()

	admitted := make(chan struct{})
	_ = p.conn.run( // the game reads the error from Peer.Err
		func() error {
			if err := s.admit(p); err != nil {
				return err
			}
			close(admitted)
			return p.receiveLoop()
		},
		func() error {
			select {
			case <-admitted:
				return p.sendLoop()
			case <-p.conn.ctx.Done():
				return nil
			}
		},
	)
	if p.id == 0 {
		s.refused.Add(1)
		return
	}
	s.clients.Add(-1)
	if p.commands != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sessions.release(p.commands.session, s.config.MaxClients)
	}
}

type addrKey struct{}

// AddrOf returns the [Peer.Addr] of the client that [ServerConfig.Accept] was given ctx for.
func AddrOf(ctx context.Context) netip.Addr {
	addr, _ := ctx.Value(addrKey{}).(netip.Addr)
	return addr
}

// admit reads a client's hello, and either hands the client to the game or says why not.
func (s *Server) admit(p *Peer) error {
	stop := context.AfterFunc(s.closing, func() { p.conn.end(context.Cause(s.closing)) })
	defer stop()
	message, err := p.receive()
	if err != nil {
		return err
	}
	hello, err := protocol.ParseHello(message)
	if _, ok := errors.AsType[protocol.VersionError](err); ok {
		return fmt.Errorf("%w: %w", ErrVersion, err)
	} else if err != nil {
		return malformed(err)
	}
	if p.conn.dialect, err = s.schema.agree(hello); err != nil {
		return err
	}
	if s.draining.Load() {
		return ErrDraining
	}
	if s.config.Accept != nil {
		if err := s.config.Accept(context.WithValue(p.conn.ctx, addrKey{}, p.Addr()), hello.Token); err != nil {
			return fmt.Errorf("%w: %w", ErrToken, err)
		}
	}
	if err := context.Cause(p.conn.ctx); err != nil {
		return err
	}
	p.conn.established(s.config.Timeout)

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.joining) >= s.config.MaxClients {
		return fmt.Errorf("%w: its game is not ticking", ErrFull)
	}
	if s.draining.Load() { // since Accept was called
		return ErrDraining
	}
	s.lastID++
	p.id, p.token = s.lastID, hello.Token
	p.setVersion(hello.Version)
	for i, c := range s.schema.channels {
		if c.kind == kindInput {
			p.inputs[i] = c.input.newReceiver(s.config.Inputs, p.conn.dialect)
		}
	}
	if s.schema.uses(kindCommands) {
		p.commands = newCommandReceiver(s, s.sessions.acquire(hello.Session))
		p.mu.Lock()
		p.out.acknowledgeCommands(p.commands.session.ack())
		p.mu.Unlock()
	}
	s.joining = append(s.joining, p)
	s.clients.Add(1)
	return nil
}
