package netsim_test

import (
	"encoding/binary"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const epoch = 1_700_000_000 * time.Second

// version1 is what testdata/v1.csv holds. Neither may ever change.
var version1 = netsim.Trace{
	{Sent: epoch, Delay: 21_500_000},
	{Sent: epoch + 33_333_333, Lost: true},
	{Sent: epoch + 66_666_667, Delay: 140 * ms},
	{Sent: epoch + 100*ms, Delay: -1},
	{Sent: epoch + 100*ms},
	{Sent: epoch + 133_250_000, Delay: -3_750_000},
}

func read(t testkit.T, text string) netsim.Trace {
	t.Helper()
	trace, err := netsim.ReadTrace(strings.NewReader(text))
	testkit.Must(t, err)
	return trace
}

func write(t testkit.T, trace netsim.Trace) string {
	t.Helper()
	var text strings.Builder
	testkit.Must(t, trace.WriteCSV(&text))
	return text.String()
}

func fixture(t testkit.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	testkit.Must(t, err)
	return string(data)
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestVersion1StillOpensAndIsStillWritten(t *testing.T) {
	golden := strings.ReplaceAll(fixture(t, "v1.csv"), "\r", "")
	same(t, read(t, golden), version1)
	testkit.Equal(t, "written", write(t, version1), golden)
}

func TestAnyTraceSurvivesWritingAndReading(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		anyTime := rapid.Int64Range(-3e18, 3e18)
		sent := time.Duration(anyTime.Draw(t, "start"))
		var trace netsim.Trace
		for i := range rapid.IntRange(2, 20).Draw(t, "rows") {
			sent += time.Duration(rapid.Int64Range(1, 1e10).Draw(t, "gap"))
			p := netsim.Probe{Sent: sent, Lost: i > 0 && rapid.Bool().Draw(t, "lost")}
			if !p.Lost {
				p.Delay = time.Duration(anyTime.Draw(t, "delay"))
			}
			trace = append(trace, p)
		}
		same(t, read(t, write(t, trace)), trace)
	})
}

func TestTracesAsPeopleSaveThemReadAsCleanOnes(t *testing.T) {
	const clean = "send_ms,delay_ms\n0,21.5\n500,\n1000,-2\n"
	want := netsim.Trace{{Delay: 21_500_000}, {Sent: 500 * ms, Lost: true}, {Sent: time.Second, Delay: -2 * ms}}
	for name, text := range map[string]string{
		"clean":              clean,
		"no last newline":    strings.TrimSpace(clean),
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":             inUTF16(binary.LittleEndian, "\ufeff"+clean),
		"UTF-16 big-endian":  inUTF16(binary.BigEndian, "\ufeff"+clean),
		"UTF-16 unmarked":    inUTF16(binary.LittleEndian, clean),
		"decimal commas":     "sep=;\nsend_ms;delay_ms\n0;21,5\n500;\n1000;-2\n",
		"quoted commas":      "send_ms,delay_ms\n0,\"21,5\"\n500,\"\"\n1000,-2\n",
		"semicolons, points": "send_ms;delay_ms\n0;21.5\n500;\n1000;-2\n",
		"tabs":               "send_ms\tdelay_ms\tnote\n0\t21.5\ta\n500\t\t7\n1000\t-2\t\n",
		"other names":        "Send (ms), DELAY_MS\n 0 , 21.5\n500, \n1000, -2\n",
		"other columns":      ",delay_ms,note,send_ms,,\n1,21.5,\"a,\nb\",0,,\n2,,caf\xe9,500,,\n3,-2,,1000,,\n",
		"title and blanks":   "My 5\" router, by ping\n\n,\nsend_ms,delay_ms\n\n0,21.5\n,\n  \n500,\n# moved\n1000,-2\n,\n",
		"thousands":          "send_ms,delay_ms\n0,21.5\n500,\n\"1,000\",-2\n",
		"European thousands": "send_ms;delay_ms\n0;21,500\n500,0;\n1.000;−2\n",
		"spaced thousands":   "send_ms;delay_ms\n0;21,5\n500;\n1\u00a0000;-2\n",
		"units":              "```csv\nsend_ms,delay_ms\n(ms),(ms)\n0 ms,21.5ms\n500 ms,\n1000 ms,-2 ms\n```\n",
		"exponents":          "send_ms,delay_ms\n0,2.15E+01\n5e2,\n+1000.,-2.0\n",
		"long decimals":      "send_ms,delay_ms\n0,21.499999999999996\n500,\n1000,-2\n",
	} {
		t.Run(name, func(t *testing.T) { same(t, read(t, text), want) })
	}
}

func TestTheOrderOfSendTimesTellsThousandsFromDecimals(t *testing.T) {
	want := netsim.Trace{{Sent: 980 * ms}, {Sent: time.Second}}
	same(t, read(t, "send_ms,delay_ms\n980,0\n\"1,000\",0\n"), want)
	same(t, read(t, "send_ms\tdelay_ms\n980\t0\n1.000\t0\n"), want)
}

