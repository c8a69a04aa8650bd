package protocol

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A bitWriter appends bits to a slice, filling each byte from its lowest bit.
type bitWriter struct {
	dst     []byte
	pending uint64
	n       int // bits in pending; under 32 between calls
}

// bits writes the n bits of v, lowest first. n is at most 32.
func (w *bitWriter) bits(v uint64, n int) {
	w.pending |= v << (w.n & 63)
	if w.n += n; w.n >= 32 {
		w.dst, w.pending, w.n = binary.LittleEndian.AppendUint32(w.dst, uint32(w.pending)), w.pending>>32, w.n-32
	}
}

// golomb returns the exponential Golomb code of v, and its length: 1 bit for 0, 3 bits for 1 and 2,
// 5 bits up to 6. It is k zeros, a one, and the k bits of v+1 below its top one.
func golomb(v int) (code uint64, n int) {
	k := (bits.Len(uint(v+1)) - 1) & 63
	return (uint64(v+1)^1<<k)<<k<<1 | 1<<k, 2*k + 1
}

// small writes a number below 65,535.
func (w *bitWriter) small(v int) { w.bits(golomb(v)) }

// difference writes a change to a number. It is shortest when its zigzag code has width bits.
func (w *bitWriter) difference(d int64, width int) {
	if d == 0 {
		w.bits(0, 1)
		return
	}
	n := (widthOf(d) - 1) & 63 // the top bit is known to be one
	code, length := golomb(int(zigzag(int64(n + 1 - width))))
	w.bits(code<<1|1, length+1)
	rest := zigzag(d) ^ 1<<n
	if n > 32 {
		w.bits(rest&math.MaxUint32, 32)
		rest, n = rest>>32, n-32
	}
	w.bits(rest, n)
}

func widthOf(d int64) int { return bits.Len64(zigzag(d)) }

// end fills the last byte with zeros.
func (w *bitWriter) end() []byte {
	return binary.LittleEndian.AppendUint32(w.dst, uint32(w.pending))[:len(w.dst)+(w.n+7)/8]
}

// A bitReader undoes a bitWriter. What it leaves of its last byte is skipped.
type bitReader struct {
	*reader
	pending uint64
	n       int
}

func (r *bitReader) bits(n int) uint64 {
	if n > 32 {
		low := r.bits(32)
		return r.bits(n-32)<<32 | low
	}
	for ; r.n < n; r.n += 8 {
		r.pending |= uint64(r.byte("a block of bits")) << r.n
	}
	v := r.pending & (1<<n - 1)
	r.pending, r.n = r.pending>>n, r.n-n
	return v
}

func (r *bitReader) flag() bool { return r.bits(1) == 1 }

func (r *bitReader) small(what string, limit int) int {
	n, most := 0, bits.Len(uint(limit+1))
	for n < most && !r.flag() {
		n++
	}
	v := int(1<<n|r.bits(n)) - 1
	if v > limit {
		r.fail("%s is over the limit of %d", what, limit)
		return 0
	}
	return v
}

func (r *bitReader) difference(width int) int64 {
	if !r.flag() {
		return 0
	}
	n := width + int(unzigzag(uint64(r.small("the width of a difference", 2*64))))
	if n < 1 || n > 64 {
		r.fail("a difference has %d bits", n)
		return 0
	}
	return unzigzag(1<<(n-1) | r.bits(n-1))
}
