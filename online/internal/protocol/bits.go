package protocol

import "math/bits"

// A bitWriter appends bits to a slice, filling each byte from its lowest bit.
type bitWriter struct {
	dst     []byte
	pending uint64
	n       int // bits in pending; under 8 between calls
}

// bits writes the lowest n bits of v, lowest first.
func (w *bitWriter) bits(v uint64, n int) {
	if n > 32 {
		w.bits(v, 32)
		v, n = v>>32, n-32
	}
	w.pending |= v & (1<<n - 1) << w.n
	for w.n += n; w.n >= 8; w.n -= 8 {
		w.dst, w.pending = append(w.dst, byte(w.pending)), w.pending>>8
	}
}

// flag writes one bit, and returns on.
func (w *bitWriter) flag(on bool) bool {
	w.bits(uint64(flagIf(on, 1)), 1)
	return on
}

// small writes an exponential Golomb code: 1 bit for 0, 3 bits for 1 and 2, 5 bits up to 6.
func (w *bitWriter) small(v int) {
	n := bits.Len(uint(v+1)) - 1
	w.bits(uint64(v+1)<<(n+1)|1<<n, 2*n+1) // n zeros, a one, and the n bits below the top one
}

// difference writes a change to a number. It is shortest when its zigzag code has width bits.
func (w *bitWriter) difference(d int64, width int) {
	if w.flag(d != 0) {
		n := widthOf(d)
		w.small(int(zigzag(int64(n - width))))
		w.bits(zigzag(d), n-1) // the top bit is known to be one
	}
}

func widthOf(d int64) int { return bits.Len64(zigzag(d)) }

// end fills the last byte with zeros.
func (w *bitWriter) end() []byte {
	w.bits(0, -w.n&7)
	return w.dst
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
