package panel

import (
	"slices"
	"strconv"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/systems"
)

// ring shows an entity's slots, oldest first, and the playhead among them.
func (p *Picture) ring(y int, r systems.Ring) int {
	if r.Len == 0 {
		p.label(p.padding, y, "no remote entity", dim)
	} else {
		p.label(p.padding, y, "entity "+strconv.FormatUint(uint64(r.ID), 10), dim)
	}
	top, inset := y+p.line, p.padding/2
	width, height := p.inner/components.Capacity, p.height+2*inset
	times := r.Times[:r.Len]
	passed, _ := slices.BinarySearch(times, r.View+1)
	for i := range components.Capacity {
		x, fill, ink := p.padding+i*width, well, dim
		if i < r.Len && (i == passed-1 || i == passed) {
			fill, ink = deepTeal, bright
		}
		p.box(x, top, width-1, height, fill)
		if i < r.Len {
			offset := min((times[i] - r.View).Abs().Milliseconds(), 999)
			p.labelAround(x+(width-1)/2, top+inset, strconv.FormatInt(offset, 10), ink)
		}
	}
	if r.Len > 0 {
		x := p.padding + int((position(times, passed, r.View)+0.5)*float64(width))
		p.box(x-inset, top+height, 2*inset, inset, bright)
	}
	return top + height + inset
}

// position is where view lies among times, in slots, having passed so many of them.
func position(times []time.Duration, passed int, view time.Duration) float64 {
	if passed == 0 || passed == len(times) {
		return float64(max(passed-1, 0))
	}
	from, to := times[passed-1], times[passed]
	return float64(passed-1) + float64(view-from)/float64(to-from)
}
