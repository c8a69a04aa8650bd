package protocol

import (
	"encoding/binary"
	"slices"
	"time"
)

// maxChunk leaves room in a message for the longest header.
const maxChunk = MaxMessage - 48

// A Packet is any message from a server: a fragment of a frame, or a ping if Frame is 0.
type Packet struct {
	Version   uint8
	Seq       uint64 // counts a connection's packets, from 1
	RoundTrip time.Duration

	// These are of version 2 only.
	Uploaded uint64      // how much of the upload has arrived with no gap
	Copies   int         // in how many reports the client should send each byte of it
	Commands *CommandAck // nil if the client has it already

	Frame        uint64
	Index, Count int
	Chunk        []byte
}

// A CommandAck says how far a session's commands have reached the game.
type CommandAck struct {
	// Instance differs from that of the last connection if the server has forgotten the session.
	Instance uint32
	Next     uint64 // the game has had every command with a lower number
}

// AppendFragments cuts the body of a frame into packets, whose headers are still to be filled in.
func AppendFragments(dst []Packet, frame uint64, body []byte) []Packet {
	index, count := 0, (len(body)+maxChunk-1)/maxChunk
	for chunk := range slices.Chunk(body, maxChunk) {
		dst = append(dst, Packet{Frame: frame, Index: index, Count: count, Chunk: chunk})
		index++
	}
	return dst
}

// The flags of a version 2 packet. The three bits below them hold Copies less one.
const (
	hasCommandAck = MaxCopies << iota
	hasFrame
	hasIndex
	packetFlags = MaxCopies<<iota - 1
)

// Append adds the message to dst.
func (p Packet) Append(dst []byte) []byte {
	if p.Version == Version2 {
		return p.append2(dst)
	}
	if p.Frame == 0 {
		return appendMicros(binary.AppendUvarint(append(dst, typePing), p.Seq), p.RoundTrip)
	}
	dst = appendMicros(binary.AppendUvarint(append(dst, typeFragment), p.Seq), p.RoundTrip)
	dst = append(binary.AppendUvarint(dst, p.Frame), byte(p.Index), byte(p.Count))
	return append(dst, p.Chunk...)
}

func (p Packet) append2(dst []byte) []byte {
	dst = appendMicros(binary.AppendUvarint(append(dst, typePacket2), p.Seq), p.RoundTrip)
	flags := flagIf(p.Commands != nil, hasCommandAck) | flagIf(p.Frame != 0, hasFrame) | flagIf(p.Count > 1, hasIndex)
	dst = binary.AppendUvarint(append(dst, flags|byte(p.Copies-1)), p.Uploaded)
	if p.Commands != nil {
		dst = binary.AppendUvarint(binary.LittleEndian.AppendUint32(dst, p.Commands.Instance), p.Commands.Next)
	}
	if p.Frame != 0 {
		dst = binary.AppendVarint(dst, int64(p.Seq-p.Frame))
	}
	if p.Count > 1 {
		dst = append(dst, byte(p.Index), byte(p.Count))
	}
	return append(dst, p.Chunk...)
}

// ParsePacket reads a Packet of either version.
func ParsePacket(message []byte) (Packet, error) {
	r, kind := open(message)
	if kind != typePing && kind != typeFragment && kind != typePacket2 {
		r.fail("got message type %d, want a packet", kind)
	}
	p := Packet{Version: Version1, Seq: r.uint("the packet's number", maxCount), RoundTrip: r.micros("the round trip")}
	switch kind {
	case typeFragment:
		p.Frame = r.uint("the frame's number", maxCount)
		r.fragment(&p, true)
	case typePacket2:
		flags := r.uint("the packet's flags", packetFlags)
		p.Version, p.Copies, p.Uploaded = Version2, int(flags%MaxCopies)+1, r.uint("the bytes uploaded", maxCount)
		if flags&hasCommandAck != 0 {
			p.Commands = &CommandAck{r.u32("the instance"), r.uint("the next command", maxCount)}
		}
		if flags&hasFrame != 0 {
			p.Frame = r.below(p.Seq, "the frame's number")
			r.fragment(&p, flags&hasIndex != 0)
		}
	}
	return p, r.end()
}

func (r *reader) fragment(p *Packet, indexed bool) {
	if p.Count = 1; indexed {
		p.Index, p.Count = int(r.byte("the index")), int(r.byte("the count"))
	}
	p.Chunk = r.take("the chunk", len(r.data))
	if p.Frame == 0 || p.Index >= p.Count || p.Count > MaxFragments || len(p.Chunk) == 0 {
		r.fail("there is no fragment %d of %d, of %d bytes, in frame %d", p.Index, p.Count, len(p.Chunk), p.Frame)
	}
}
