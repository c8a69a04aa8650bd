package online

import (
	"errors"
	"fmt"
	"sync"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A Schema lists a game's channels: the streams, events, inputs and commands that cross the network.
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
	kindStream   kind = "stream"
	kindEvents   kind = "events"
	kindInput    kind = "input"
	kindCommands kind = "commands"
)

// A channel is the untyped part of a declaration.
type channel struct {
	schema *Schema
	index  int
	kind   kind
	name   string

	layout, fallbackLayout string // see channelCodec
	rounds, inlines        bool   // its codec is a rounder, or an inliner

	stream   *channel // the one that an input steers
	input    anyInput
	commands anyCommands
}

func (c *channel) String() string { return fmt.Sprintf("%s %q", c.kind, c.name) }

// declare adds c to its schema, and returns the codec to use.
func declare[T any](c *channel, codec wire.Codec[T]) (declared channelCodec[T]) {
	var err error
	if codec == nil {
		codec, err = wire.Struct[T]()
	}
	if err == nil {
		declared = newChannelCodec(c, codec)
	}

	s := c.schema
	s.mu.Lock()
	defer s.mu.Unlock()
	c.index = len(s.channels)
	if err = errors.Join(err, s.checkLimits(c)); err != nil {
		s.err = errors.Join(s.err, fmt.Errorf("%v: %w", c, err))
	}
	s.channels = append(s.channels, c)
	return declared
}

func (s *Schema) checkLimits(c *channel) error {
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

// encode appends a value of a channel, and holds it to a limit.
func encode[T any](dst []byte, codec wire.Codec[T], v T, limit int) ([]byte, error) {
	out, err := codec.Append(dst, v)
	if n := len(out) - len(dst); err == nil && n > limit {
		err = fmt.Errorf("the value takes %d bytes, over the limit of %d", n, limit)
	}
	return out, err
}
