package online

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const maxWaitingCommands = 256

// A commandSender holds a client's commands, across its connections, until the game has had them.
type commandSender struct {
	waiting  []protocol.Item
	next     uint64 // the number for the next one
	written  int    // how many of waiting are in this connection's upload
	everSent int    // and in any connection's
	instance uint32 // from the last acknowledgement
}

func (c *Client) queueCommand(channel int, value []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.commands
	switch {
	case c.status.State == Closed:
		return c.status.Err
	case len(s.waiting) >= maxWaitingCommands:
		return fmt.Errorf("%w: the limit is %d commands", ErrBacklog, maxWaitingCommands)
	}
	s.waiting = append(s.waiting, protocol.Item{Channel: channel, Command: true, Number: s.next, Input: protocol.Input{Value: value}})
	s.next++
	if c.current != nil {
		c.current.wake()
	}
	return nil
}

// acknowledge lets go of the commands that the game has had. If the server is not the one that
// the last were sent to, it lets go of those too, and returns how many.
func (s *commandSender) acknowledge(ack protocol.CommandAck) (inDoubt int) {
	if ack.Instance != s.instance {
		s.instance, inDoubt = ack.Instance, s.everSent
	}
	n := inDoubt
	for n < s.everSent && s.waiting[n].Number < ack.Next {
		n++
	}
	s.waiting, s.written, s.everSent = slices.Delete(s.waiting, 0, n), max(0, s.written-n), s.everSent-n
	return inDoubt
}

// ready reports whether the upload can take another command.
func (s *commandSender) ready(u *uploadSender) bool {
	return s.written < min(len(s.waiting), protocol.MaxCommands) && len(u.data) < commandWindow
}

func (s *commandSender) writeTo(u *uploadSender, now time.Duration) {
	for ; s.ready(u); s.written++ {
		u.write(s.waiting[s.written], now)
	}
	s.everSent = max(s.everSent, s.written)
}
