package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A dialect is how one connection encodes the game's values, so that a peer of any release can
// read them. The first hello settles it. The zero value uses each codec as it was declared.
type dialect struct {
	version1 bool // the first hello was of wire format 1, which ignores round tags
	inline   bool // the other end is of the second release; see inliner
}

// A rounder is what [wire.Struct] returns for a type with a round tag. Its values are packed.
type rounder[T any] interface {
	Round(T) T
	Exact() wire.Codec[T]
}

// An inliner is what wire.Struct returns for any other type that holds a netclient.View or Entity.
// It writes the fields that those gained in the second release last, and only if they are in use.
// That release always wrote them in place.
type inliner[T any] interface {
	Inline() wire.Codec[T]
}

// A channelCodec is a channel's codec in every dialect.
type channelCodec[T any] struct {
	wire.Codec[T]               // as declared; nil if the declaration failed
	fallback      wire.Codec[T] // for the dialects that cannot use that one
	channel       *channel
}

// newChannelCodec also tells the channel its layouts.
func newChannelCodec[T any](c *channel, codec wire.Codec[T]) channelCodec[T] {
	fallback := codec
	switch special := codec.(type) {
	case rounder[T]:
		fallback, c.rounds = special.Exact(), true
	case inliner[T]:
		fallback, c.inlines = special.Inline(), true
		if c.kind == kindCommands { // the first release had none, and they are encoded before there is a dialect
			codec, c.inlines = fallback, false
		}
	}
	c.layout, c.fallbackLayout = codec.Layout(), fallback.Layout()
	return channelCodec[T]{codec, fallback, c}
}

func (c channelCodec[T]) in(d dialect) wire.Codec[T] {
	if c.channel.fallsBack(d) {
		return c.fallback
	}
	return c.Codec
}

func (c *channel) fallsBack(d dialect) bool { return c.rounds && d.version1 || c.inlines && d.inline }

// packed reports whether the channel's values are rounded and packed in a dialect.
func (c *channel) packed(d dialect) bool { return c.rounds && !d.version1 }

func (c *channel) fingerprint(d dialect) uint32 {
	layout := c.layout
	if c.fallsBack(d) {
		layout = c.fallbackLayout
	}
	declaration := fmt.Sprintf("%s %s %s", c.kind, c.name, layout)
	if c.stream != nil {
		declaration += " " + c.stream.name
	}
	return protocol.Fingerprint(declaration)
}

// firstDialect is what a client tries first. Every server takes a hello of wire format 1, so it
// starts there unless the schema needs more.
func (t channelTable) firstDialect() dialect {
	rounds := slices.ContainsFunc(t.channels, func(c *channel) bool { return c.rounds })
	return dialect{version1: !rounds && !t.uses(kindCommands)}
}

// secondDialect is what a client tries after its first has been refused, if an older server may take it.
func (t channelTable) secondDialect(refusal error) (d dialect, worthTrying bool) {
	if errors.Is(refusal, errOnlyVersion1) {
		return dialect{version1: true}, !t.uses(kindCommands)
	}
	d = t.firstDialect()
	d.inline = slices.ContainsFunc(t.channels, func(c *channel) bool { return c.inlines })
	return d, d.inline && errors.Is(refusal, ErrVersion)
}

// agree returns the dialect of a client's hello, or says where its schema differs from the server's.
func (t channelTable) agree(h protocol.Hello) (dialect, error) {
	d := dialect{version1: h.Version == protocol.Version1}
	if h.Game != t.game {
		return d, fmt.Errorf("%w: the server runs %q, the client %q", ErrVersion, t.game, h.Game)
	}
	for _, c := range t.channels {
		if c.kind == kindCommands && d.version1 {
			return d, errNeedsVersion2(c.String())
		}
		if c.inlines && slices.Contains(h.Channels, c.fingerprint(dialect{inline: true})) {
			d.inline = true
		}
	}
	for i, c := range t.channels {
		if i >= len(h.Channels) || h.Channels[i] != c.fingerprint(d) {
			return d, fmt.Errorf("%w: the client's channel %d differs from the server's %v", ErrVersion, i, c)
		}
	}
	if len(h.Channels) != len(t.channels) {
		return d, fmt.Errorf("%w: the client has %d channels, the server %d", ErrVersion, len(h.Channels), len(t.channels))
	}
	return d, nil
}
