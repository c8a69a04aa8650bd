package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxDots = 4000

	tradeWidth vg.Length = 280 // of the right-hand panels
	rowHeight  vg.Length = 190
)

// sweepPrices trace the curve along which the price moves the adaptive policy.
var sweepPrices = []float64{10, 20, 50, 100, 200, 500}

// saveDelayChart draws a row for each link: lag over time, and lag against hitch.
func saveDelayChart(path string, results []comparison, price float64) error {
	height := headerHeight + rowHeight*vg.Length(len(results))
	return saveChart(path, height, func(page draw.Canvas) {
		legend := slices.Concat([]string{fmt.Sprintf("%s (price %v ms)", adaptive, price)}, policies[1:], []string{"one snapshot's extra delay"})
		drawHeader(page, "How far behind the picture runs, and how often it hitches", legend,
			"Solid: adaptive, at prices from 10 to 500 ms.\nDashed: its cost; all above the line cost more.")
		for i, c := range results {
			top := headerHeight + rowHeight*vg.Length(i)
			row := draw.Crop(page, margin, -margin, height-top-rowHeight+margin, -top)
			overTime(c).Draw(draw.Crop(row, 0, -tradeWidth-2*margin, 0, 0))
			tradeOff(c, price).Draw(draw.Crop(row, row.Size().X-tradeWidth, 0, 0, 0))
		}
	})
}

// overTime plots each policy's lag above the delays that it has to hide.
func overTime(c comparison) *plot.Plot {
	p := newPanel(c.Link, "time, s", "lag, ms")
	var delays plotter.XYs
	floor, stride := c.link.snapshots.Floor(), 1+len(c.link.arrivals)/maxDots
	for i := 0; i < len(c.link.arrivals); i += stride {
		a := c.link.arrivals[i]
		delays = append(delays, plotter.XY{X: (a.Sent + a.Delay - floor).Seconds(), Y: millis(a.Delay - floor)})
	}
	p.Add(&plotter.Scatter{XYs: delays, GlyphStyle: draw.GlyphStyle{Color: dots, Radius: 0.7, Shape: draw.CircleGlyph{}}})
	for i, s := range slices.Backward(c.Scores) {
		p.Add(&plotter.Line{XYs: s.curve, LineStyle: draw.LineStyle{Color: styles[i].color, Width: styles[i].width}})
	}
	p.X.Min, p.X.Max = 0, c.link.snapshots.Span().Seconds()
	p.Y.Min, p.Y.Max = 0, max(1.05*p.Y.Max, 1)
	return p
}

// tradeOff plots each policy's lag against its hitch.
func tradeOff(c comparison, price float64) *plot.Plot {
	p := newPanel(c.Link+": lower left is better", "hitch, % of the time", "mean lag, ms")
	var sweep plotter.XYs
	for _, s := range c.sweep {
		sweep = append(sweep, plotter.XY{X: s.Hitch, Y: s.Lag})
	}
	p.Add(&plotter.Line{XYs: sweep, LineStyle: draw.LineStyle{Color: styles[0].color, Width: 1}})
	for i, s := range slices.Backward(c.Scores) {
		p.Add(&plotter.Scatter{XYs: plotter.XYs{{X: s.Hitch, Y: s.Lag}}, GlyphStyle: marker(i)})
	}
	p.X.Min, p.X.Max = 0, max(1.1*p.X.Max, 0.1)
	p.Y.Min, p.Y.Max = 0, max(1.1*p.Y.Max, 1)

	sameCost := plotter.NewFunction(func(hitch float64) float64 { return c.Scores[0].Cost - price*hitch })
	sameCost.LineStyle = draw.LineStyle{Color: dots, Width: 0.8, Dashes: []vg.Length{3, 3}}
	p.Add(sameCost)
	return p
}
