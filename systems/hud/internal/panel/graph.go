package panel

import (
	"image/color"

	"github.com/netlerp/netlerp/netclient"
)

const (
	graphHeight = 44
	tickHeight  = 3 // for each arrival
	mostTicks   = 3
)

var causeColors = [...]color.RGBA{lost: red, late: amber, hitch: violet}

// graph shows headroom, with the stalls across it and the arrivals beneath.
func (p *Picture) graph(y float64, h *history) float64 {
	ceiling := h.ceiling()
	p.label(left, y, "headroom, arrivals", dim)
	p.labelTo(left+inner, y, "0 to "+millis(ceiling), dim)
	top := y + line
	floor := top + graphHeight
	p.box(left, top, inner, graphHeight, well)
	for i, c := range &h.columns {
		x := left + float64(i)
		if height := graphHeight * min(float64(c.headroom)/float64(ceiling), 1); height > 0 {
			p.box(x, floor-height, 1, height, deepTeal)
			p.box(x, floor-height, 1, min(height, 1.5), teal)
		}
		if c.arrivals > 0 {
			tick := teal
			if c.late {
				tick = amber
			}
			p.box(x, floor+2, 1, tickHeight*float64(min(c.arrivals, mostTicks)), tick)
		}
		if c.stall != noStall {
			p.box(x-1, top, 2, graphHeight, causeColors[c.stall])
		}
	}
	return floor + 2 + tickHeight*mostTicks
}

// stalls counts them by cause, and is the graph's legend.
func (p *Picture) stalls(y float64, s netclient.Stats) float64 {
	p.label(left, y, "stalls", dim)
	p.label(left+8*letter, y, "lost "+count(s.StallsLost), causeColors[lost])
	p.label(left+18*letter, y, "late "+count(s.StallsLate), causeColors[late])
	p.label(left+28*letter, y, "hitch "+count(s.StallsHitch), causeColors[hitch])
	return y + line
}
