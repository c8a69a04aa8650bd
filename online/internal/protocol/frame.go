package protocol

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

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
	Moves      uint64 // how many times the client has changed room; version 2 only
	Snapshots  Snapshots
	FirstEvent uint64 // how many events of this connection came before Events
	Events     []Event

	Baseline uint64 // of a frame that was parsed; 0 for none
}

// Append adds the body of the frame to dst, as a delta against base, which may be nil.
// It leaves out each stream whose snapshot is the very one in base.
func (f *Frame) Append(dst []byte, base *Frame, format Format) []byte {
	start := len(dst)
	if !f.canFollow(base) {
		base = &Frame{Number: f.Number}
	}
	dst = binary.AppendUvarint(dst, f.Number-base.Number)
	if format.Version == Version2 && base.Number == f.Number {
		dst = binary.AppendUvarint(dst, f.Moves)
	}
	var streams uint64
	for i, s := range f.Snapshots {
		if s != base.Snapshots[i] {
			streams |= 1 << i
		}
	}
	dst = binary.AppendUvarint(dst, streams)

	stamp := format.firstStamp(&base.Snapshots)
	for i, s := range f.Snapshots {
		if s != base.Snapshots[i] {
			dst, stamp = appendNanos(dst, s.Time-stamp), s.Time
			dst = s.append(dst, base.Snapshots[i], format, i)
		}
	}

	dst = appendCount(binary.AppendUvarint(dst, f.FirstEvent), len(f.Events))
	for _, e := range f.Events {
		dst, stamp = appendNanos(appendCount(dst, e.Channel), e.Time-stamp), e.Time
		dst = appendBytes(dst, e.Value)
	}
	if len(dst)-start > MaxFragments*maxChunk && base.Number != f.Number {
		return f.Append(dst[:start], nil, format) // a patch can outgrow its record; the limits fit a frame without any
	}
	return dst
}

// firstStamp is what the first time in a body is a difference from.
func (f Format) firstStamp(base *Snapshots) (stamp time.Duration) {
	if f.Version == Version2 {
		stamp, _ = base.Newest()
	}
	return stamp
}

// canFollow reports whether base can be f's baseline. A delta has no way to take back a stream.
func (f *Frame) canFollow(base *Frame) bool {
	if base == nil || f.Number-base.Number >= History || base.Moves != f.Moves {
		return false
	}
	for i, s := range base.Snapshots {
		if s != nil && f.Snapshots[i] == nil {
			return false
		}
	}
	return true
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

// Has reports whether any frame held has the same snapshot of a stream as f, or a later one of its time.
func (fs *Frames) Has(f *Frame, channel int) bool {
	want := f.Snapshots[channel]
	return slices.ContainsFunc(fs[:], func(held *Frame) bool {
		if held == nil || held.Moves != f.Moves {
			return false
		}
		s := held.Snapshots[channel]
		return s != nil && s.Time == want.Time && s.Repeat >= want.Repeat
	})
}

// ErrNoBaseline means that a frame came so late that its baseline is gone.
var ErrNoBaseline = errors.New("the baseline is not held")

// Parse reads the body of a frame. A stream that the body leaves out has the baseline's snapshot.
func (fs *Frames) Parse(number uint64, body []byte, format Format) (*Frame, error) {
	r, f := reader{data: body}, &Frame{Number: number}
	if age := r.uint("the baseline's age", History-1); age > 0 {
		base := fs.Get(number - age)
		if base == nil {
			return nil, ErrNoBaseline
		}
		f.Moves, f.Snapshots, f.Baseline = base.Moves, base.Snapshots, base.Number
	} else if format.Version == Version2 {
		f.Moves = r.uint("the number of moves", maxCount)
	}

	stamp, entities := format.firstStamp(&f.Snapshots), 0
	streams := r.uint("the set of streams", 1<<MaxChannels-1)
	for i := 0; i < MaxChannels && entities <= MaxEntities; i++ {
		if streams&(1<<i) != 0 {
			stamp += r.nanos("a snapshot's time")
			f.Snapshots[i] = r.snapshot(stamp, f.Snapshots[i], format, i)
			entities += len(f.Snapshots[i].Records)
		}
	}
	if err := f.Snapshots.Check(); err != nil {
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
