package netsim_test

import (
	"encoding/binary"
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
		"12 packets transmitted, 4 received, +1 duplicates, +1 errors, 67% packet loss, time 1100ms\n" +
		"rtt min/avg/max/mdev = 20.000/49.600/150.000/50.500 ms\n"
	want := netsim.Trace{
		{Lost: true}, {Sent: 100 * ms, Delay: 20 * ms}, {Sent: 200 * ms, Delay: 150 * ms}, {Sent: 300 * ms, Delay: 21 * ms},
		{Sent: 400 * ms, Lost: true}, {Sent: 500 * ms, Lost: true}, {Sent: 600 * ms, Delay: 22 * ms}, {Sent: 700 * ms, Lost: true},
		{Sent: 800 * ms, Lost: true}, {Sent: 900 * ms, Lost: true}, {Sent: 1000 * ms, Lost: true}, {Sent: 1100 * ms, Lost: true},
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

// ending is the last lines of a run of so many requests.
func ending(requests int) string {
	return fmt.Sprintf("\n--- example.com ping statistics ---\n%d packets transmitted, 50 received, 9%% packet loss, time 1ms\n", requests)
}

func TestRequestsInFlightWhenPingStopsAreNotLosses(t *testing.T) {
	for _, c := range []struct{ roundTrip, unanswered, lost int }{
		{1, 1, 0}, {300, 30, 0}, {300, 31, 0}, {300, 200, 200}, {1, 2, 2},
	} {
		log := pingOpening
		for seq := 1; seq <= 50; seq++ {
			log += pong(seq, 10*seq, c.roundTrip)
		}
		want := fmt.Sprintf("probes with a round trip of %d ms and %d unanswered", c.roundTrip, c.unanswered)
		testkit.Equal(t, want, len(read(t, log+ending(50+c.unanswered))), 50+c.lost)
	}
}

func TestPingIsReadInAnyLanguage(t *testing.T) {
	// Each has two replies, of which the first is repeated, a corrupt one, and a closing outage.
	for language, f := range map[string]struct{ opening, reply, remark, totals string }{
		"Czech":     {"PING h (192.0.2.1) 56 (84) datových bajtů.", "64 bajtů z 192.0.2.1: pořadí=%d TTL=64 čas=%s ms", " (DUPL!)", "5 paketů odesláno, 2 přijato, 60% ztráta paketů, čas 400 ms"},
		"French":    {"PING h (192.0.2.1) 56(84) octets de données.", "64 octets de 192.0.2.1\u00a0: icmp_seq=%d ttl=64 temps=%s\u00a0ms", " (DUPLIQUÉ\u202f!)", "5\u00a0paquets transmis, 2 reçus, 60\u00a0% paquets perdus, temps 400\u00a0ms"},
		"Georgian":  {"PING h (192.0.2.1) 56 (84) ბაიტი მონაცემები.", "64 ბაიტი 192.0.2.1-დან: icmp_seq =%d ttl =64 დრო=%s მწმ", " (DUP!)", "გადაცემულია 5 პაკეტი, მიღებულია 2, 60% პაკეტი დაიკარგა, დრო 400მწმ"},
		"Japanese":  {"PING h (192.0.2.1) 56(84) バイトのデータ", "64 バイト応答 送信元 192.0.2.1: icmp_seq=%d ttl=64 時間=%sミリ秒", " (重複!)", "送信パケット数 5, 受信パケット数 2, パケット損失 60%, 時間 400ミリ秒"},
		"Turkish":   {"PING h(2001:db8::1) 56 bayt veri", "64 bayt veri 2001:db8::1'den: icmp_seq=%d ttl=64 zaman=%s ms", " (YİNELENEN!)", "5 paket iletildi, 2 alındı, %60 paket kaybı, zaman 400ms"},
		"Ukrainian": {"ПІНГ h (192.0.2.1) 56(84) байтів даних.", "64 байтів від 192.0.2.1: icmp_seq=%d ident=7 ttl=64 час=%s мс", " (ДУБЛЮВАННЯ!)", "Надіслано 5 пакетів, отримано 2, втрачено 60% пакетів, час 400 мс"},
		"Chinese":   {"PING h (192.0.2.1) 56(84) 字节的数据。", "64 字节，来自 192.0.2.1: icmp_seq=%d ttl=64 时间=%s 毫秒", " (CHECKSUM 错误)", "已发送 5 个包， 已接收 2 个包, 60% 包丢失, 耗时 400 毫秒"},
	} {
		log := f.opening +
			fmt.Sprintf("\n[9.020500] "+f.reply, 1, "20.5") +
			fmt.Sprintf("\n[9.030000] "+f.reply+f.remark, 1, "30") +
			fmt.Sprintf("\n[9.121000] "+f.reply, 2, "21.0") +
			fmt.Sprintf("\n[9.222000] "+f.reply+f.remark, 3, "22") +
			"\n\n--- h ---\n" + f.totals + "\n"
		t.Run(language, func(t *testing.T) {
			same(t, read(t, log), netsim.Trace{
				{Delay: 20_500_000}, {Sent: 100 * ms, Delay: 21 * ms},
				{Sent: 200 * ms, Lost: true}, {Sent: 300 * ms, Lost: true}, {Sent: 400 * ms, Lost: true},
			})
		})
	}
}

func TestMacOSPingIsReadAcrossMidnight(t *testing.T) {
	const ping = `PING example.com (192.0.2.1): 56 data bytes
23:59:59.900000 Request timeout for icmp_seq 0
23:59:59.920250 64 bytes from 192.0.2.1: icmp_seq=1 ttl=57 time=20.250 ms
00:00:00.030000 64 bytes from 192.0.2.1: icmp_seq=2 ttl=57 time=30.000 ms
00:00:00.121000 64 bytes from 192.0.2.1: icmp_seq=3 ttl=57 time=21.000 ms
00:00:00.300000 Request timeout for icmp_seq 4
00:00:00.400000 Request timeout for icmp_seq 5
`
	const totals = "^C\n--- example.com ping statistics ---\n6 packets transmitted, 3 packets received, 50.0% packet loss\n"
	ping6 := strings.NewReplacer("PING example.com (192.0.2.1): 56 data bytes", "PING6(56=40+8+8 bytes) 2001:db8::2 --> 2001:db8::1",
		"192.0.2.1:", "2001:db8::1,", "ttl=", "hlim=").Replace(ping)
	for _, log := range []string{ping, ping + totals, ping6 + totals} {
		same(t, read(t, log), netsim.Trace{
			{Lost: true}, {Sent: 100 * ms, Delay: 20_250_000}, {Sent: 200 * ms, Delay: 30 * ms}, {Sent: 300 * ms, Delay: 21 * ms},
			{Sent: 400 * ms, Lost: true}, {Sent: 500 * ms, Lost: true},
		})
	}
}

func TestAPingWithNoSendTimesIsRefusedWithAWayThatWorks(t *testing.T) {
	const script = `scripts\ping.ps1 HOST`
	for log, want := range map[string]string{
		"PING h (192.0.2.1): 56 data bytes\n64 bytes from 192.0.2.1: icmp_seq=0 ttl=57 time=5.1 ms\n":           "ping --apple-time on macOS",
		"PING h (192.0.2.1): 56 data bytes\n64 bytes from 192.0.2.1: seq=0 ttl=57 time=5.1 ms\n":                "ping -D on Linux",
		"\r\nPinging 127.0.0.1 with 32 bytes of data:\r\nReply from 127.0.0.1: bytes=32 time<1ms TTL=128\r\n":   script,
		"\r\nPinging ::1 with 32 bytes of data:\r\nRequest timed out.\r\nReply from ::1: time=12ms \r\n":        script,
		"\r\nPing wird ausgef\x81hrt f\x81r 192.0.2.1:\r\nAntwort von 192.0.2.1: Bytes=32 Zeit=21ms TTL=57\r\n": script,
		inUTF16(binary.LittleEndian, "\ufeff\r\nRéponse de 192.0.2.1\u00a0: octets=32 temps=21 ms TTL=57\r\n"):  script,
		inUTF16(binary.LittleEndian, "\ufeff\r\nОтвет от 192.0.2.1: число байт=32 время=21мс TTL=57\r\n"):       script,
	} {
		_, err := netsim.ReadTrace(strings.NewReader(log))
		refused(t, err, want)
	}
}

func TestAStampedNoteAmongPingsRepliesIsIgnored(t *testing.T) {
	const first, second = "[9.02] 64 bytes from ::1: icmp_seq=1 ttl=57 time=20 ms\n", "[9.12] 64 bytes from ::1: icmp_seq=2 ttl=57 time=20 ms\n"
	same(t, read(t, first+"[9.05] moved to room=attic\n"+second), read(t, first+second))
}
