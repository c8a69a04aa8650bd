package protocol

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"
)

// An Item is one input or one command in the upload: the reliable, ordered stream of bytes that
// a client's reports carry in version 2.
type Item struct {
	Restart bool // it is neither, but says that no earlier item need arrive
	Command bool
	Channel int
	Number  uint64 // of a command, in its session
	Moves   uint64 // the [Frame.Moves] of the room that an input was given in
	Input          // of which a command has only Value
}

// An ItemCoder encodes or decodes the items of one upload, in order. Each input is written
// against the one before it on its channel.
type ItemCoder struct {
	Format Format

	channels []inputHistory // the one that was used last is first
}

type inputHistory struct {
	Item
	step time.Duration // the last change of View[0] that was not zero
}

// The flags that start an input. A command starts with isCommand plus its channel.
const (
	newTime = 1 << iota
	newPair
	newDetail
	patchedValue
	wholeValue
	isResync
	hasAddress
	isCommand
)

const restart = 0xff // all of such an item

// StartsAfresh reports whether a segment starts with a restart, and so needs nothing before it.
func StartsAfresh(segment []byte) bool { return len(segment) > 0 && segment[0] == restart }

// use brings a channel's history to the front.
func (c *ItemCoder) use(channel int) *inputHistory {
	i := slices.IndexFunc(c.channels, func(h inputHistory) bool { return h.Channel == channel })
	if i < 0 {
		i, c.channels = len(c.channels), append(c.channels, inputHistory{Item: Item{Channel: channel}})
	}
	c.channels[0], c.channels[i] = c.channels[i], c.channels[0]
	return &c.channels[0]
}

// Append adds an item to dst. It keeps the item's Value.
func (c *ItemCoder) Append(dst []byte, item Item) []byte {
	if item.Restart {
		c.channels = nil
		return append(dst, restart)
	}
	if item.Command {
		return appendBytes(binary.AppendUvarint(append(dst, isCommand|byte(item.Channel)), item.Number), item.Value)
	}
	sameChannel := len(c.channels) > 0 && c.channels[0].Channel == item.Channel
	prev, at := c.use(item.Channel), len(dst)
	dst = append(dst, flagIf(item.Resync, isResync))
	if !sameChannel || item.Seq != prev.Seq+1 || item.Moves != prev.Moves {
		dst[at] |= hasAddress
		dst = binary.AppendUvarint(binary.AppendUvarint(appendCount(dst, item.Channel), item.Moves), uint64(item.Seq))
	}
	if step := item.View[0] - prev.View[0]; step != 0 {
		dst[at] |= newTime
		dst, prev.step = appendNanos(dst, step-prev.step), step
	}
	if from, to := item.View[1], item.View[2]; from != prev.View[1] || to != prev.View[2] {
		dst[at] |= newPair
		dst = appendNanos(appendNanos(dst, from-prev.View[2]), to-from-(prev.View[2]-prev.View[1]))
	}
	if item.Detail != prev.Detail {
		dst[at] |= newDetail
		dst = appendPatch(dst, prev.Detail[:], item.Detail[:])
	}
	dst, flag := appendValue(dst, prev.Value, item.Value, c.Format.packed(item.Channel))
	dst[at] |= flag
	prev.Item = item
	return dst
}

// appendValue adds next in its shortest form, and returns the flag for that form.
func appendValue(dst, prev, next []byte, packed bool) ([]byte, byte) {
	var patched []byte
	switch {
	case bytes.Equal(prev, next):
		return dst, 0
	case packed && countNumbers(prev) == countNumbers(next):
		patched = appendPackedPatch(dst, prev, next)
	case !packed && len(prev) == len(next):
		patched = appendPatch(dst, prev, next)
	}
	if patched != nil && len(patched)-len(dst) <= len(next) {
		return patched, patchedValue
	}
	return appendBytes(dst, next), wholeValue
}

// Parse reads the first item of data, and returns what follows it.
func (c *ItemCoder) Parse(data []byte) (item Item, rest []byte, err error) {
	r := reader{data: data}
	switch flags := r.byte("an item"); {
	case flags == restart:
		item.Restart, c.channels = true, nil
	case flags&isCommand == 0:
		item = c.parseInput(&r, flags)
	default:
		item = Item{Command: true, Channel: int(flags &^ isCommand), Number: r.uint("a command's number", maxCount)}
		item.Value = r.bytes("a command", MaxCommand)
	}
	return item, r.data, r.err
}

func (c *ItemCoder) parseInput(r *reader, flags byte) Item {
	if flags&hasAddress != 0 {
		h := c.use(r.channel())
		h.Moves, h.Seq = r.uint("the number of moves", maxCount), r.seq()-1
	}
	if len(c.channels) == 0 || len(c.channels) > MaxInputs {
		r.fail("an input names no channel, or one more than %d", MaxInputs)
		return Item{}
	}
	in := &c.channels[0]
	in.Seq, in.Resync = in.Seq+1, flags&isResync != 0
	if flags&newTime != 0 {
		in.step += r.nanos("a view")
		in.View[0] += in.step
	}
	if flags&newPair != 0 {
		from := in.View[2] + r.nanos("a view")
		in.View[1], in.View[2] = from, from+in.View[2]-in.View[1]+r.nanos("a view")
	}
	if flags&newDetail != 0 {
		r.patchInPlace(in.Detail[:])
	}
	switch {
	case flags&wholeValue != 0:
		if in.Value = r.bytes("an input", MaxInput); c.Format.packed(in.Channel) {
			r.checkPacked(in.Value)
		}
	case flags&patchedValue != 0 && c.Format.packed(in.Channel):
		in.Value = r.packedPatch(in.Value)
	case flags&patchedValue != 0:
		in.Value = r.patch(in.Value)
	}
	if len(in.Value) > MaxInput {
		r.fail("an input has grown to %d bytes, over the limit of %d", len(in.Value), MaxInput)
	}
	return in.Item
}
