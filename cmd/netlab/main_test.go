package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// netlab runs a command line that must succeed, and returns what it printed.
func netlab(t *testing.T, stdin, line string, more ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.Must(t, run(append(strings.Fields(line), more...), strings.NewReader(stdin), &out))
	return out.String()
}

func compareJSON[T any](t *testing.T, stdin, args string) (results []T) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(netlab(t, stdin, "compare -json "+args)), &results))
	return results
}

// trace is n rows, 20 ms apart from start. A delay of "" is a loss.
func trace(start int64, n int, delay func(i int) string) string {
	var text strings.Builder
	text.WriteString("send_ms,delay_ms\n")
	for i := range n {
		fmt.Fprintf(&text, "%d,%s\n", start+20*int64(i), delay(i))
	}
	return text.String()
}

func steady(int) string { return "40" }

// jittery delays run from offset to 30 ms more, and one in 23 is lost.
func jittery(offset int) func(int) string {
	return func(i int) string {
		if i%23 == 22 {
			return ""
		}
		return fmt.Sprint(offset + i*i%31)
	}
}

func says(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Fatalf("want %q in:\n%s", want, got)
		}
	}
}

func TestBadCommandLinesGetAClearErrorAndNoOutput(t *testing.T) {
	const sparse = "send_ms,delay_ms\n0,\n5,1\n6,\n20000000,\n"
	for line, want := range map[string]string{
		"":                              "name a command",
		"play wifi":                     `unknown command "play"`,
		"replay":                        "takes one link",
		"replay wifi lan":               "takes one link",
		"replay wify":                   "neither a file nor a preset (perfect, lan, wifi",
		"replay -fps NaN wifi":          "-fps: want a number from 1 to 1000",
		"replay -fps 0 wifi":            "-fps: want a number from 1 to 1000",
		"replay wifi -rate 1e9":         "-rate: want a number from 1 to 1000",
		"replay -rate 0 wifi":           "-rate: want a number from 1 to 1000",
		"replay -price -5 wifi":         "-price: want a number from 1",
		"replay -duration 99h wifi":     "-duration is 99h",
		"replay -policy best wifi":      `unknown policy "best": want adaptive, fixed`,
		"replay -policy fixed:0 wifi":   "such as fixed:3",
		"replay -policy fixed:1e9 wifi": "want 0 to 1000",
		"replay -frames -rate 1000 -":   "is 20000001 snapshots, want 2 to 1000000",
		"replay -frames -rate 1 -":      "every snapshot is lost",
		"compare wifi missing.csv":      `"missing.csv" is neither`,
		"compare -chart a.gif wifi":     "ends in .png or .svg",
		"advise -frames wifi":           "not defined: -frames",
	} {
		var out strings.Builder
		err := run(strings.Fields(line), strings.NewReader(sparse), &out)
		says(t, fmt.Sprint(err), want)
		testkit.Equal(t, "output of "+line, out.String(), "")
	}
}

func TestBrokenTraceGetsItsLineNumber(t *testing.T) {
	err := run([]string{"replay", "-"}, strings.NewReader("send_ms,delay_ms\n0,1\n20,slow\n"), io.Discard)
	says(t, fmt.Sprint(err), `line 3: delay_ms "slow"`)
}

func TestFlagsMayFollowTheLink(t *testing.T) {
	testkit.Equal(t, "output", netlab(t, "", "replay -duration 5s wifi -policy spread"), netlab(t, "", "replay -policy spread -duration 5s wifi"))
}

func TestHelpListsCommandsAndFlags(t *testing.T) {
	says(t, netlab(t, "", "-h"), "netlab advise", "wifi")
	says(t, netlab(t, "", "replay -h"), "-frames", "(default 59.94)")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailedOutputIsAnError(t *testing.T) {
	err := run(strings.Fields("replay -frames -duration 9s lan"), nil, fullDisk{})
	testkit.Equal(t, "the write's error", errors.Is(err, io.ErrShortWrite), true)
}
