package main

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func newPanel(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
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
