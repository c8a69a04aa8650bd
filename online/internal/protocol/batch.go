package protocol

import (
	"encoding/binary"
	"time"
)

// An Input is one encoded input.
type Input struct {
	Seq    uint32
	Resync bool
	View   [3]time.Duration // the time drawn, and the two snapshots blended
	Detail [96]byte         // of the view; version 2 only
	Value  []byte
}

// A Batch is consecutive inputs of one channel, in a report of version 1.
type Batch struct {
	Channel int
	Inputs  []Input
}

// BatchRoom is the room for inputs that a report's other fields always leave.
const BatchRoom = MaxMessage - 42 - 8*MaxInputs

func (b Batch) append(dst []byte) []byte {
	dst = appendCount(appendCount(dst, b.Channel), len(b.Inputs))
	var prev Input
	for i, in := range b.Inputs {
		if i == 0 {
			dst = binary.AppendUvarint(dst, uint64(in.Seq))
		}
		in = in.inVersion1()
		dst, prev = in.append(dst, prev), in
	}
	return dst
}

// inVersion1 is what version 1 can say of an input. A view that loses its detail claims a bare
// time, or the server would take its rewind for exact.
func (in Input) inVersion1() Input {
	if in.Detail != [len(in.Detail)]byte{} {
		in.View[1], in.View[2] = 0, 0
	}
	return in
}

const (
	flagResync = 1 << iota
	flagSamePair
	flagPatch
	allFlags = 1<<iota - 1
)

func (in Input) append(dst []byte, prev Input) []byte {
	var flags byte
	if in.Resync {
		flags |= flagResync
	}
	view := in.View[:]
	if in.View[1] == prev.View[1] && in.View[2] == prev.View[2] {
		flags, view = flags|flagSamePair, view[:1]
	}
	at := len(dst)
	dst = append(dst, flags)
	for i, t := range view {
		dst = appendNanos(dst, t-prev.View[i])
	}
	if len(in.Value) == len(prev.Value) {
		if patched := appendPatch(dst, prev.Value, in.Value); len(patched)-len(dst) <= len(in.Value) {
			patched[at] |= flagPatch
			return patched
		}
	}
	return appendBytes(dst, in.Value)
}

// Fit returns how many of the first inputs a batch can carry in so many bytes.
func Fit(inputs []Input, room int) int {
	var scratch [MaxMessage]byte
	var prev Input
	for i, in := range inputs {
		in = in.inVersion1()
		if room -= len(in.append(scratch[:0], prev)); room < 0 || i == MaxBatch {
			return i
		}
		prev = in
	}
	return len(inputs)
}

func (r *reader) inputs() []Input {
	inputs := make([]Input, r.count("the number of inputs", MaxBatch))
	var in Input
	for i := range inputs {
		if in.Seq++; i == 0 {
			in.Seq = r.seq()
		}
		flags := r.uint("an input's flags", allFlags)
		in.Resync = flags&flagResync != 0
		in.View[0] += r.nanos("a view")
		if flags&flagSamePair == 0 {
			in.View[1] += r.nanos("a view")
			in.View[2] += r.nanos("a view")
		}
		if flags&flagPatch != 0 {
			in.Value = r.patch(in.Value)
		} else {
			in.Value = r.bytes("an input", MaxInput)
		}
		inputs[i] = in
	}
	return inputs
}
