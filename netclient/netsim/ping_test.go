package netsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const pingOpening = "PING example.com (192.0.2.1) 56(84) bytes of data.\n"

// pong is the reply to a request sent so many ms into the run.
func pong(seq, sent, roundTrip int) string {
	at := sent + roundTrip
	return fmt.Sprintf("[%d.%03d000] 64 bytes from 192.0.2.1: icmp_seq=%d ttl=57 time=%d ms\n", 1_700_000_000+at/1000, at%1000, seq, roundTrip)
}

func TestRealPingOutputIsRead(t *testing.T) {
	trace := read(t, fixture(t, "loopback.ping"))
	testkit.Equal(t, "probes", len(trace), 5)
	testkit.Near(t, "span", trace.Span(), 220*ms, 20*ms)
	testkit.Equal(t, "first probe", trace[0], netsim.Probe{Delay: 45 * time.Microsecond})
}

func TestPingLossesErrorsDuplicatesAndReorderingAreRead(t *testing.T) {
	log := "$ ping -D -O -i 0.1 example.com\n" + pingOpening +
		pong(2, 100, 20) +
		strings.Replace(pong(2, 100, 35), "\n", " (DUP!)\n", 1) +
		"[1700000000.300000] no answer yet for icmp_seq=3\n" +
		pong(4, 300, 21) + pong(3, 200, 150) +
		"[1700000000.410000] From 192.0.2.9 icmp_seq=5 Destination Host Unreachable\n" +
		"ping: sendmsg: Network is unreachable\n" +
		pong(7, 600, 22) +
		"^C\n--- example.com ping statistics ---\n" +
		"8 packets transmitted, 4 received, +1 duplicates, +1 errors, 50% packet loss, time 700ms\n" +
		"rtt min/avg/max/mdev = 20.000/49.600/150.000/50.500 ms\n"
	want := netsim.Trace{
		{Lost: true}, {Sent: 100 * ms, Delay: 20 * ms}, {Sent: 200 * ms, Delay: 150 * ms}, {Sent: 300 * ms, Delay: 21 * ms},
		{Sent: 400 * ms, Lost: true}, {Sent: 500 * ms, Lost: true}, {Sent: 600 * ms, Delay: 22 * ms}, {Sent: 700 * ms, Lost: true},
	}
	same(t, read(t, log), want)
	same(t, read(t, strings.NewReplacer(".", ",", "time=", "Zeit=").Replace(log)), want)
}

func TestPingSequenceNumbersWrap(t *testing.T) {
	log := pong(65534, 0, 5) + pong(0, 20, 5) + pong(65535, 10, 18) + pong(2, 40, 5)
	same(t, read(t, log), netsim.Trace{
		{Delay: 5 * ms}, {Sent: 10 * ms, Delay: 18 * ms}, {Sent: 20 * ms, Delay: 5 * ms},
		{Sent: 30 * ms, Lost: true}, {Sent: 40 * ms, Delay: 5 * ms},
	})
}

func TestPingOutageOfMostOfTheSequenceNumbersIsAllLosses(t *testing.T) {
	trace := read(t, pingOpening+pong(1, 0, 5)+pong(50_001, 500_000, 7))
	testkit.Equal(t, "probes", len(trace), 50_001)
	testkit.Equal(t, "middle", trace[25_000], netsim.Probe{Sent: 250 * time.Second, Lost: true})
}

func TestPingKilledInMidLineKeepsItsWholeLines(t *testing.T) {
	log := pong(11, 0, 5) + pong(12, 10, 6)
	for cut := range len(pong(13, 20, 700)) - len(" ms\n") {
		same(t, read(t, log+pong(13, 20, 700)[:cut]), netsim.Trace{{Delay: 5 * ms}, {Sent: 10 * ms, Delay: 6 * ms}})
	}
}

func TestBrokenPingOutputNamesTheLineAndTheCause(t *testing.T) {
	good := pingOpening + pong(1, 5000, 5) + pong(2, 5010, 5)
	for log, want := range map[string]string{
		pingOpening + "64 bytes from 192.0.2.1: icmp_seq=1 ttl=57 time=5 ms\n": "line 2: the reply has no time stamp: record with ping -D",
		good + "[1700000006.0] 8 bytes from 192.0.2.1: icmp_seq=3 ttl=57\n":    "line 4: the reply has no round trip",
		pingOpening + "9 packets transmitted, 0 received\n":                    "at least two replies, and ping got 0",
		good + "2000000000 packets transmitted, 2 received\n":                  "line 4: the trace is over the limit",

		good + good:                   "line 4: a second run of ping",
		good + pong(70_000, 5020, 5):  `line 4: icmp_seq "70000"`,
		good + pong(3, 0, 5):          "line 4: the send time goes back by 5.01s",
		good + pong(3, 30_000_000, 5): "line 4: the trace spans",
	} {
		_, err := netsim.ReadTrace(strings.NewReader(log))
		refused(t, err, want)
	}
}
