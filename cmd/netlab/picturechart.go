package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/netlerp/netlerp/cmd/netlab/internal/picture"
)

const (
	maxChartMotions = 9
	panelsInRow     = 3

	linkHeight  vg.Length = 34
	panelMargin vg.Length = 76 // the height of a panel's title and axis
)

// savePictureChart draws a panel for each motion, with every method's cost on each link.
func savePictureChart(path string, results []pictureComparison, links int, price float64) error {
	motions := slices.Collect(slices.Chunk(results, links))
	tiles := draw.Tiles{
		Cols: min(len(motions), panelsInRow), Rows: (len(motions) + panelsInRow - 1) / panelsInRow,
		PadTop: headerHeight, PadLeft: margin, PadRight: margin, PadBottom: margin, PadX: 2 * margin, PadY: margin,
	}
	highest := 0.0
	for _, c := range results {
		for _, s := range c.Scores {
			highest = max(highest, s.Cost)
		}
	}
	height := headerHeight + vg.Length(tiles.Rows)*(panelMargin+linkHeight*vg.Length(links))
	return saveChart(path, height, func(page draw.Canvas) {
		drawHeader(page, "What the picture costs the player: lag, error and jolts together",
			[]string{"netlerp", "straight blending", "dead reckoning", "hybrid of the two"},
			fmt.Sprintf("netlerp has one set-up throughout, at a price of %v ms.\nThe others are tuned afresh for each link and motion.", price))
		for i, motion := range motions {
			costsByLink(motion, highest).Draw(tiles.At(page, i%panelsInRow, i/panelsInRow))
		}
	})
}

func costsByLink(results []pictureComparison, highest float64) *plot.Plot {
	p := newPanel(fmt.Sprintf("%s: %.2f of the best other", results[0].Motion, meanRatio(results, picture.Methods[1:]...)), "cost, ms: left is better", "")
	var names plot.ConstantTicks
	for i, c := range results {
		y := float64(len(results) - i)
		names = append(names, plot.Tick{Value: y, Label: c.Link})
		for method, s := range slices.Backward(c.Scores) {
			// The methods are spread about their link's line, so that equal costs do not hide each other.
			at := plotter.XY{X: s.Cost, Y: y + 0.14*(1.5-float64(method))}
			p.Add(&plotter.Scatter{XYs: plotter.XYs{at}, GlyphStyle: marker(method)})
		}
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5, float64(len(results))+0.5, names
	p.X.Min, p.X.Max = 0.9*picture.BaseLag, max(1.15*highest, 110)
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	return p
}

// logTicks marks 1, 2 and 5 times each power of ten, or only the powers where that would crowd them.
func logTicks(low, high float64) (ticks []plot.Tick) {
	factors := []float64{1, 2, 5}
	if high/low > 200 {
		factors = factors[:1]
	}
	for power := math.Pow(10, math.Floor(math.Log10(low))); power <= high; power *= 10 {
		for _, factor := range factors {
			if value := factor * power; value >= low && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 64)})
			}
		}
	}
	return ticks
}
