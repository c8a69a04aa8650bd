package online

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A Schema lists a game's channels: the streams, events and inputs that cross the network.
// Declare it once, in package-level variables that the server and the client share.
//
// It holds up to 32 channels, of which 4 may be inputs. A mistake in a declaration is
// reported by [Serve] and [Connect]. Any number of servers and clients can use one Schema.
type Schema struct {
	game string

	mu       sync.Mutex
	channels []*channel
	err      error
}

// NewSchema returns an empty schema for the named game. A server refuses clients that give
// another name, so change it, from "arena/1" to "arena/2", when old clients must stay out.
func NewSchema(game string) *Schema {
	s := &Schema{game: game}
	if err := checkText("the game's name", game, protocol.MaxName); err != nil {
		s.err = err
	}
	return s
}

type kind string

const (
	kindStream kind = "stream"
	kindEvents kind = "events"
	kindInput  kind = "input"
)

// A channel is the untyped part of a declaration.
type channel struct {
	schema   *Schema
	index    int
	kind     kind
	name     string
	layout   string
	stream   *channel                          // the one that an input steers
	newInbox func(netserver.InputConfig) inbox // for an input
}

func (c *channel) String() string { return fmt.Sprintf("%s %q", c.kind, c.name) }

func (c *channel) fingerprint() uint32 {
	declaration := fmt.Sprintf("%s %s %s", c.kind, c.name, c.layout)
	if c.stream != nil {
		declaration += " " + c.stream.name
	}
	return protocol.Fingerprint(declaration)
}

// declare adds c to its schema, and returns the codec to use.
func declare[T any](c *channel, codec wire.Codec[T]) wire.Codec[T] {
	var err error
	if codec == nil {
		codec, err = wire.Struct[T]()
	}
	if err == nil {
		c.layout = codec.Layout()
	}

	s := c.schema
	s.mu.Lock()
	defer s.mu.Unlock()
	c.index = len(s.channels)
	if err = errors.Join(err, s.checkRoom(c)); err != nil {
		s.err = errors.Join(s.err, fmt.Errorf("%v: %w", c, err))
	}
	s.channels = append(s.channels, c)
	return codec
}

func (s *Schema) checkRoom(c *channel) error {
	inputs := 0
	for _, other := range s.channels {
		if other.name == c.name {
			return errors.New("the name is taken")
		}
		if other.kind == kindInput {
			inputs++
		}
	}
	if len(s.channels) >= protocol.MaxChannels || c.kind == kindInput && inputs >= protocol.MaxInputs {
		return fmt.Errorf("over the limit of %d channels or %d inputs", protocol.MaxChannels, protocol.MaxInputs)
	}
	return nil
}

// A contract is a schema as it stood when a server or client started.
type contract struct {
	game     string
	channels []*channel
}

func (s *Schema) contract() (contract, error) {
	if s == nil {
		return contract{}, errors.New("the schema is nil")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return contract{s.game, slices.Clone(s.channels)}, s.err
}

// has reports whether the channel with that index is of that kind.
func (k contract) has(index int, kind kind) bool {
	return index < len(k.channels) && k.channels[index].kind == kind
}

func (k contract) check(c *channel) error {
	if c == nil {
		return errors.New("got the zero value in place of an Update or a Feed")
	}
	if c.index >= len(k.channels) || k.channels[c.index] != c {
		return fmt.Errorf("%v is of another schema, or was declared after Serve or Connect", c)
	}
	return nil
}

// must is check for methods that have no other way to fail.
func (k contract) must(c *channel) {
	if err := k.check(c); err != nil {
		panic("online: " + err.Error())
	}
}

func (k contract) hello(token string) protocol.Hello {
	h := protocol.Hello{Game: k.game, Token: token}
	for _, c := range k.channels {
		h.Channels = append(h.Channels, c.fingerprint())
	}
	return h
}

// agree says where a client's schema differs, if it does.
func (k contract) agree(h protocol.Hello) error {
	if h.Game != k.game {
		return fmt.Errorf("%w: the server runs %q, the client %q", ErrVersion, k.game, h.Game)
	}
	for i, c := range k.channels {
		if i >= len(h.Channels) || h.Channels[i] != c.fingerprint() {
			return fmt.Errorf("%w: the client's channel %d differs from the server's %v", ErrVersion, i, c)
		}
	}
	if len(h.Channels) != len(k.channels) {
		return fmt.Errorf("%w: the client has %d channels, the server %d", ErrVersion, len(h.Channels), len(k.channels))
	}
	return nil
}

// encode appends a value of a channel, and holds it to a limit.
func encode[T any](dst []byte, codec wire.Codec[T], v T, limit int) ([]byte, error) {
	out, err := codec.Append(dst, v)
	if n := len(out) - len(dst); err == nil && n > limit {
		err = fmt.Errorf("the value takes %d bytes, over the limit of %d", n, limit)
	}
	return out, err
}
