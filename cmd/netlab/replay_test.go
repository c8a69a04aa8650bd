package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// frames returns the two columns of replay -frames.
func frames(t *testing.T, trace, flags string) (nows, views []string) {
	t.Helper()
	rows := strings.Fields(netlab(t, trace, "replay -frames - "+flags))
	testkit.Equal(t, "header", rows[0], "now_ms,view_ms")
	for _, row := range rows[1:] {
		now, view, _ := strings.Cut(row, ",")
		nows, views = append(nows, now), append(views, view)
	}
	return nows, views
}

func float(t *testing.T, cell string) float64 {
	t.Helper()
	v, err := strconv.ParseFloat(cell, 64)
	testkit.Must(t, err)
	return v
}

func TestFramesRunFromTheFirstRowToJustPastTheLast(t *testing.T) {
	nows, _ := frames(t, trace(1_700_000_000_000, 6, steady), "-fps 30")
	testkit.Equal(t, "frame times", strings.Join(nows, " "),
		"1700000000000.000000 1700000000033.333333 1700000000066.666667 1700000000100.000000 1700000000133.333333")
	nows, _ = frames(t, trace(-30, 2, steady), "-fps 80")
	testkit.Equal(t, "frame times", strings.Join(nows, " "), "-30.000000 -17.500000 -5.000000")
}

func TestASnapshotArrivingOnAFrameIsDrawnInIt(t *testing.T) {
	for delay, first := range map[string]int{"40": 4, "40.000001": 5, "-15": 0} {
		_, views := frames(t, trace(0, 10, func(int) string { return delay }), "-fps 100")
		for i, view := range views {
			testkit.Equal(t, fmt.Sprint("frame ", i, " drawn at a delay of ", delay), view != "", i >= first)
		}
	}
}

func TestViewIsOnTheAxisOfTheSendTimes(t *testing.T) {
	for delay, behind := range map[string]float64{"40": 140, "-300": -200, "-3600000": 100} {
		nows, views := frames(t, trace(5000, 500, func(int) string { return delay }), "-policy fixed:100ms")
		testkit.Near(t, "now - view", float(t, nows[400])-float(t, views[400]), behind, 0.5)
	}
}

func TestFramesDoNotDependOnWhatIsYetToBeSent(t *testing.T) {
	_, views := frames(t, trace(0, 500, jittery(40)), "-fps 100")
	_, others := frames(t, trace(0, 500, func(i int) string { return jittery(40 - 30*(i/250))(i) }), "-fps 100")
	testkit.Equal(t, "first half", strings.Join(others[:500], " "), strings.Join(views[:500], " "))
	testkit.Equal(t, "same ending", others[900] == views[900], false)
}

func TestSummaryIgnoresTheClocksOfTheTrace(t *testing.T) {
	want := netlab(t, trace(0, 460, jittery(40)), "replay -")
	says(t, want, "460 snapshots in 9.2 s, 50.0 a second, 4.35% lost", "worst 28.0 ms", "policy          adaptive")
	testkit.Equal(t, "summary", netlab(t, trace(1_700_000_000_000, 460, jittery(-86_400_000)), "replay -"), want)
}

func TestRateGivesEachSnapshotTheFateOfTheLatestProbe(t *testing.T) {
	const probes = "send_ms,delay_ms\n0,10\n99,\n101,30\n400,50\n420,90\n"
	says(t, netlab(t, probes, "replay -rate 10 -"), "5 snapshots in 0.4 s, 10.0 a second, 20.00% lost", "median 20.0 ms", "worst 40.0 ms")
}

func TestPriceTradesLagForHitch(t *testing.T) {
	cheap, dear := scores(t, "", "-price 10 mobile")[0].Scores[0], scores(t, "", "-price 500 mobile")[0].Scores[0]
	if cheap.Lag >= dear.Lag || cheap.Hitch <= dear.Hitch {
		t.Fatalf("at 10: %+v; at 500: %+v", cheap, dear)
	}
}

func TestAClientsRecordingReplaysItsFrames(t *testing.T) {
	original := trace(0, 300, jittery(0))
	l := newLab("", strings.NewReader(original), nil)
	s, err := l.open("-")
	testkit.Must(t, err)
	k, err := l.send(s, 0)
	testkit.Must(t, err)

	var recorder netsim.Recorder
	testkit.Must(t, play(k, 0, 1, netclient.Config{OnArrival: recorder.Record}, func(frame) {}))
	var recording strings.Builder
	testkit.Must(t, recorder.Trace().WriteCSV(&recording))
	_, want := frames(t, original, "")
	_, got := frames(t, recording.String(), "")
	testkit.Equal(t, "views", strings.Join(got[:350], " "), strings.Join(want[:350], " "))
}

func TestATraceThatBeginsWithAQueueFillingIsReplayed(t *testing.T) {
	filling := func(i int) string { return fmt.Sprint(30 + 15*min(i, 200)) }
	says(t, netlab(t, trace(0, 600, filling), "replay -"), "600 snapshots", "worst 3000.0 ms")
}
