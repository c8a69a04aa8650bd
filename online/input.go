package online

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// An Input is a channel that carries one player's inputs from client to server. An input names
// no entity: the server's game says which one each client steers, so a client can act only as
// itself. For several players on one connection, declare an Input for each.
type Input[I any] struct {
	channel *channel
	codec   wire.Codec[I]
}

// DeclareInput adds an input, which steers an entity of the given stream, to that stream's
// schema. A nil codec means [wire.Struct]. An input may take 200 bytes.
func DeclareInput[I, S any](steers *Stream[S], name string, codec wire.Codec[I]) *Input[I] {
	in := &Input[I]{channel: &channel{schema: steers.channel.schema, kind: kindInput, name: name, stream: steers.channel}}
	in.channel.newInbox = in.newInbox
	in.codec = declare(in.channel, codec)
	return in
}

// Assign gives a client the entity that it steers, in place of any earlier one. The client
// learns of it with the stream's next snapshot, and until then sends no input. The entity
// need not exist: a player who is dead can still ask to respawn.
func (in *Input[I]) Assign(p *Peer, id netclient.ID) {
	p.server.contract.must(in.channel)
	p.owned = slices.DeleteFunc(p.owned, func(o protocol.Owned) bool { return o.Channel == in.channel.index })
	p.owned = append(p.owned, protocol.Owned{Channel: in.channel.index, ID: uint64(id)})
}

// ownedIn lists what a client steers in a stream, with the last inputs applied.
func (p *Peer) ownedIn(stream *channel) (owned []protocol.Owned) {
	for _, o := range p.owned {
		if p.server.contract.channels[o.Channel].stream == stream {
			o.Ack = p.inboxes[o.Channel].ack()
			owned = append(owned, o)
		}
	}
	return owned
}

// Due yields the inputs of a client that are to be applied in this tick: each once, in order,
// and no faster than time allows. The next snapshot acknowledges them. A client that has not
// been assigned an entity has none.
func (in *Input[I]) Due(p *Peer) iter.Seq[netclient.Input[I]] {
	p.server.contract.must(in.channel)
	if !slices.ContainsFunc(p.owned, func(o protocol.Owned) bool { return o.Channel == in.channel.index }) {
		return func(func(netclient.Input[I]) bool) {}
	}
	return p.inboxes[in.channel.index].(*typedInbox[I]).queue.Due(p.server.now)
}

// Entity is the entity that a client has been assigned. There is none for a spectator, or
// while the client is not connected, and it may be another after a reconnect.
func (in *Input[I]) Entity(c *Client) (id netclient.ID, ok bool) {
	c.contract.must(in.channel)
	c.mu.Lock()
	defer c.mu.Unlock()
	o := &c.outboxes[in.channel.index]
	return o.entity, o.assigned
}

// SendPending sends what [netclient.Predictor.Pending] returns. Call it after each Step.
// It does not wait for the network. While there is no Entity, it sends nothing.
// An input that cannot be encoded is an error, and goes as the zero input so that it holds up no other.
func (in *Input[I]) SendPending(c *Client, pending []netclient.Input[I]) error {
	inputs, err := in.encode(c, pending...)
	if err == nil || inputs != nil {
		c.post(in.channel, func(o *outbox) { o.replace(inputs) })
	}
	return err
}

// Send is SendPending for a game without a Predictor: it numbers one input, and repeats it until
// the server has applied it. Call it at most once a tick. view is what the player saw, for lag
// compensation, and may be zero. After an outage, a backlog of ten or more inputs that reaches
// back over a second is given up, for the player would otherwise lag by that much for good.
func (in *Input[I]) Send(c *Client, input I, view netclient.View) error {
	inputs, err := in.encode(c, netclient.Input[I]{View: view, Value: input})
	if err != nil {
		return err
	}
	c.post(in.channel, func(o *outbox) { o.add(inputs[0], time.Now()) })
	return nil
}

func (in *Input[I]) encode(c *Client, inputs ...netclient.Input[I]) ([]protocol.Input, error) {
	if err := c.contract.check(in.channel); err != nil {
		return nil, fmt.Errorf("online: %w", err)
	}
	encoded := make([]protocol.Input, len(inputs))
	values := make([]byte, 0, 32*len(inputs)) // room for most
	var fault error
	for i, input := range inputs {
		if i > 0 && input.Seq != inputs[i-1].Seq+1 {
			return nil, fmt.Errorf("online: %v: input %d follows %d", in.channel, input.Seq, inputs[i-1].Seq)
		}
		start := len(values)
		longer, err := encode(values, in.codec, input.Value, protocol.MaxInput)
		if err != nil {
			fault = fmt.Errorf("online: %v: %w", in.channel, err)
			if longer, err = encode(values, in.codec, *new(I), protocol.MaxInput); err != nil {
				return nil, fault
			}
		}
		values = longer
		view := [...]time.Duration{input.View.Time, input.View.From, input.View.To}
		encoded[i] = protocol.Input{Seq: input.Seq, Resync: input.Resync, View: view, Value: values[start:]}
	}
	return encoded, fault
}
