package main

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// warnings runs a command line that must succeed, and returns what it assumed.
func warnings(t *testing.T, stdin, line string) string {
	t.Helper()
	var text strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&text)
	netlab(t, stdin, line)
	return text.String()
}

func TestWhatIsAssumedAboutAFileIsSaid(t *testing.T) {
	file := rows("sent,sent_ms,latency,latency_ms,shared_ms,reset_ms,got_ms", 200, func(i int) string {
		return fmt.Sprintf("%d,%[1]d,40,40,%d,%d,%d", 20*i, 20*(i/4), 20*i-1010*(i/100), 20*i+40-3000*(i/100))
	})
	for columns, want := range map[string]string{
		"sent,latency_ms":             "sent names no unit, and was taken for ms. If it is not, give one, as in send=sent:s",
		"sent_ms,latency":             "as in delay=latency:s",
		"shared_ms,latency_ms":        "150 of 200 rows have the same send time as another",
		"reset_ms,latency_ms":         "reset_ms goes back in 1 of 200 rows, by up to 990ms",
		"send=sent_ms,arrival=got_ms": "got_ms goes back in 1 of 200 rows, by up to 2.98s",
	} {
		for _, command := range []string{"advise", "replay -frames", "compare -json"} {
			says(t, warnings(t, file, command+" - -columns "+columns), want)
		}
	}
	testkit.Equal(t, "with nothing left open", warnings(t, file, "advise - -columns sent:ms,latency_ms"), "")

	ofTwoClients := rows("send_ms,delay_ms", 200, func(i int) string { return fmt.Sprintf("%d,40", 50*(i/2)) })
	says(t, warnings(t, ofTwoClients, "replay -"), "If they are several clients', the figures are too good")
	says(t, warnings(t, circle("at,x,y", "%d,%f,%f", 100), "compare -duration 3s lan -motion - -columns time=at"), "as in time=at:s")
}

func TestTicksAreReadAtTheRateGiven(t *testing.T) {
	ticks := rows("tick,latency_ms", 300, func(i int) string { return fmt.Sprintf("%d,%s", 7000+i, jittery(40)(i)) })
	testkit.Equal(t, "summary", netlab(t, ticks, "replay - -columns tick:50Hz,latency_ms"), netlab(t, trace(0, 300, jittery(40)), "replay -"))
	says(t, warnings(t, ticks, "replay - -columns tick,latency_ms"), "for ticks, :60hz")
}

func TestAdviceTakesATracesRateForTheGamesButNeverAPings(t *testing.T) {
	for _, apart := range []int{40, 50, 95} { // ms
		ping := rows("PING h (192.0.2.1) 56(84) bytes of data.", 100, func(i int) string {
			return fmt.Sprintf("[%.3f] 64 bytes from 192.0.2.1: icmp_seq=%d ttl=57 time=20 ms", 9+float64(apart*i)/1000, i+1)
		})
		says(t, netlab(t, ping, "advise -"), "30.0 a second")
	}
	game := rows("send_ms,delay_ms", 100, func(i int) string { return fmt.Sprintf("%d,40", 50*i) })
	says(t, netlab(t, game, "advise -"), "20.0 a second")
	says(t, warnings(t, game, "advise -"), "were taken for your game's snapshots")
}
