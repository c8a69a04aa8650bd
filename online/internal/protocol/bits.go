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

// A bitReader undoes a bitWriter. Past the end of its data it reads zeros, until end is called.
type bitReader struct {
	*reader
	at int // in bits, from the start of the reader's data
}

// peek returns at least the next 56 bits.
func (r *bitReader) peek() uint64 {
	i := r.at / 8
	if i+8 <= len(r.data) {
		return binary.LittleEndian.Uint64(r.data[i:]) >> (r.at & 7)
	}
	var word [8]byte
	copy(word[:], r.data[min(i, len(r.data)):])
	return binary.LittleEndian.Uint64(word[:]) >> (r.at & 7)
}

// bits reads at most 32.
func (r *bitReader) bits(n int) uint64 {
	v := r.peek() & (1<<(n&63) - 1)
	r.at += n
	return v
}

func (r *bitReader) small(what string, limit int) int {
	code := r.peek()
	k := bits.TrailingZeros64(code | 1<<16)
	r.at += 2*k + 1
	v := int(1<<k|code>>(k+1)&(1<<k-1)) - 1
	if v > limit {
		r.fail("%s is cut short, or over the limit of %d", what, limit)
		return 0
	}
	return v
}

func (r *bitReader) difference(width int) int64 {
	if r.bits(1) == 0 {
		return 0
	}
	n := width + int(unzigzag(uint64(r.small("the width of a difference", 2*64)))) - 1
	switch {
	case n < 0 || n > 63:
		r.fail("a difference has %d bits", n+1)
		return 0
	case n > 32:
		low := r.bits(32)
		return unzigzag(1<<n | r.bits(n-32)<<32 | low)
	}
	return unzigzag(1<<n | r.bits(n))
}

// end moves the reader past the last byte used.
func (r *bitReader) end() { r.take("a block of bits", (r.at+7)/8) }
