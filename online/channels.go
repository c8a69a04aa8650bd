package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// A channelTable is a schema as it stood when a server or client started.
type channelTable struct {
	game     string
	channels []*channel
}

func (s *Schema) table() (channelTable, error) {
	if s == nil {
		return channelTable{}, errors.New("the schema is nil")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return channelTable{s.game, slices.Clone(s.channels)}, s.err
}

// has reports whether the channel with that index is of that kind.
func (t channelTable) has(index int, kind kind) bool {
	return index < len(t.channels) && t.channels[index].kind == kind
}

func (t channelTable) check(c *channel) error {
	if c == nil {
		return errors.New("got the zero value in place of an Update or a Feed")
	}
	if c.index >= len(t.channels) || t.channels[c.index] != c {
		return fmt.Errorf("%v is of another schema, or was declared after Serve or Connect", c)
	}
	return nil
}

// must is check for methods that have no other way to fail.
func (t channelTable) must(c *channel) {
	if err := t.check(c); err != nil {
		panic("online: " + err.Error())
	}
}

// uses reports whether the schema has a channel of that kind.
func (t channelTable) uses(kind kind) bool {
	return slices.ContainsFunc(t.channels, func(c *channel) bool { return c.kind == kind })
}

// rounds reports whether any channel has a round tag.
func (t channelTable) rounds() bool { return slices.ContainsFunc(t.channels, (*channel).packed) }

func (t channelTable) format(version uint8, plain bool) protocol.Format {
	f := protocol.Format{Version: version}
	for i, c := range t.channels {
		if !plain && c.packed() {
			f.Packed |= 1 << i
		}
	}
	return f
}

func (t channelTable) fingerprints(plain bool) (sums []uint32) {
	for _, c := range t.channels {
		sums = append(sums, c.fingerprint(plain))
	}
	return sums
}

// agree says where a client's schema differs, if it does.
func (t channelTable) agree(h protocol.Hello) error {
	if h.Game != t.game {
		return fmt.Errorf("%w: the server runs %q, the client %q", ErrVersion, t.game, h.Game)
	}
	plain := h.Version == protocol.Version1
	if i := slices.IndexFunc(t.channels, func(c *channel) bool { return c.kind == kindCommands }); i >= 0 && plain {
		return fmt.Errorf("%w: the client speaks wire format 1, and %v needs 2", ErrVersion, t.channels[i])
	}
	for i, c := range t.channels {
		if i >= len(h.Channels) || h.Channels[i] != c.fingerprint(plain) {
			return fmt.Errorf("%w: the client's channel %d differs from the server's %v", ErrVersion, i, c)
		}
	}
	if len(h.Channels) != len(t.channels) {
		return fmt.Errorf("%w: the client has %d channels, the server %d", ErrVersion, len(h.Channels), len(t.channels))
	}
	return nil
}

// checkFrame holds a server's frame to the schema.
func (t channelTable) checkFrame(f *protocol.Frame) error {
	for i, snapshot := range f.Snapshots {
		if snapshot == nil {
			continue
		}
		if !t.has(i, kindStream) {
			return fmt.Errorf("channel %d is not a stream", i)
		}
		for _, o := range snapshot.Owned {
			if !t.has(o.Channel, kindInput) {
				return fmt.Errorf("channel %d is not an input", o.Channel)
			}
		}
	}
	for _, e := range f.Events {
		if !t.has(e.Channel, kindEvents) {
			return fmt.Errorf("channel %d is not for events", e.Channel)
		}
	}
	return nil
}
