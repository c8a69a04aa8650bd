package online

import (
	"context"
	"errors"
	"fmt"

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
			s.count(func(st *ServerStats) { st.Refused++ })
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
	_ = p.link.run( // the game reads the error from Peer.Err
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
			case <-p.link.ctx.Done():
				return nil
			}
		},
	)
	s.count(func(st *ServerStats) {
		if p.id == 0 {
			st.Refused++
		} else {
			st.Clients--
		}
	})
}

// admit reads a client's hello, and either hands the client to the game or says why not.
func (s *Server) admit(p *Peer) error {
	stop := context.AfterFunc(s.closing, func() { p.link.end(context.Cause(s.closing)) })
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
	if err := s.contract.agree(hello); err != nil {
		return err
	}
	if s.config.Accept != nil {
		if err := s.config.Accept(p.link.ctx, hello.Token); err != nil {
			return fmt.Errorf("%w: %w", ErrToken, err)
		}
	}
	if err := context.Cause(p.link.ctx); err != nil {
		return err
	}
	p.link.established(s.config.Timeout)

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.joining) >= s.config.MaxClients {
		return fmt.Errorf("%w: its game is not ticking", ErrFull)
	}
	s.lastID++
	p.id, p.token = s.lastID, hello.Token
	s.joining = append(s.joining, p)
	s.stats.Clients++
	return nil
}
