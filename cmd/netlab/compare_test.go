package main

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

var scores = compareJSON[comparison]

func TestScoresMatchValuesWorkedOutByHand(t *testing.T) {
	// The fixed policy runs two intervals, 40 ms, behind.
	fixed := scores(t, trace(0, 1101, steady), "-fps 100 -")[0].Scores[1]
	testkit.Near(t, "lag on a steady link", fixed.Lag, 40, 0.5)
	testkit.Near(t, "hitch on a steady link", fixed.Hitch, 0, 0.01)

	// With the last 2 s lost, the picture stands for all but 40 ms of them.
	// Of each frozen frame, 5% is free; 20 s are scored.
	fixed = scores(t, trace(0, 1101, func(i int) string { return map[bool]string{true: "40"}[i <= 1000] }), "-fps 100 -price 20 -")[0].Scores[1]
	testkit.Near(t, "freeze", fixed.Freeze, 1960, 10)
	testkit.Near(t, "hitch", fixed.Hitch, 100*0.95*1960/20_000, 0.05)
	testkit.Near(t, "lag", fixed.Lag, 40+1960.0/2*1960/20_000, 1)
	testkit.Near(t, "cost", fixed.Cost, fixed.Lag+20*fixed.Hitch, 1e-9)
}

func TestTableHasEveryPolicyOnEveryPreset(t *testing.T) {
	table := strings.Join(strings.Fields(netlab(t, "", "compare -duration 5s")), " ")
	for _, c := range scores(t, "", "-duration 5s") {
		for i, policy := range []string{"adaptive", "fixed", "spread", "average"} {
			says(t, table, fmt.Sprintf("%s %s %.1f %.2f", c.Link, policy, c.Scores[i].Lag, c.Scores[i].Hitch))
		}
	}
	says(t, table, "perfect adaptive", "bad average", "geometric mean spread")
}

func TestChartFormatFollowsTheExtension(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart")
	netlab(t, "", "compare -duration 5s perfect bad -chart", path+".svg")
	svg, err := os.ReadFile(path + ".svg")
	testkit.Must(t, err)
	says(t, string(svg), "<svg", ">perfect<", ">bad<", ">spread<", ">time, s<", ">hitch, % of the time<")

	netlab(t, "", "compare -duration 20s wifi -chart", path+".PNG")
	file, err := os.Open(path + ".PNG")
	testkit.Must(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	testkit.Must(t, err)
	for i, style := range styles {
		pixels, size := 0, picture.Bounds().Max
		for x := range size.X {
			for y := size.Y / 3; y < size.Y; y++ { // below the legend
				if picture.At(x, y) == style.color {
					pixels++
				}
			}
		}
		testkit.Equal(t, policies[i]+" is drawn", pixels > 100, true)
	}
}

func TestAdviceFollowsTheLink(t *testing.T) {
	says(t, netlab(t, "", "advise lan"), "Use netclient.Config{Price: netclient.Responsive}", "Sending 60 snapshots a second in place of 30 would change lag by -")

	outage := trace(0, 4000, func(i int) string { return map[bool]string{true: "40"}[i%1000 < 850 || i%1000 == 999] })
	says(t, netlab(t, outage, "advise -"), "netclient.Balanced}: no preset", "Config.Extrapolation")
}

func TestAdviceTakesTheQuickestPresetThatIsSmoothEnough(t *testing.T) {
	for hitches, want := range map[[3]float64]string{
		{0.25, 0.1, 0}:  "Responsive",
		{0.3, 0.2, 0}:   "Balanced",
		{0.6, 0.3, 0.2}: "Smooth",
		{3, 2, 1}:       "Smooth",
		{3, 2, 1.1}:     "Balanced",
	} {
		best, _ := choose([]score{{Hitch: hitches[0]}, {Hitch: hitches[1]}, {Hitch: hitches[2]}})
		testkit.Equal(t, fmt.Sprint("preset for ", hitches), pricePresets[best].name, want)
	}
}

func TestAdviceOnASlowShortPingSaysThatItIsRough(t *testing.T) {
	var log strings.Builder
	for seq := 1; seq <= 20; seq++ {
		fmt.Fprintf(&log, "[%d.020000] 64 bytes from 192.0.2.1: icmp_seq=%d ttl=57 time=20.0 ms\n", 1_700_000_000+seq, seq)
	}
	says(t, netlab(t, log.String(), "advise -"), "571 snapshots", "only 1.0 rows a second", "under a minute long")
}
