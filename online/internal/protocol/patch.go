package protocol

import "math/bits"

// appendPatch adds the bytes in which next differs from prev, which is as long. Two levels of
// masks say where they go: one bit for each group of eight bytes, then one for each byte.
func appendPatch(dst, prev, next []byte) []byte {
	groups := len(dst)
	dst = append(dst, make([]byte, groupMaskSize(prev))...)
	mask, group := 0, -1
	for i, b := range next {
		if b == prev[i] {
			continue
		}
		if i/8 != group {
			mask, group = len(dst), i/8
			dst = append(dst, 0)
			dst[groups+group/8] |= 1 << (group % 8)
		}
		dst[mask] |= 1 << (i % 8)
		dst = append(dst, b)
	}
	return dst
}

// patch returns a patched copy of prev.
func (r *reader) patch(prev []byte) []byte {
	next := make([]byte, len(prev))
	copy(next, prev)
	r.patchInPlace(next)
	return next
}

func (r *reader) patchInPlace(next []byte) {
	for i, groups := range r.take("a patch", groupMaskSize(next)) {
		for ; groups != 0; groups &= groups - 1 {
			start := 64*i + 8*bits.TrailingZeros8(groups)
			for mask := r.byte("a patch"); mask != 0; mask &= mask - 1 {
				at := start + bits.TrailingZeros8(mask)
				if at >= len(next) {
					r.fail("a patch changes byte %d of %d", at, len(next))
					return
				}
				next[at] = r.byte("a patch")
			}
		}
	}
}

func groupMaskSize(b []byte) int { return (len(b) + 63) / 64 }
