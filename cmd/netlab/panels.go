package main

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const maxDots = 4000

// sweepPrices trace the curve along which the price moves the adaptive policy.
var sweepPrices = []float64{10, 20, 50, 100, 200, 500}

// overTime plots each policy's lag above the delays that it has to hide.
func overTime(c comparison) *plot.Plot {
	p := newPanel(c.Link, "time, s")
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
	p := newPanel(c.Link+": lower left is better", "hitch, % of the time")
	p.Y.Label.Text = "mean lag, ms"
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

func newPanel(title, xLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, "lag, ms"
	p.Title.TextStyle.Font, p.Title.TextStyle.Color, p.Title.Padding = lettering(12, ink).Font, ink, 4
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		small := lettering(10, muted)
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = small.Font, small.Color
		axis.Tick.Label.Font, axis.Tick.Label.Color = small.Font, small.Color
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = dots, dots, 3, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	rule := draw.LineStyle{Color: faint, Width: vg.Points(0.6)}
	p.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	return p
}

// roundTicks marks an axis that starts at 0 in at most six steps of 1, 2 or 5
// times a power of ten. The library's own choice is often only two steps.
func roundTicks(_, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10(high/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high/step > 6 {
			step *= factor
		}
	}
	for n := 0.0; n*step <= high; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: strconv.FormatFloat(n*step, 'g', 6, 64)})
	}
	return ticks
}
