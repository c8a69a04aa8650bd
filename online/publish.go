package online

import (
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// catchUpAfter is how long a newcomer waits for its room's next Publish, before it is sent what
// was last published without one.
const catchUpAfter = 250 * time.Millisecond

// Publish sends each client its snapshots of the given streams, stamped with the time of this
// tick, along with its events. Call it once a tick, or less often: every second tick sends 30
// snapshots a second from a game that runs at 60. A stream that changes slowly can be left out
// of most calls, and a client that joins later is sent its last update, unless that had a
// visible function: see [Stream.Update]. Publish does not wait for the network.
//
// An entity that cannot be encoded is left out, and an [EntityError] names it. If a client would
// see more than 4,096 entities or 120 KiB, the error names it, and it alone keeps its last
// snapshots. In both cases everything else is sent.
//
// In a game with rooms, it reaches the peers in the [Server.Lobby].
func (s *Server) Publish(updates ...Update) error { return s.lobby.publish(updates, false) }

// Publish is [Server.Publish] for the peers in this room. A newcomer is sent the last update of
// every stream, for which its visible function is kept.
func (r *Room) Publish(updates ...Update) error { return r.publish(updates, true) }

func (r *Room) publish(updates []Update, keepVisible bool) error {
	s := r.server
	if err := r.check(updates); err != nil {
		return fmt.Errorf("online: Publish: %w", err)
	}
	r.publishedTick, r.publishedAt = s.ticks, s.now

	var errs []error
	for _, u := range updates {
		if r.keep(u.channel, u); u.err != nil {
			errs = append(errs, u.err)
		}
	}
	now := time.Now()
	for _, p := range r.peers {
		if err := p.publish(updates, now); err != nil {
			errs = append(errs, fmt.Errorf("peer %d: %w", p.id, err))
		}
	}
	for _, u := range updates {
		if u.asksVisible && !keepVisible { // the game's function may rely on what holds only during this call
			r.keep(u.channel, Update{})
		}
	}
	s.mu.Lock()
	if s.err != nil {
		errs = append(errs, s.err)
	}
	s.mu.Unlock()
	if err := errors.Join(errs...); err != nil && s.closing.Err() == nil {
		return fmt.Errorf("online: Publish: %w", err)
	}
	return nil
}

// keep replaces a stream's last update.
func (r *Room) keep(c *channel, u Update) {
	if u.world != nil {
		u.world.hold()
	}
	if old := r.updates[c.index].world; old != nil {
		old.letGo()
	}
	r.updates[c.index] = u
}

func (r *Room) check(updates []Update) error {
	s := r.server
	if s.ticks == 0 {
		return errors.New("call Tick first")
	}
	if r.publishedTick == s.ticks || r.publishedTick > 0 && s.now < r.publishedAt {
		return fmt.Errorf("this tick's time, %v, is not after the last one published, %v", s.now, r.publishedAt)
	}
	var seen [protocol.MaxChannels]bool
	for _, u := range updates {
		if err := s.schema.check(u.channel); err != nil {
			return err
		}
		if seen[u.channel.index] {
			return fmt.Errorf("%v is given twice", u.channel)
		}
		if u.world.released(u.releases) {
			return fmt.Errorf("the update of %v has been released", u.channel)
		}
		seen[u.channel.index] = true
	}
	return nil
}

// publish gives the sender what the peer sees of the updates or, if it is new to its room, of
// every stream. Those published earlier are stamped with this tick's time too: they still hold.
func (p *Peer) publish(updates []Update, now time.Time) error {
	if !p.enteredAt.IsZero() {
		updates = p.room.updates
	}
	snapshots := p.latest.snapshots
	for _, u := range updates {
		if u.channel == nil {
			continue
		}
		s := p.shown[u.channel.index].add(u.world, p)
		s.Time = p.server.now
		if last := snapshots[u.channel.index]; last != nil && last.Time == s.Time {
			s.Repeat = last.Repeat + 1
		}
		snapshots[u.channel.index] = s
	}
	err := snapshots.Check()
	if err == nil {
		p.latest.snapshots, p.enteredAt = snapshots, time.Time{}
	} else if !p.enteredAt.IsZero() {
		p.enteredAt = now // or every tick would try again
	}
	p.latest.at = now.Sub(p.conn.start)
	p.mu.Lock()
	p.out.offer(&p.latest)
	p.mu.Unlock()
	p.conn.wake()
	return err
}

// catchUpIfOverdue serves a newcomer to a room that has not published since.
func (p *Peer) catchUpIfOverdue() {
	hasNews := p.room.publishedTick > 0 || p.latest.moves > 0
	if !p.enteredAt.IsZero() && hasNews && time.Since(p.enteredAt) >= catchUpAfter {
		_ = p.publish(nil, time.Now()) // the room's next Publish reports it
	}
}
