package netsim

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
)

// Linux's ping is translated, down to its field names and units, so its lines
// are known by their shape. Only "ttl" is the same in every language.
var (
	// "PING host (192.0.2.1) 56(84) bytes of data."
	opening = regexp.MustCompile(`^(PING|ПІНГ)( [^ ,;]+ ?\(.*\).*\d|6\(\d| .*bytes)`)
	// "icmp_seq=1 ttl=57", in a reply. The first group is what follows.
	replyFields = regexp.MustCompile(`=\S+ (?:\S+=\d+ )*(?:ttl|TTL|hlim) ?=\d+(.*)`)
	// " time=21.5 ms (DUP!)": the name, the number and what follows.
	roundTrip = regexp.MustCompile(`(\S+)=([\d.,]+)[ \x{a0}\x{202f}]?[^\d\s.,(]+\s*(.*)`)
	// The number of a request, in a reply, an error or a notice of no answer.
	sequence = regexp.MustCompile(`(?:icmp_seq =?|=)([^\s:),]+)`)
	// "9 packets transmitted, 8 received, 11% packet loss"
	totals = regexp.MustCompile(`^\D*(\d+)(?: packets transmitted|\D*[,，]\D*\d+[^=]*%[^=]*$)`)
	// "bytes=32 time<1ms TTL=128", or over IPv6 "::1: time<1ms"
	windowsReply = regexp.MustCompile(`[=<]\d+ ?[^\s\d.,=]+ TTL=\d+|: [^\s=]+[=<]\d+ ?ms\s*$`)
)

const onWindows = `On Windows, run this in a checkout of netlerp: powershell -ExecutionPolicy Bypass -File scripts\ping.ps1 HOST > link.csv`

var (
	errNoStamp     = errors.New("the reply has no time stamp: record with ping -D on Linux, or ping --apple-time on macOS. " + onWindows)
	errWindowsPing = errors.New("this ping sends only once a second, and gives no send times. " + onWindows)
)

func isPing(line string) bool {
	return opening.MatchString(line) || strings.Contains(line, "icmp_seq=") || replyFields.MatchString(line)
}

// firstSequence is the number of the first request, going by the opening line:
// macOS counts from 0, and Linux from 1.
func firstSequence(openingLine string) int {
	if strings.Contains(openingLine, "): ") || strings.HasPrefix(openingLine, "PING6") {
		return 0
	}
	return 1
}

// stamp is the time at the start of a line.
type stamp struct {
	time.Duration
	ofDay bool // it returns to zero at midnight
}

// parseStamp reads Linux's "[1700000000.123456]" or macOS's "13:05:09.123456".
func parseStamp(line string) (s stamp, ok bool) {
	first, _, _ := strings.Cut(line, " ")
	first = strings.Replace(first, ",", ".", 1)
	if seconds, _, bracketed := strings.Cut(strings.TrimPrefix(first, "["), "]"); bracketed {
		d, err := time.ParseDuration(seconds + "s")
		return stamp{Duration: d}, err == nil
	}
	t, err := time.Parse("15:04:05.000000", first)
	return stamp{t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)), true}, err == nil
}

// parseSequence returns the number of the request that a line is about, if any.
func parseSequence(line string) (seq uint16, found bool, err error) {
	m := sequence.FindStringSubmatch(line)
	if m == nil {
		return 0, false, nil
	}
	n, err := strconv.ParseUint(m[1], 10, 16)
	if err != nil && !strings.Contains(line, "icmp_seq") && !replyFields.MatchString(line) {
		return 0, false, nil // some other line with a stamp, such as the user's own note
	}
	if err != nil {
		return 0, false, fmt.Errorf("icmp_seq %.40q is not a number from 0 to 65535", m[1])
	}
	return uint16(n), true, nil
}

// parseRoundTrip reads what follows a reply's TTL. A reply is not sound if ping
// remarks that it is a duplicate or is corrupt; in a translation, any remark counts.
func parseRoundTrip(rest string) (delay time.Duration, sound bool, err error) {
	m := roundTrip.FindStringSubmatch(rest)
	if m == nil {
		return 0, false, errors.New("the reply has no round trip, such as time=21.5 ms")
	}
	name, number, remark := m[1], m[2], m[3]
	delay, err = table.ParseDuration(strings.Replace(number, ",", ".", 1), ms, '.')
	if name == "time" {
		return delay, !strings.Contains(remark, "DUP!") && !strings.Contains(remark, "BAD CHECKSUM"), err
	}
	return delay, !strings.ContainsAny(remark, "(（"), err
}
