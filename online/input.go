package online

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// An Input is a channel that carries one player's inputs from client to server. An input names
// no entity: the server's game says which one each client steers, so a client can act only as
// itself. For several players on one connection, declare an Input for each.
type Input[I any] struct {
	channel *channel
	codec   channelCodec[I]
	config  *netserver.InputConfig // nil for the server's
	buttons *[]func(*I) *bool      // behind a pointer so that an Input is comparable
}

// anyInput is an Input of any type.
type anyInput interface {
	newReceiver(netserver.InputConfig, dialect) inputReceiver
}

// DeclareInput adds an input, which steers an entity of the given stream, to that stream's
// schema. A nil codec means [wire.Struct]. An input may take 200 bytes.
func DeclareInput[I, S any](steers *Stream[S], name string, codec wire.Codec[I]) *Input[I] {
	in := &Input[I]{channel: &channel{schema: steers.channel.schema, kind: kindInput, name: name, stream: steers.channel}}
	in.channel.input = in
	steers.onFeed = append(steers.onFeed, func(s *netclient.Stream[S]) {
		if in.buttons != nil {
			netclient.SetPresses(s, *in.buttons...)
		}
	})
	in.codec = declare(in.channel, codec)
	if r, ok := in.codec.Codec.(rounder[I]); ok {
		steers.onFeed = append(steers.onFeed, func(s *netclient.Stream[S]) { netclient.RoundInputs(s, r.Round) })
	}
	return in
}

// WithConfig gives this input its own queue settings, in place of [ServerConfig.Inputs], and
// returns it. Call it where the input is declared.
func (in *Input[I]) WithConfig(config netserver.InputConfig) *Input[I] {
	in.config = &config
	if err := checkInputs(config); err != nil {
		s := in.channel.schema
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = errors.Join(s.err, fmt.Errorf("%v: %w", in.channel, err))
	}
	return in
}

// WithPresses says which fields of this input are presses, for the server's queues and the clients'
// predictors alike, and returns it. See [netclient.SetPresses]. Call it where the input is declared.
func (in *Input[I]) WithPresses(buttons ...func(*I) *bool) *Input[I] {
	if slices.ContainsFunc(buttons, func(b func(*I) *bool) bool { return b == nil }) {
		panic("online: WithPresses was given a nil button")
	}
	buttons = slices.Clone(buttons)
	in.buttons = &buttons
	return in
}

// Assign gives a client the entity that it steers, in place of any earlier one, for as long as it
// stays in its room. The client learns of it with the stream's next snapshot, and until then sends
// no input. The entity need not exist: a player who is dead can still ask to respawn.
func (in *Input[I]) Assign(p *Peer, id netclient.ID) {
	p.server.schema.must(in.channel)
	i, assigned := in.find(p)
	if !assigned {
		p.owned = slices.Insert(p.owned, i, protocol.Owned{Channel: in.channel.index})
	}
	p.owned[i].ID = uint64(id)
	p.inputs[in.channel.index].discard(false)
}

// Unassign takes away the entity that a client steers, and leaves it in its room as a spectator.
// Its inputs are dropped from now on. With the stream's next snapshot it has no [Input.Entity], and
// its predictor lets go, so that the entity is drawn like any other.
func (in *Input[I]) Unassign(p *Peer) {
	p.server.schema.must(in.channel)
	if i, assigned := in.find(p); assigned {
		p.owned = slices.Delete(p.owned, i, i+1)
		p.inputs[in.channel.index].discard(true)
	}
}

func (in *Input[I]) find(p *Peer) (i int, assigned bool) {
	return slices.BinarySearchFunc(p.owned, in.channel.index, func(o protocol.Owned, channel int) int { return o.Channel - channel })
}

// Due yields the inputs of a client that are to be applied in this tick: each once, in order,
// and no faster than time allows. The next snapshot acknowledges them. A client that has not
// been assigned an entity has none.
func (in *Input[I]) Due(p *Peer) iter.Seq[netclient.Input[I]] {
	return func(yield func(netclient.Input[I]) bool) {
		p.server.schema.must(in.channel)
		if _, assigned := in.find(p); assigned {
			p.inputs[in.channel.index].(*typedReceiver[I]).queue.Due(p.server.now)(yield)
		}
	}
}

