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

// count is how many channels of that kind the schema has.
func (t channelTable) count(kind kind) (n int) {
	for _, c := range t.channels {
		if c.kind == kind {
			n++
		}
	}
	return n
}

func (t channelTable) uses(kind kind) bool { return t.count(kind) > 0 }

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
