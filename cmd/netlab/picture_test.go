package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

var pictures = compareJSON[pictureComparison]

// circle is 10 s of positions, 10 ms apart, in a line format that takes the time, x and y.
func circle(header, format string, radius float64) string {
	return rows(header, 1000, func(i int) string {
		return fmt.Sprintf(format, 10*i, radius*math.Cos(float64(i)/50), radius*math.Sin(float64(i)/50))
	})
}

func TestPictureTableHasEveryMethodAndEndsWithTheRatios(t *testing.T) {
	const args = "-duration 6s -motion all lan bad"
	table := strings.Join(strings.Fields(netlab(t, "", "compare "+args)), " ")
	results, product := pictures(t, "", args), [4]float64{1, 1, 1, 1}
	testkit.Equal(t, "comparisons", len(results), 6)
	for _, c := range results {
		for i, method := range []string{"netlerp", "blending", "reckoning", "hybrid"} {
			s := c.Scores[i]
			says(t, table, fmt.Sprintf("%s %s %s %.1f %.1f %.2f %.2f %.1f %s", c.Motion, c.Link, method, s.Lag, s.Error, s.Hitch, s.Jolt, s.Cost, s.Setting))
		}
		for i, cost := range []float64{c.Scores[1].Cost, c.Scores[2].Cost, min(c.Scores[1].Cost, c.Scores[2].Cost), c.Scores[3].Cost} {
			product[i] *= math.Pow(c.Scores[0].Cost/cost, 1.0/6)
		}
	}
	says(t, table, fmt.Sprintf("all %.2f %.2f %.2f %.2f", product[0], product[1], product[2], product[3]))
}

func TestNetlerpBeatsWhicheverBaselineSuitsTheMotion(t *testing.T) {
	for _, c := range pictures(t, "", "-duration 40s -motion all mobile") {
		blending, reckoning := c.Scores[1], c.Scores[2]
		testkit.Equal(t, "reckoning beats blending on "+c.Motion, reckoning.Cost < blending.Cost, c.Motion == "vehicles")
		if c.Scores[0].Cost >= min(blending.Cost, reckoning.Cost) {
			t.Errorf("on %s: %+v", c.Motion, c.Scores)
		}
	}
}

func TestScoresOfPositionsDoNotDependOnTheirUnitsOrColumns(t *testing.T) {
	const args = "-duration 8s -motion - wifi"
	want := pictures(t, circle("t_ms,x,y", "%d,%f,%f", 100), args)[0]
	got := pictures(t, circle("tick_us;north;east", "%d000;%f;%f", 6400), args+" -columns time=tick_us,x=east,y=north")[0]
	for i, s := range got.Scores[1:] {
		testkit.Near(t, s.Method+"'s cost", s.Cost, want.Scores[i+1].Cost, 0.01)
	}
	testkit.Near(t, "netlerp's cost", got.Scores[0].Cost, want.Scores[0].Cost, 1)
	testkit.Equal(t, "notes", len(got.Notes), 0)
}

func TestPositionsThatWouldSkewTheScoresGetANote(t *testing.T) {
	coarse := rows("id,t_ms,x,y\nwall,0,0,0", 300, func(i int) string { return fmt.Sprintf("ann,%d,%d,0", 50*i, i+900*(i/200)) })
	says(t, netlab(t, coarse, "compare -duration 5s -motion - lan"), `left out: 1 of 2, such as "wall"`, "look like teleports", "only 20 rows a second")
}

func TestBadMotionsAreRefusedWithTheRemedy(t *testing.T) {
	positions := circle("t_ms,x,y", "%d,%f,%f", 100)
	for args, want := range map[string]string{
		"-motion cars":                          `"cars" is neither a file nor one of all, vehicles`,
		"-motion - -columns x=east":             "stdin: line 1: want a header with the columns t_ms, east and y",
		"-motion - -columns teleport=warp":      "t_ms, x, y and warp",
		"-motion - -duration 1h -fps 1000":      "too long for -motion",
		"-motion all,all,all,all -chart at.svg": "at most 9 motions",
	} {
		says(t, refusal(positions, "compare lan "+args), want)
	}
	says(t, refusal("when,px,py\n", "compare -motion -"), "Name yours, as in -columns")
}

func TestPictureChartNamesEachMotionLinkAndMethod(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	netlab(t, "", "compare -duration 5s -motion twitchy,vehicles lan tcp -chart", path)
	svg, err := os.ReadFile(path)
	testkit.Must(t, err)
	says(t, string(svg), ">twitchy: ", ">vehicles: ", ">lan<", ">tcp<", ">dead reckoning<", ">100<")
}
