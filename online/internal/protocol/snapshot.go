package protocol

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// A Snapshot is what one client sees of one stream at one time. It does not change while a frame in use has it.
type Snapshot struct {
	Time time.Duration
	// Repeat tells apart the snapshots of one Time, while the game's clock is paused. Version 2 only.
	Repeat  uint64
	Owned   []Owned
	Records []Record // sorted by ID
}

// Owned names the entity that one of the client's inputs steers, and the last input applied to it.
type Owned struct {
	Channel int
	ID      uint64
	Ack     uint32

	// These are of version 2 only.
	Received uint32 // the newest input that has arrived, if the server stands in for late ones
	Exact    []byte // the entity's state before rounding, or nil
}

// Snapshots are the latest snapshot of each stream, by channel. The other channels have nil.
type Snapshots [MaxChannels]*Snapshot

// Check reports snapshots that together are over the limits.
func (ss *Snapshots) Check() error {
	var entities, size int
	for _, s := range ss {
		if s == nil {
			continue
		}
		entities += len(s.Records)
		for _, e := range s.Records {
			size += e.size()
		}
		for _, o := range s.Owned {
			size += len(o.Exact)
		}
	}
	if entities > MaxEntities || size > MaxVisible {
		return fmt.Errorf("%d entities in %d bytes are over the limit of %d in %d", entities, size, MaxEntities, MaxVisible)
	}
	return nil
}

// Newest returns the time of the newest snapshot, or false if there is none.
func (ss *Snapshots) Newest() (newest time.Duration, ok bool) {
	for _, s := range ss {
		if s != nil && (!ok || s.Time > newest) {
			newest, ok = s.Time, true
		}
	}
	return newest, ok
}

// In version 2, these flags share a byte with the count of Owned, and with the channel of each.
const (
	hasRepeat = 8

	hasReceived   = MaxChannels
	hasExactPatch = MaxChannels << 1
	hasExact      = MaxChannels << 2
)

// append adds all of the snapshot but its time, as a delta against base, which may be nil.
func (s *Snapshot) append(dst []byte, base *Snapshot, format Format, channel int) []byte {
	if format.Version == Version1 {
		dst = appendCount(dst, len(s.Owned))
		for _, o := range s.Owned {
			dst = binary.AppendUvarint(binary.AppendUvarint(appendCount(dst, o.Channel), o.ID), uint64(o.Ack))
		}
		return appendDelta(dst, base.records(), s.Records, false)
	}
	if dst = append(dst, byte(len(s.Owned))|flagIf(s.Repeat > 0, hasRepeat)); s.Repeat > 0 {
		dst = binary.AppendUvarint(dst, s.Repeat)
	}
	for _, o := range s.Owned {
		dst = o.append(dst, base.exact(o.Channel))
	}
	return appendDelta(dst, base.records(), s.Records, format.packed(channel))
}

func (o Owned) append(dst, earlier []byte) []byte {
	whole := len(o.Exact) > 0 && len(o.Exact) != len(earlier)
	patch := len(o.Exact) > 0 && !whole
	dst = append(dst, byte(o.Channel)|flagIf(o.Received != 0, hasReceived)|flagIf(patch, hasExactPatch)|flagIf(whole, hasExact))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, o.ID), uint64(o.Ack))
	if o.Received != 0 {
		dst = binary.AppendVarint(dst, int64(serial.Diff(o.Received, o.Ack)))
	}
	switch {
	case patch:
		dst = appendPatch(dst, earlier, o.Exact)
	case whole:
		dst = appendBytes(dst, o.Exact)
	}
	return dst
}

func (r *reader) snapshot(stamp time.Duration, base *Snapshot, format Format, channel int) *Snapshot {
	s := &Snapshot{Time: stamp}
	if format.Version == Version1 {
		for range r.count("the number of owned entities", MaxInputs) {
			s.Owned = append(s.Owned, Owned{Channel: r.channel(), ID: r.uint("an ID", math.MaxUint64), Ack: r.seq()})
		}
		s.Records = r.delta(base.records(), false)
		return s
	}
	head := r.byte("the number of owned entities")
	if head&^hasRepeat > MaxInputs {
		r.fail("%d entities are owned, over the limit of %d", head&^hasRepeat, MaxInputs)
		return s
	}
	if head&hasRepeat != 0 {
		s.Repeat = r.uint("the repeat count", maxCount)
	}
	for range head &^ hasRepeat {
		s.Owned = append(s.Owned, r.owned(base))
	}
	s.Records = r.delta(base.records(), format.packed(channel))
	return s
}

func (r *reader) owned(base *Snapshot) Owned {
	flags := r.byte("an owned entity")
	o := Owned{Channel: int(flags % MaxChannels), ID: r.uint("an ID", math.MaxUint64), Ack: r.seq()}
	if flags&hasReceived != 0 {
		o.Received = o.Ack + uint32(r.int("the newest input"))
	}
	switch {
	case flags&hasExactPatch != 0:
		o.Exact = r.patch(base.exact(o.Channel))
	case flags&hasExact != 0:
		o.Exact = r.bytes("an exact state", MaxState)
	}
	return o
}

func (s *Snapshot) records() []Record {
	if s == nil {
		return nil
	}
	return s.Records
}

func (s *Snapshot) exact(input int) []byte {
	if s != nil {
		for _, o := range s.Owned {
			if o.Channel == input {
				return o.Exact
			}
		}
	}
	return nil
}
