package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// A Snapshot is what one client sees of one stream at one time. It never changes once made.
type Snapshot struct {
	Time     time.Duration
	Owned    []Owned
	Entities []Entity // sorted by ID
}

// Owned names the entity that one of the client's inputs steers, and the last input applied to it.
type Owned struct {
	Channel int
	ID      uint64
	Ack     uint32
}

// A Picture is the latest snapshot of each stream, by channel. The other channels have nil.
type Picture [MaxChannels]*Snapshot

// Check reports a picture that is over the limits.
func (p *Picture) Check() error {
	var entities, size int
	for _, s := range p {
		if s != nil {
			entities += len(s.Entities)
			for _, e := range s.Entities {
				size += e.size()
			}
		}
	}
	if entities > MaxEntities || size > MaxPicture {
		return fmt.Errorf("%d entities in %d bytes are over the limit of %d in %d", entities, size, MaxEntities, MaxPicture)
	}
	return nil
}

// An Event is one event of any channel.
type Event struct {
	Channel int
	Time    time.Duration
	Value   []byte
}

// Size is the most that the event takes in a frame.
func (e Event) Size() int { return len(e.Value) + eventOverhead }

const eventOverhead = 13

// A Frame is all that a server has to tell a client at one moment.
type Frame struct {
	Number     uint64 // from 1
	Picture    Picture
	FirstEvent uint64 // how many events of this connection came before Events
	Events     []Event
}

// Append adds the body of the frame to dst, as a delta against base, which may be nil.
// It leaves out each stream whose snapshot is the very one in base.
func (f *Frame) Append(dst []byte, base *Frame) []byte {
	start := len(dst)
	if !f.canFollow(base) {
		base = &Frame{Number: f.Number}
	}
	dst = binary.AppendUvarint(dst, f.Number-base.Number)
	var streams uint64
	for i, s := range f.Picture {
		if s != base.Picture[i] {
			streams |= 1 << i
		}
	}
	dst = binary.AppendUvarint(dst, streams)

	var stamp time.Duration
	for i, s := range f.Picture {
		if s == base.Picture[i] {
			continue
		}
		dst, stamp = appendNanos(dst, s.Time-stamp), s.Time
		dst = appendCount(dst, len(s.Owned))
		for _, o := range s.Owned {
			dst = binary.AppendUvarint(appendCount(dst, o.Channel), o.ID)
			dst = binary.AppendUvarint(dst, uint64(o.Ack))
		}
		dst = appendDelta(dst, base.entities(i), s.Entities)
	}

	dst = appendCount(binary.AppendUvarint(dst, f.FirstEvent), len(f.Events))
	for _, e := range f.Events {
		dst, stamp = appendNanos(appendCount(dst, e.Channel), e.Time-stamp), e.Time
		dst = appendBytes(dst, e.Value)
	}
	if len(dst)-start > MaxFragments*maxChunk && base.Number != f.Number {
		return f.Append(dst[:start], nil) // a patch can outgrow its record; the limits fit a frame without any
	}
	return dst
}

// canFollow reports whether base can be f's baseline. A delta has no way to take back a stream.
func (f *Frame) canFollow(base *Frame) bool {
	if base == nil || f.Number-base.Number >= History {
		return false
	}
	for i, s := range base.Picture {
		if s != nil && f.Picture[i] == nil {
			return false
		}
	}
	return true
}

func (f *Frame) entities(channel int) []Entity {
	if s := f.Picture[channel]; s != nil {
		return s.Entities
	}
	return nil
}

// Frames holds the latest frames of a connection, for use as baselines. Its zero value is empty.
type Frames [History]*Frame

// Get returns a frame, or nil if it is not held.
func (fs *Frames) Get(number uint64) *Frame {
	if f := fs[number%History]; f != nil && f.Number == number {
		return f
	}
	return nil
}

// Put holds f, unless a later frame has its place.
func (fs *Frames) Put(f *Frame) {
	if slot := &fs[f.Number%History]; *slot == nil || (*slot).Number < f.Number {
		*slot = f
	}
}

// Forget lets go of the frames before a number.
func (fs *Frames) Forget(before uint64) {
	for n := before - 1; fs.Get(n) != nil; n-- {
		fs[n%History] = nil
	}
}

// Has reports whether any frame has the snapshot of a stream at that time.
func (fs *Frames) Has(channel int, stamp time.Duration) bool {
	return slices.ContainsFunc(fs[:], func(f *Frame) bool {
		return f != nil && f.Picture[channel] != nil && f.Picture[channel].Time == stamp
	})
}

// ErrNoBaseline means that a frame came so late that its baseline is gone.
var ErrNoBaseline = errors.New("the baseline is not held")

// Parse reads the body of a frame. A stream that the body leaves out has the baseline's snapshot.
func (fs *Frames) Parse(number uint64, body []byte) (*Frame, error) {
	r, f := reader{data: body}, &Frame{Number: number}
	if age := r.uint("the baseline's age", History-1); age > 0 {
		base := fs.Get(number - age)
		if base == nil {
			return nil, ErrNoBaseline
		}
		f.Picture = base.Picture
	}

	var stamp time.Duration
	var entities int
	streams := r.uint("the set of streams", 1<<MaxChannels-1)
	for i := 0; i < MaxChannels && entities <= MaxEntities; i++ {
		if streams&(1<<i) == 0 {
			continue
		}
		stamp += r.nanos("a snapshot's time")
		s := &Snapshot{Time: stamp}
		for range r.count("the number of owned entities", MaxInputs) {
			s.Owned = append(s.Owned, Owned{r.channel(), r.uint("an ID", math.MaxUint64), r.seq()})
		}
		s.Entities = r.delta(f.entities(i))
		f.Picture[i] = s
		entities += len(s.Entities)
	}
	if err := f.Picture.Check(); err != nil {
		r.fail("%w", err)
	}

	f.FirstEvent = r.uint("the first event's number", maxCount)
	n := r.count("the number of events", MaxEvents/eventOverhead)
	for f.Events = slices.Grow(f.Events, n); n > 0; n-- {
		channel := r.channel()
		stamp += r.nanos("an event's time")
		f.Events = append(f.Events, Event{channel, stamp, r.bytes("an event", MaxState)})
	}
	return f, r.end()
}

func (r *reader) channel() int { return r.count("a channel", MaxChannels-1) }

func (r *reader) seq() uint32 { return uint32(r.uint("an input's number", math.MaxUint32)) }