func TestBrokenTracesNameTheLineAndTheCause(t *testing.T) {
	const start = "title\nsend_ms,delay_ms\n0,1.5\n\n"
	for text, want := range map[string]string{
		"\n\n":                             "the trace is empty",
		"\n0,20\n33,21\n":                  "line 2: want a header",
		"send_ms,delay_s\n0,1\n":           "line 1: want a header",
		"send_ms,delay_ms,Delay_ms\n":      "line 1: two columns",
		"send_ms,delay_ms\n":               "at least two rows",
		"send_ms,delay_ms\n0,\n1,\n":       "every packet of the trace was lost",
		"send_ms;delay_ms\n0;5\n1.234;6\n": `line 3: "1.234" could have decimals or thousands`,
		"send_ms;delay_ms\n0;1,5\n9;2.5\n": `line 3: delay_ms "2.5" is not a number such as 12,5`,
		start + "10,fast\n":                `line 5: delay_ms "fast" is not a number`,
		start + "10,NaN\n":                 `line 5: delay_ms "NaN" is not a number`,
		start + "10,0x1p4\n":               `line 5: delay_ms "0x1p4" is not a number`,
		start + "#N/A,1\n":                 `line 5: send_ms "#N/A" is not a number`,
		start + "Inf,1\n":                  `line 5: send_ms "Inf" is not a number`,
		start + ",1\n":                     `line 5: send_ms "" is not a number`,
		start + "10,1e300\n":               `line 5: delay_ms "1e300" is beyond the limit`,
		start + "10,20,5\n":                "line 5: 3 cells under 2 column names",
		start + "10\n":                     "line 5: the row is cut short",
		start + "10,\"2\n20,3\n":           `line 5: extraneous or missing "`,
		start + "-10,1\n":                  "line 5: the send time goes back by 10ms",
		start + "21600001,1\n":             "line 5: the trace spans 6h0m0.001s, over the limit",
	} {
		_, err := netsim.ReadTrace(strings.NewReader(text))
		refused(t, err, want)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestOversizedTracesAreRefused(t *testing.T) {
	_, err := netsim.ReadTrace(endless{})
	refused(t, err, "over the limit of 64 MiB")
	_, err = netsim.ReadTrace(strings.NewReader("send_ms,delay_ms\n" + strings.Repeat(",", 70_000)))
	refused(t, err, "line 2: the line is over the limit of 64 KiB")
	_, err = netsim.ReadTrace(strings.NewReader("send_ms,delay_ms\n" + strings.Repeat("1,\n", 1_000_001)))
	refused(t, err, "line 1000002: the trace is over the limit of 1000000 rows")
}

func TestWideRowsCostMemoryInProportionToTheirText(t *testing.T) {
	commas := strings.Repeat(",", 50_000)
	for text, want := range map[string]string{
		"send_ms,delay_ms\n0,1\n" + strings.Repeat("\"\n\""+commas, 40): "line 3: the row is over the limit of 65536 cells",
		strings.Repeat("x"+commas+"x\n", 40):                            "line 1: want a header",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := netsim.ReadTrace(strings.NewReader(text))
		runtime.ReadMemStats(&after)
		refused(t, err, want)
		testkit.Near(t, "bytes allocated for each byte read", float64(after.TotalAlloc-before.TotalAlloc)/float64(len(text)), 0, 15)
	}
}

func TestALongQuotedNoteIsNoWideRow(t *testing.T) {
	note := strings.Repeat(strings.Repeat("a,", 20_000)+"\n", 5)
	same(t, read(t, "PING of (my) router 2\nsend_ms,delay_ms,note\n0,1,\""+note+"\"\n10,2,\n"), netsim.Trace{{Delay: ms}, {Sent: 10 * ms, Delay: 2 * ms}})
}

func TestInvalidTraceIsNotWritten(t *testing.T) {
	var text strings.Builder
	refused(t, netsim.Trace{{}}.WriteCSV(&text), "at least two rows")
	testkit.Equal(t, "written", text.String(), "")
}

func FuzzWhatIsReadCanBeWrittenAndReplayed(f *testing.F) {
	f.Add(fixture(f, "v1.csv"))
	f.Add(fixture(f, "loopback.ping"))
	f.Add("t\nDelay_ms;send_ms\n1,5;1.000\n;2 000\n")
	f.Fuzz(func(t *testing.T, text string) {
		if trace, err := netsim.ReadTrace(strings.NewReader(text)); err == nil {
			same(t, read(t, write(t, trace)), trace)
			for _, a := range carry(t, netsim.Profile{Trace: trace}, 1, 20) {
				testkit.Equal(t, "arrived before it was sent", a.delay() < 0, false)
			}
		}
	})
}
