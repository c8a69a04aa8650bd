package panel

import (
	"image/color"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// mostTicks is how many arrivals in a bunch make the longest tick.
const mostTicks = 3

var causeColors = [...]color.RGBA{lost: red, late: amber, hitch: violet}

// graph shows headroom, with the stalls across it and the arrivals beneath.
func (p *Picture) graph(y int, h *history, w warning) int {
	low, high := h.bounds()
	if w.text != "" {
		p.label(p.padding, y, w.text, w.ink)
	} else {
		p.label(p.padding, y, "headroom", dim)
		p.labelTo(p.padding+p.inner, y, scaleText(low, high), dim)
	}
	top, tick := y+p.line, p.padding/2
	floor := top + p.graphHeight
	level := func(d time.Duration) int {
		return floor - int(float64(p.graphHeight)*float64(min(max(d, low), high)-low)/float64(high-low)+0.5)
	}
	x := func(column int) int { return p.padding + column*p.inner/columns }

	p.box(p.padding, top, p.inner, p.graphHeight, well)
	for i, c := range &h.columns {
		switch zero, end := level(0), level(c.headroom); {
		case end < zero:
			p.box(x(i), end, 1, zero-end, deepTeal)
			p.box(x(i), end, 1, 1, teal)
		case end > zero:
			p.box(x(i), zero, 1, end-zero, deepBlue)
			p.box(x(i), end-1, 1, 1, blue)
		}
		if c.arrivals > 0 {
			ink := teal
			if c.late {
				ink = amber
			}
			p.box(x(i), floor+1, 1, tick*min(c.arrivals, mostTicks), ink)
		}
	}
	for i, c := range &h.columns {
		if c.stall != noStall {
			p.box(x(i), top, tick, p.graphHeight, causeColors[c.stall])
		}
	}
	return floor + 2 + tick*mostTicks
}

func scaleText(low, high time.Duration) string {
	if low == 0 {
		return "0 to " + span(high)
	}
	return span(low) + " to " + span(high)
}

// stalls counts them by cause, and is the graph's legend.
func (p *Picture) stalls(y int, s netclient.Stats) int {
	p.label(p.padding, y, "lost "+count(s.StallsLost), causeColors[lost])
	p.label(p.padding+p.inner*33/100, y, "late "+count(s.StallsLate), causeColors[late])
	p.labelTo(p.padding+p.inner, y, "hitch "+count(s.StallsHitch), causeColors[hitch])
	return y + p.line
}
