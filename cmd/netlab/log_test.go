package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// rows joins a header and n lines, leaving out those that are empty.
func rows(header string, n int, line func(i int) string) string {
	lines := []string{header}
	for i := range n {
		if text := line(i); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// refusal runs a command line that must fail, and returns its message.
func refusal(stdin, line string) string {
	return fmt.Sprint(run(strings.Fields(line), strings.NewReader(stdin), io.Discard))
}

func TestAGamesOwnLogReadsAsTheTraceThatItHolds(t *testing.T) {
	const start = 1_700_000_000_000
	delay := func(i int) int { return 40 + i*i%31 }
	want := netlab(t, trace(0, 300, func(i int) string { return fmt.Sprint(delay(i)) }), "replay -")
	for flag, log := range map[string]string{
		"server_timestamp_ms,latency_ms": rows("player,latency_ms,server_timestamp_ms\n,(ms),", 300, func(i int) string {
			return fmt.Sprintf("ann,%d,%d", delay(i), start+20*i)
		}),
		"send=stamp:s,delay=rttUs": rows("Stamp;rttUs", 300, func(i int) string {
			return fmt.Sprintf("%d,%02d;%d000", start/1000+i/50, 2*(i%50), delay(i))
		}),
		"arrival=got_ns,send=sent_us": rows("sent_us,got_ns", 300, func(i int) string {
			i ^= 1 // out of order, and with a late copy of each
			return fmt.Sprintf("%d000,%d000000\n%[1]d000,%[3]d000000", start+20*i, 20*i+delay(i), 20*i+500)
		}),
	} {
		testkit.Equal(t, "summary with "+flag, netlab(t, log, "replay - -columns "+flag), want)
	}
	testkit.Equal(t, "summary of a plain trace", netlab(t, trace(0, 300, func(i int) string { return fmt.Sprint(delay(i)) }), "replay - -columns a,b"), want)
}

func TestALogWhoseColumnsAreMistakenIsRefusedWithTheRemedy(t *testing.T) {
	log := rows("at,seconds_in,micro,latency,got,marked", 200, func(i int) string {
		return fmt.Sprintf("%d,%v,%d,40,%d,%d", 20*i, float64(i)/50, 20_000*i, 20*i+40, 40-41*(i%9/8))
	})
	for flags, want := range map[string]string{
		"":                                    `found "at,seconds_in,micro,latency,got,marked", which is not the output of ping either. For a log of your own, name its columns, as in -columns`,
		"-columns at,lag":                     `line 1: want a header with the columns at and lag; found "at,`,
		"-columns at":                         "want pairs such as send=",
		"-columns send=at,delay=":             "want pairs such as send=",
		"-columns send=at":                    "needs send, and one of delay and arrival",
		"-columns at,at":                      "at is named twice",
		"-columns seconds_in,latency":         "20µs apart: give the column's unit, as in send=seconds_in:s",
		"-columns micro,latency":              "20s apart: give the column's unit",
		"-columns at,got":                     "name it with arrival=got",
		"-columns at,marked":                  "marked is -1 in some rows",
		"-columns send=latency,arrival=micro": "at least two rows",
	} {
		says(t, refusal(log, "replay - "+flags), want)
	}
	says(t, refusal("a,b\n60000,1\n60020,1\n0,1\n", "replay - -columns a,b"), "line 4: a goes back by 1m0.02s")
	says(t, refusal("a,b\n0,\n20,\n", "replay - -columns a,b"), "every packet")
}

func TestMissingRowsCountAsLossesInEveryCommand(t *testing.T) {
	line := func(marked bool) func(int) string {
		return func(i int) string {
			switch {
			case i%20 != 7:
				return fmt.Sprintf("%d,%d", i*100/3, 40+i*i%31)
			case marked:
				return fmt.Sprintf("%d,", i*100/3)
			}
			return ""
		}
	}
	log, marked := rows("send_ms,delay_ms", 600, line(false)), rows("send_ms,delay_ms", 600, line(true))
	const note = "Gaps in the send times count as losses: 30 of 600 rows are missing.\n"
	for _, command := range []string{"replay -", "advise -"} {
		got := netlab(t, log, command)
		says(t, got, "600 snapshots in 20.0 s, 30.0 a second, 5.00% lost", note)
		testkit.Equal(t, command, strings.Replace(got, note, "", 1), netlab(t, marked, command))
	}
	says(t, netlab(t, log, "compare -"), "stdin: "+note)
}

func TestLossIsUnknownWhereSendTimesAreUneven(t *testing.T) {
	log := rows("send_ms,delay_ms", 300, func(i int) string { return fmt.Sprintf("%d,40", 40*i+i*i%37) })
	for _, command := range []string{"replay -", "advise -"} {
		says(t, netlab(t, log, command), "a second, loss unknown", "too uneven to tell")
	}
}

func TestAPauseInPingIsNoLoss(t *testing.T) {
	pause := func(i int) int { return 20*i + 100*(i/50) }
	ping := rows("PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.", 100, func(i int) string {
		return fmt.Sprintf("[%.3f] 64 bytes from 192.0.2.1: icmp_seq=%d ttl=57 time=5 ms", 9+float64(pause(i))/1000, i+1)
	})
	says(t, netlab(t, ping, "replay -"), "100 snapshots", "0.00% lost")
}

func TestOneMarkedLossDoesNotHideTheMissingRows(t *testing.T) {
	log := strings.Replace(trace(0, 100, jittery(40)), "\n200,47\n", "\n", 1)
	says(t, netlab(t, log, "replay -"), "100 snapshots", "5.00% lost", "1 of 100 rows are missing")
}

func TestOutagesAreNamedAndLeftOutOfTheAdvice(t *testing.T) {
	const from, to, end = 500, 9500, 10_000 // rows, 20 ms apart
	during := func(delay func(i int) string) string {
		return rows("send_ms,delay_ms", end, func(i int) string {
			if i <= from || i > to {
				return fmt.Sprintf("%d,40", 20*i)
			}
			if cell := delay(i); cell != "no row" {
				return fmt.Sprintf("%d,%s", 20*i, cell)
			}
			return ""
		})
	}
	_, advice, _ := strings.Cut(netlab(t, trace(0, end-(to-from), steady), "advise -"), "\nprice")
	advice, _, _ = strings.Cut(advice, "Sending")
	for name, log := range map[string]string{
		"lost":    during(func(int) string { return "" }),
		"missing": during(func(int) string { return "no row" }),
		"held up": during(func(i int) string { return fmt.Sprint(40 + 20*(to-i)) }),
	} {
		t.Run(name, func(t *testing.T) {
			says(t, netlab(t, log, "advise -"), "0.00% lost", "leave out an outage of 3m0s at 10s", advice)
			says(t, netlab(t, log, "replay -"), "include an outage of 3m0s at 10s", "For the rest, lag is", "hitch 0.00%")
			c := scores(t, log, "-")[0]
			says(t, strings.Join(c.Notes, " "), "leave out an outage of 3m0s at 10s")
			testkit.Near(t, "hitch of the fixed policy", c.Scores[1].Hitch, 0, 0.01)
		})
	}
}

func TestOutagesAtEitherEndAreLeftOutToo(t *testing.T) {
	log := trace(0, 2000, func(i int) string { return map[bool]string{true: "40"}[i >= 500 && i < 1500] })
	says(t, netlab(t, log, "advise -"), "0.00% lost", "2 outages (10s at 0s, 10s at 30s)")
	log = trace(0, 2000, func(i int) string { return map[bool]string{true: "40"}[i < 20] })
	for _, command := range []string{"advise -", "compare -"} {
		says(t, warnings(t, log, command), "Under a second is left to score beside an outage of 40s at 0s")
	}
}
