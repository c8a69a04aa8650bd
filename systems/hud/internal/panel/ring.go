package panel

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/systems"
)

const (
	slotWidth  = float64(inner) / components.Capacity
	slotHeight = 15
	overhang   = 4 // of the playhead, above and below the slots
)

// ring shows an entity's slots, oldest first, and the playhead among them.
func (p *Picture) ring(y float64, r systems.Ring) float64 {
	top := y + line + overhang
	times := r.Times[:r.Len]
	passed, _ := slices.BinarySearch(times, r.View+1)
	for i := range components.Capacity {
		x, fill, ink := left+float64(i)*slotWidth, well, dim
		if i < r.Len && (i == passed-1 || i == passed) {
			fill, ink = deepTeal, bright
		}
		p.box(x, top, slotWidth-1, slotHeight, fill)
		if i < r.Len {
			offset := fmt.Sprint(min((times[i] - r.View).Abs().Milliseconds(), 9999))
			p.label(x+(slotWidth-1-width(offset))/2, top+2, offset, ink)
		}
	}
	if r.Len == 0 {
		p.label(left, y, "no remote entity", dim)
		return top + slotHeight + overhang
	}
	p.label(left, y, fmt.Sprintf("samples of entity %d", r.ID), dim)
	x := left + (position(times, passed, r.View)+0.5)*slotWidth
	p.box(x-2, top-overhang, 3, overhang+1, bright)
	p.box(x-2, top+slotHeight-1, 3, overhang+1, bright)
	return top + slotHeight + overhang
}

// position is where view lies among times, in slots, having passed so many of them.
func position(times []time.Duration, passed int, view time.Duration) float64 {
	if passed == 0 || passed == len(times) {
		return float64(max(passed-1, 0))
	}
	from, to := times[passed-1], times[passed]
	return float64(passed-1) + float64(view-from)/float64(to-from)
}
