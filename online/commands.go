package online

import (
	"fmt"
	"iter"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// Commands is a channel that carries one type of message from client to server, such as a line of
// chat or a purchase. It needs no entity. A client's commands, of all channels, each reach the game
// once and in order, whatever is lost, and across reconnects and changes of room.
// If the server restarts while some are unacknowledged, see [Status.CommandsInDoubt].
type Commands[C any] struct {
	channel *channel
	codec   wire.Codec[C]
}

// anyCommands is a Commands of any type.
type anyCommands interface {
	decode(data []byte) (any, error)
}

// DeclareCommands adds a command channel to a schema. A nil codec means [wire.Struct].
// A command may take 900 bytes.
func DeclareCommands[C any](schema *Schema, name string, codec wire.Codec[C]) *Commands[C] {
	cs := &Commands[C]{channel: &channel{schema: schema, kind: kindCommands, name: name}}
	cs.channel.commands = cs
	cs.codec = declare(cs.channel, codec).Codec
	return cs
}

// Send queues a command, also while the client is connecting, and does not wait for the network.
// With 256 already waiting it returns [ErrBacklog], and once the client is closed, the reason.
func (cs *Commands[C]) Send(c *Client, command C) error {
	if err := c.schema.check(cs.channel); err != nil {
		return fmt.Errorf("online: %w", err)
	}
	value, err := encode(nil, cs.codec, command, protocol.MaxCommand)
	if err == nil {
		err = c.queueCommand(cs.channel.index, value)
	}
	if err != nil {
		return fmt.Errorf("online: %v: %w", cs.channel, err)
	}
	return nil
}

// Received yields the commands that have come from a client, each once. Call it in every tick:
// those not read stay, and a client with 256 unread on one channel is dropped.
//
// A tick brings a client's commands of only one channel, so the game meets them in the order
// sent, whichever channel it reads first.
func (cs *Commands[C]) Received(p *Peer) iter.Seq[C] {
	return func(yield func(C) bool) {
		p.server.schema.must(cs.channel)
		for unread := &p.commands.unread[cs.channel.index]; len(*unread) > 0; {
			command, _ := (*unread)[0].(C) // nil if C is an interface that holds nothing
			if *unread = (*unread)[1:]; !yield(command) {
				return
			}
		}
	}
}

func (cs *Commands[C]) decode(data []byte) (any, error) { return cs.codec.Decode(data) }
