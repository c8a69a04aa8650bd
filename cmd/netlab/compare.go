package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// comparison is every policy's score on one link.
type comparison struct {
	Link   string   `json:"link"`
	Scores []score  `json:"scores"` // in the order of policies
	Notes  []string `json:"notes,omitempty"`

	// For a chart only:
	link  link
	sweep []score // the adaptive policy at each of sweepPrices
}

func (l *lab) compare(args []string) error {
	l.offerPrice()
	asJSON := l.flags.Bool("json", false, "print JSON in place of the table")
	chart := l.flags.String("chart", "", "also draw a chart in this .png or .svg `file`")
	motions := l.flags.String("motion", "", "score the picture in place of the delay, for this `list` of motions: "+
		allMotions+", "+strings.Join(movement.Kinds(), ", ")+",\nor CSV files of t_ms,x,y")
	names, err := l.parse(args)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = netsim.Presets()
	}
	if *chart != "" {
		if err := checkChart(*chart, len(names)); err != nil {
			return err
		}
	}

	if *motions != "" {
		return l.reportPictures(*motions, names, *chart, *asJSON)
	}
	return l.reportDelays(names, *chart, *asJSON)
}

func (l *lab) reportDelays(names []string, chart string, asJSON bool) (err error) {
	results := make([]comparison, len(names))
	for i, name := range names {
		if results[i], err = l.compareOn(name, chart != ""); err != nil {
			return err
		}
	}
	if chart != "" {
		if err := saveDelayChart(chart, results, l.price); err != nil {
			return err
		}
	}
	if asJSON {
		return printJSON(l.out, results)
	}
	return l.tabulate(results)
}

func (l *lab) reportPictures(motionList string, names []string, chart string, asJSON bool) error {
	motions, err := l.openMotions(motionList)
	if err != nil {
		return err
	}
	if chart != "" && len(motions) > maxChartMotions {
		return fmt.Errorf("a chart holds at most %d motions, got %d", maxChartMotions, len(motions))
	}
	results, err := l.comparePictures(motions, names)
	if err != nil {
		return err
	}
	if chart != "" {
		if err := savePictureChart(chart, results, len(names), l.price); err != nil {
			return err
		}
	}
	if asJSON {
		return printJSON(l.out, results)
	}
	return l.tabulatePictures(results, len(names))
}

func printJSON[T any](w io.Writer, results []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(results)
}

func (l *lab) compareOn(name string, charted bool) (comparison, error) {
	s, err := l.open(name)
	if err != nil {
		return comparison{}, err
	}
	k, err := l.sendBetweenOutages(s, l.rate)
	if err != nil {
		return comparison{}, err
	}
	c := comparison{Link: filepath.Base(s.name), Scores: make([]score, len(policies)), Notes: s.notes()}
	for i, policy := range policies {
		if c.Scores[i], err = l.score(k, policy, l.price); err != nil {
			return comparison{}, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if charted {
		c.link, c.sweep = k, make([]score, len(sweepPrices))
		for i, price := range sweepPrices {
			if c.sweep[i], err = l.score(k, adaptive, price); err != nil {
				return comparison{}, err
			}
		}
	}
	return c, nil
}

func (l *lab) tabulate(results []comparison) error {
	table := tabwriter.NewWriter(l.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "link\tpolicy\t lag ms\thitch %\tfreeze ms\t   cost")
	means := slices.Repeat([]float64{1}, len(policies))
	for _, c := range results {
		for i, s := range c.Scores {
			fmt.Fprintf(table, "%s\t%s\t%7.1f\t%7.2f\t%9.0f\t%7.1f\n", c.Link, s.Policy, s.Lag, s.Hitch, s.Freeze, s.Cost)
			means[i] *= math.Pow(s.Cost, 1/float64(len(results)))
		}
	}
	if len(results) > 1 {
		for i, policy := range policies {
			fmt.Fprintf(table, "geometric mean\t%s\t\t\t\t%7.1f\n", policy, means[i])
		}
	}
	fmt.Fprintf(table, "\ncost = lag + %v × hitch; lower is better\n", l.price)
	for _, c := range results {
		for _, note := range c.Notes {
			fmt.Fprintf(table, "%s: %s\n", c.Link, note)
		}
	}
	return table.Flush()
}
