package netlerp

import (
	"iter"

	"github.com/netlerp/netlerp/online"
)

// A Command is a message from a player to the server, such as a line of chat or
// a purchase. Each arrives once and in order, also from a spectator, and is not to be trusted.
type Command[T any] struct {
	declared
	channel    *online.Commands[T]
	references references[T]
}

// NewCommand declares a command. T is plain data, of up to 900 bytes.
func NewCommand[T any](g *Game) *Command[T] {
	c := new(Command[T])
	c.declared = declare[T](g, c)
	c.channel = online.DeclareCommands[T](g.schema, c.declared.channel(), nil)
	return c
}

func (c *Command[T]) prepare()                   { c.references = referencesIn[T](c.game) }
func (c *Command[T]) serve(*Server) (any, error) { return nil, nil }
func (c *Command[T]) join(*Client) (any, error)  { return nil, nil }

// Send queues a command, also while the client is connecting. It fails if the
// command does not fit its type's limits, or 256 are waiting.
func (c *Command[T]) Send(from *Client, command T) error {
	c.references.toIDs(&from.end, &command)
	return c.channel.Send(from.Online, command)
}

// Received yields the commands that have come, each once. Call it in every
// [Rules.Tick]: a player with 256 unread is dropped.
func (c *Command[T]) Received(s *Server) iter.Seq2[*Player, T] {
	return func(yield func(*Player, T) bool) {
		for _, p := range s.players {
			for command := range c.channel.Received(p.Peer) {
				if c.references.toEntities(&s.end, &command); !yield(p, command) {
					return
				}
			}
		}
	}
}
