package protocol

import (
	"encoding/binary"
	"time"
)

// A Report is any message from a client after its Hello: what it has received, and its inputs.
type Report struct {
	Version  uint8
	Seq      uint64        // the highest packet received
	Arrived  time.Duration // when, on the client's clock
	Held     time.Duration // how long before this report that was
	Received uint64        // how many packets have been received
	Frame    uint64        // the highest frame decoded, or 0

	Batches []Batch // version 1 only

	// These are of version 2 only.
	Number  uint8  // counts the reports, so that the server can tell which are lost
	Offset  uint64 // of Segment in the upload
	Segment []byte // whole items of the upload
}

// Append adds the message to dst.
func (p Report) Append(dst []byte) []byte {
	if p.Version == Version2 {
		dst = append(dst, typeReport2, p.Number)
	} else {
		dst = append(dst, typeReport)
	}
	dst = appendMicros(appendMicros(binary.AppendUvarint(dst, p.Seq), p.Arrived), p.Held)
	if p.Version == Version2 {
		dst = binary.AppendVarint(binary.AppendVarint(dst, int64(p.Seq-p.Received)), int64(p.Seq-p.Frame))
		if len(p.Segment) > 0 {
			dst = append(binary.AppendUvarint(dst, p.Offset), p.Segment...)
		}
		return dst
	}
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, p.Received), p.Frame)
	dst = appendCount(dst, len(p.Batches))
	for _, b := range p.Batches {
		dst = b.append(dst)
	}
	return dst
}

// ParseReport reads a Report of either version.
func ParseReport(message []byte) (Report, error) {
	r, kind := open(message)
	p := Report{Version: Version1}
	if kind == typeReport2 {
		p.Version, p.Number = Version2, r.byte("the report's number")
	} else if kind != typeReport {
		r.fail("got message type %d, want a report", kind)
	}
	p.Seq = r.uint("the packet's number", maxCount)
	p.Arrived, p.Held = r.micros("the arrival time"), r.micros("the time held")
	if p.Version == Version2 {
		p.Received, p.Frame = r.below(p.Seq, "the packets received"), r.below(p.Seq, "the frame's number")
		if len(r.data) > 0 {
			p.Offset = r.uint("the segment's offset", maxCount)
			p.Segment = r.take("the segment", max(len(r.data), 1))
		}
		return p, r.end()
	}
	p.Received, p.Frame = r.uint("the packets received", maxCount), r.uint("the frame's number", maxCount)
	for range r.count("the number of batches", MaxInputs) {
		p.Batches = append(p.Batches, Batch{r.channel(), r.inputs()})
	}
	return p, r.end()
}

// below reads a counter that is written as how far it lies below another.
func (r *reader) below(other uint64, what string) uint64 {
	n := other - uint64(r.int(what))
	if n > maxCount {
		r.fail("%s is out of range", what)
		return 0
	}
	return n
}
