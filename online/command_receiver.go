package online

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/time/rate"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const maxUnreadCommands = 256 // of one channel

// A commandReceiver takes one client's commands from its connection to the game.
type commandReceiver struct {
	session  *session
	expected uint64 // the lowest number that has not come; it belongs to the goroutine that receives

	// These belong to the game's goroutine.
	rate   *rate.Limiter
	unread [][]any // by channel
	acked  uint64  // the session's next number, as last given to the sender

	mu      sync.Mutex
	arrived []command
}

type command struct {
	number  uint64
	channel int
	value   any
}

func newCommandReceiver(s *Server, session *session) *commandReceiver {
	limiter := rate.NewLimiter(rate.Limit(s.config.CommandRate), s.config.CommandRate)
	return &commandReceiver{session: session, rate: limiter, unread: make([][]any, len(s.schema.channels))}
}

func (r *commandReceiver) receive(c *channel, item *protocol.Item) error {
	if item.Number < max(r.expected, r.session.next.Load()) {
		return nil // a repeat, after a restart of the upload or a reconnect
	}
	r.expected = item.Number + 1
	value, err := c.commands.decode(item.Value)
	if err != nil {
		return fmt.Errorf("%v: %w", c, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropDelivered()
	if len(r.arrived) >= protocol.MaxCommands {
		return fmt.Errorf("over the limit of %d unacknowledged commands", protocol.MaxCommands)
	}
	r.arrived = append(r.arrived, command{item.Number, item.Channel, value})
	return nil
}

// dropDelivered drops the commands that the game has had, by this connection or another of the session's.
func (r *commandReceiver) dropDelivered() {
	next := r.session.next.Load()
	r.arrived = slices.DeleteFunc(r.arrived, func(c command) bool { return c.number < next })
}

// deliver makes the oldest commands readable, as long as they are of one channel and the rate allows.
func (r *commandReceiver) deliver() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropDelivered()
	for _, c := range r.arrived {
		if c.channel != r.arrived[0].channel || !r.rate.Allow() {
			break
		}
		if len(r.unread[c.channel]) >= maxUnreadCommands {
			return fmt.Errorf("the game has left %d commands of channel %d unread", maxUnreadCommands, c.channel)
		}
		r.unread[c.channel] = append(r.unread[c.channel], c.value)
		r.session.next.Store(c.number + 1)
	}
	return nil
}

func (p *Peer) collectCommands() {
	r := p.commands
	if r == nil {
		return
	}
	if err := r.deliver(); err != nil {
		p.conn.end(malformed(err))
	}
	if ack := r.session.ack(); ack.Next != r.acked {
		r.acked = ack.Next
		p.mu.Lock()
		defer p.mu.Unlock()
		p.out.acknowledgeCommands(ack)
	}
}
