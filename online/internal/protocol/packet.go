package protocol

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"time"
)

// maxChunk leaves room in a message for the longest header.
const maxChunk = MaxMessage - 28

// A Packet is any message from a server: a fragment of a frame, or a ping if Frame is 0.
type Packet struct {
	Seq       uint64 // counts a connection's packets, from 1
	RoundTrip time.Duration

	Frame        uint64
	Index, Count int
	Chunk        []byte
}

// Split cuts the body of a frame into packets, which still lack Seq and RoundTrip.
func Split(frame uint64, body []byte) []Packet {
	count := (len(body) + maxChunk - 1) / maxChunk
	packets := make([]Packet, 0, count)
	for chunk := range slices.Chunk(body, maxChunk) {
		packets = append(packets, Packet{Frame: frame, Index: len(packets), Count: count, Chunk: chunk})
	}
	return packets
}

// Append adds the message to dst.
func (p Packet) Append(dst []byte) []byte {
	kind := byte(typeFragment)
	if p.Frame == 0 {
		kind = typePing
	}
	dst = appendMicros(binary.AppendUvarint(append(dst, kind), p.Seq), p.RoundTrip)
	if kind == typePing {
		return dst
	}
	dst = append(binary.AppendUvarint(dst, p.Frame), byte(p.Index), byte(p.Count))
	return append(dst, p.Chunk...)
}

// ParsePacket reads a Packet.
func ParsePacket(message []byte) (Packet, error) {
	r, kind := open(message)
	if kind != typePing && kind != typeFragment {
		r.fail("got message type %d, want a ping or a fragment", kind)
	}
	p := Packet{Seq: r.uint("the packet's number", maxCount), RoundTrip: r.micros("the round trip")}
	if kind == typeFragment {
		p.Frame = r.uint("the frame's number", maxCount)
		p.Index, p.Count = int(r.byte("the index")), int(r.byte("the count"))
		p.Chunk = r.take("the chunk", len(r.data))
		if p.Frame == 0 || p.Index >= p.Count || p.Count > MaxFragments || len(p.Chunk) == 0 {
			r.fail("there is no fragment %d of %d, of %d bytes, in frame %d", p.Index, p.Count, len(p.Chunk), p.Frame)
		}
	}
	return p, r.end()
}

// An Assembler joins fragments, of up to eight frames at a time. Its zero value is ready.
type Assembler [8]struct {
	frame   uint64
	chunks  [][]byte
	missing int
}

// Add takes a fragment, and returns the body of its frame if that was the last one missing.
func (a *Assembler) Add(p Packet) (body []byte, err error) {
	slot := &a[p.Frame%uint64(len(a))]
	if p.Frame > slot.frame {
		slot.frame, slot.chunks, slot.missing = p.Frame, make([][]byte, p.Count), p.Count
	}
	if p.Frame < slot.frame || slot.missing == 0 {
		return nil, nil
	}
	if p.Count != len(slot.chunks) {
		return nil, fmt.Errorf("frame %d has both %d and %d fragments", p.Frame, len(slot.chunks), p.Count)
	}
	if slot.chunks[p.Index] == nil {
		slot.chunks[p.Index] = p.Chunk
		slot.missing--
	}
	if slot.missing == 0 {
		body, slot.chunks = bytes.Join(slot.chunks, nil), nil
	}
	return body, nil
}
