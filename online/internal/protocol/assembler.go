package protocol

import (
	"bytes"
	"fmt"
)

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
		if p.Count == 1 {
			slot.frame, slot.chunks, slot.missing = p.Frame, nil, 0
			return p.Chunk, nil
		}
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
