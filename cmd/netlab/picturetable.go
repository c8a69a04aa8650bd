package main

import (
	"fmt"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/netlerp/netlerp/cmd/netlab/internal/picture"
)

func (l *lab) tabulatePictures(results []pictureComparison, links int) error {
	table := tabwriter.NewWriter(l.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "motion\tlink\tmethod\t lag ms\terror ms\thitch %\t jolt %\t   cost\tsetting")
	var notes []string
	for _, c := range results {
		for _, s := range c.Scores {
			fmt.Fprintf(table, "%s\t%s\t%s\t%7.1f\t%8.1f\t%7.2f\t%7.2f\t%7.1f\t%s\n", c.Motion, c.Link, s.Method, s.Lag, s.Error, s.Hitch, s.Jolt, s.Cost, s.Setting)
		}
		for _, note := range c.Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	fmt.Fprintf(table, "\ncost = %d + lag + %d × error + %v × (hitch + jolt); lower is better\n", picture.BaseLag, picture.ErrorWeight, l.price)
	fmt.Fprintln(table, "Each baseline has the setting that proved best for it, on each link and motion.")
	for _, note := range notes {
		fmt.Fprintln(table, note)
	}

	fmt.Fprintln(table, "\nnetlerp's cost over each baseline's, as a geometric mean:\nmotion\tblending\treckoning\tthe better of those\thybrid")
	row := func(name string, results []pictureComparison) {
		fmt.Fprintf(table, "%s\t%8.2f\t%9.2f\t%19.2f\t%6.2f\n", name,
			meanRatio(results, picture.Blending), meanRatio(results, picture.Reckoning),
			meanRatio(results, picture.Blending, picture.Reckoning), meanRatio(results, picture.Hybrid))
	}
	for group := range slices.Chunk(results, links) {
		row(group[0].Motion, group)
	}
	if len(results) > links {
		row(allMotions, results)
	}
	return table.Flush()
}

// meanRatio is the geometric mean of netlerp's cost over that of the cheapest of the baselines.
func meanRatio(results []pictureComparison, baselines ...string) float64 {
	mean := 1.0
	for _, c := range results {
		cheapest := math.Inf(1)
		for _, s := range c.Scores {
			if slices.Contains(baselines, s.Method) {
				cheapest = min(cheapest, s.Cost)
			}
		}
		mean *= math.Pow(c.Scores[0].Cost/cheapest, 1/float64(len(results)))
	}
	return mean
}
