package online

import (
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// An Update is one stream's part of a call to [Server.Publish]. [Stream.Update] makes it.
type Update struct {
	channel *channel
	err     error
	// show puts into a client's next publication what it sees of the stream.
	show func(p *Peer, now time.Duration, into *publication)
}

// A publication is what one client sees of all the streams.
type publication struct {
	picture protocol.Picture
	notes   [protocol.MaxChannels]func() // each writes its snapshot into the client's SentLog
	at      time.Duration                // on the link's clock
}

// Publish sends each client its snapshots of the given streams, stamped with the time of this
// tick, along with its events. Call it once a tick, or less often: every second tick sends 30
// snapshots a second from a game that runs at 60. A stream that changes slowly can be left out
// of most calls. Publish does not wait for the network.
//
// If an update is faulty, nothing is sent. If a client would see more than 4,096 entities or
// 120 KiB, the error names it, and it alone keeps its last snapshots.
func (s *Server) Publish(updates ...Update) error {
	if err := s.checkUpdates(updates); err != nil {
		return fmt.Errorf("online: Publish: %w", err)
	}
	s.published, s.publishedAt = true, s.now

	s.mu.Lock()
	err := s.err
	s.mu.Unlock()
	for _, p := range s.peers {
		before := p.latest
		for _, u := range updates {
			u.show(p, s.now, &p.latest)
		}
		if tooLarge := p.latest.picture.Check(); tooLarge != nil {
			p.latest, err = before, fmt.Errorf("peer %d: %w", p.id, tooLarge)
		}
		p.latest.at = p.link.now()
		p.mu.Lock()
		p.out.offer(p.latest)
		p.mu.Unlock()
		p.link.wake()
	}
	if err != nil && s.closing.Err() == nil {
		return fmt.Errorf("online: Publish: %w", err)
	}
	return nil
}

func (s *Server) checkUpdates(updates []Update) error {
	if !s.ticked {
		return errors.New("call Tick first")
	}
	if s.published && s.now <= s.publishedAt {
		return fmt.Errorf("this tick's time, %v, is not after the last one published, %v", s.now, s.publishedAt)
	}
	var seen [protocol.MaxChannels]bool
	for _, u := range updates {
		if err := s.contract.check(u.channel); err != nil {
			return err
		}
		if u.err != nil {
			return fmt.Errorf("%v: %w", u.channel, u.err)
		}
		if seen[u.channel.index] {
			return fmt.Errorf("%v is given twice", u.channel)
		}
		seen[u.channel.index] = true
	}
	return nil
}