// Entity is the entity that a client has been assigned. There is none for a spectator, or
// while the client is not connected, and it may be another after a reconnect or a change of room.
func (in *Input[I]) Entity(c *Client) (id netclient.ID, ok bool) {
	c.schema.must(in.channel)
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.inputs[in.channel.index]
	if !s.assigned {
		return 0, false
	}
	return s.entity, true
}

// SendPending sends what [netclient.Predictor.Pending] returns, and does not keep the slice. Call it
// after each Step. It does not wait for the network. While there is no Entity, the inputs stay pending.
// An input that cannot be encoded is an error, and goes as the zero input so that it holds up no other.
func (in *Input[I]) SendPending(c *Client, pending []netclient.Input[I]) error {
	if err := c.schema.check(in.channel); err != nil {
		return fmt.Errorf("online: %w", err)
	}
	for i := 1; i < len(pending); i++ {
		if pending[i].Seq != pending[i-1].Seq+1 {
			return fmt.Errorf("online: %v: input %d follows %d", in.channel, pending[i].Seq, pending[i-1].Seq)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.inputs[in.channel.index]
	if !s.assigned {
		return nil
	}
	var first netclient.Input[I]
	if len(pending) > 0 {
		first = pending[0]
	}
	var fault error
	for i := s.keep(first.Seq, first.Resync, len(pending)); i < len(pending); i++ {
		encoded, err := in.encode(pending[i], c.current.dialect)
		if err != nil {
			fault = err
			zero := pending[i]
			zero.Value = *new(I)
			if encoded, err = in.encode(zero, c.current.dialect); err != nil {
				break
			}
		}
		s.inputs, s.last = append(s.inputs, encoded), encoded.Seq
	}
	c.predicted.Or(1 << in.channel.index)
	c.current.postInput()
	return fault
}

// Send is SendPending for a game without a Predictor: it numbers one input, and sees that it
// arrives. Call it at most once a tick. view is what the player saw, for lag compensation, and may
// be zero. Its error is for an input that cannot be encoded, never for the state of the
// connection: see [Input.Lost].
func (in *Input[I]) Send(c *Client, input I, view netclient.View) error {
	if err := c.schema.check(in.channel); err != nil {
		return fmt.Errorf("online: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.inputs[in.channel.index]
	if !s.assigned {
		s.lost.add(1, ErrNoEntity)
		return nil
	}
	encoded, err := in.encode(netclient.Input[I]{View: view, Value: input}, c.current.dialect)
	if err != nil {
		return err
	}
	s.add(encoded, time.Now())
	c.predicted.And(^(1 << in.channel.index))
	c.current.postInput()
	if note := c.feeds[in.channel.stream.index].noteInput; note != nil {
		note(s.last)
	}
	return nil
}

// Lost counts the inputs that [Input.Send] took and gave up, over all connections, and says why it
// gave up the last. Neither reason is one to stop playing.
//
// [ErrNoEntity] is for an input given while there is no Entity. [ErrBacklog] is for those that were
// never acknowledged: they were under way at a reconnect or a change of room, or an outage left ten
// or more that reached back over a second, by which the player would have lagged for good.
func (in *Input[I]) Lost(c *Client) (count int, reason error) {
	c.schema.must(in.channel)
	c.mu.Lock()
	defer c.mu.Unlock()
	lost := c.inputs[in.channel.index].lost
	return lost.count, lost.reason
}

func (in *Input[I]) encode(input netclient.Input[I], d dialect) (protocol.Input, error) {
	value, err := encode(make([]byte, 0, 32), in.codec.in(d), input.Value, protocol.MaxInput) // room for most
	if err != nil {
		return protocol.Input{}, fmt.Errorf("online: %v: %w", in.channel, err)
	}
	view := [...]time.Duration{input.View.Time, input.View.From, input.View.To}
	return protocol.Input{Seq: input.Seq, Resync: input.Resync, View: view, Detail: input.View.Detail, Value: value}, nil
}
