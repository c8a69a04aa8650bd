package netsim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// pingSlack is how far out of order ping's rounding, or a nudge to the system
// clock, may put two send times.
const pingSlack = time.Second

// pingLog gathers one run of ping. Its sequence numbers are unwrapped: they go
// on counting where ping's return to zero.
type pingLog struct {
	replies     []reply
	begun       bool // whether the log has ping's opening line
	first, last int  // the range of sequence numbers known to have been sent
	newest      reply
}

type reply struct {
	Probe
	seq, line int
}

func isPing(line string) bool {
	return strings.Contains(line, "icmp_seq=") || opensPing(line)
}

func opensPing(line string) bool {
	return strings.HasPrefix(line, "PING ") && strings.Contains(line, "bytes")
}

// readPing makes a probe of each request, with the round trip as its delay.
// Send times start at zero.
func readPing(text string) (Trace, error) {
	var log pingLog
	n := 0
	for line := range strings.Lines(text) {
		n++
		if !strings.HasSuffix(line, "\n") && !strings.HasSuffix(strings.TrimSpace(line), "ms") {
			break // cut off, as when ping is killed
		}
		if err := log.add(strings.TrimSpace(line), n); err != nil {
			return nil, atLine(n, err)
		}
		if log.last-log.first >= maxProbes || len(log.replies) > maxProbes {
			return nil, atLine(n, errTooManyRows)
		}
	}
	return log.trace()
}

func (l *pingLog) add(line string, n int) error {
	switch {
	case opensPing(line):
		if l.last > 0 {
			return errors.New("a second run of ping starts here: keep one run in a file")
		}
		l.begun, l.first = true, 1
	case strings.Contains(line, " packets transmitted"):
		if sent, err := strconv.ParseInt(strings.Fields(line)[0], 10, 32); err == nil && l.begun {
			l.last = max(l.last, int(sent))
		}
	case strings.Contains(line, "icmp_seq="):
		return l.addRequest(line, n)
	}
	return nil
}

// addRequest takes a line about one request: its reply, an error, or "no answer yet".
func (l *pingLog) addRequest(line string, n int) error {
	_, rest, _ := strings.Cut(line, "icmp_seq=")
	digits, rest, _ := strings.Cut(rest, " ")
	wrapped, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return fmt.Errorf("icmp_seq %.40q is not a number from 0 to 65535", digits)
	}
	if !l.begun && l.last == 0 {
		l.first, l.last = int(wrapped), int(wrapped)
	}
	seq := l.last + int(int16(uint16(wrapped)-uint16(l.last)))
	if strings.Contains(rest, "ttl=") && !strings.Contains(rest, "BAD CHECKSUM") {
		probe, err := parseReply(line)
		if err != nil {
			return err
		}
		if len(l.replies) > 0 && seq < l.newest.seq && probe.Sent > l.newest.Sent+pingSlack && !strings.Contains(rest, "DUP!") {
			seq += 1 << 16 // a silence of over half the sequence numbers
		}
		r := reply{probe, seq, n}
		if l.replies = append(l.replies, r); len(l.replies) == 1 || seq > l.newest.seq {
			l.newest = r
		}
	}
	l.first, l.last = min(l.first, seq), max(l.last, seq)
	return nil
}

// parseReply reads "[1700000000.123456] 64 bytes from …: icmp_seq=1 ttl=57 time=21.5 ms".
func parseReply(line string) (Probe, error) {
	line = strings.ReplaceAll(line, ",", ".")
	stamp, _, stamped := strings.Cut(strings.TrimPrefix(line, "["), "]")
	arrived, err := time.ParseDuration(stamp + "s")
	if !stamped || err != nil {
		return Probe{}, errors.New("the reply has no time stamp: record with ping -D")
	}
	roundTrip, _, timed := strings.Cut(line[strings.LastIndexByte(line, '=')+1:], "ms")
	delay, err := parseMillis(strings.TrimSpace(roundTrip), '.')
	if !timed || err != nil {
		return Probe{}, errors.New("the reply has no round trip, such as time=21.5 ms")
	}
	p := Probe{Sent: arrived - delay, Delay: delay}
	return p, Trace(nil).admits(p)
}

// trace puts the first reply to each request in order, and spreads the
// unanswered requests evenly between them.
func (l *pingLog) trace() (Trace, error) {
	slices.SortStableFunc(l.replies, func(a, b reply) int { return cmp.Compare(a.seq, b.seq) })
	replies := slices.CompactFunc(l.replies, func(a, b reply) bool { return a.seq == b.seq })
	if len(replies) < 2 {
		return nil, fmt.Errorf("a trace needs at least two replies, and ping got %d", len(replies))
	}
	head, tail := replies[0], replies[len(replies)-1]
	interval := min(max(tail.Sent-head.Sent, 0)/time.Duration(tail.seq-head.seq), maxSpan)
	if l.last > tail.seq {
		end := Probe{Sent: tail.Sent + scale(interval, l.last-tail.seq), Lost: true}
		replies = append(replies, reply{end, l.last, tail.line})
	}
	start := head.Sent - scale(interval, head.seq-l.first)

	var trace Trace
	previous := reply{seq: l.first}
	for _, r := range replies {
		r.Sent -= start
		if r.Sent > previous.Sent-pingSlack {
			r.Sent = max(r.Sent, previous.Sent)
		}
		for seq := l.first + len(trace); seq < r.seq; seq++ {
			step := max(r.Sent-previous.Sent, 0) / time.Duration(r.seq-previous.seq)
			trace = append(trace, Probe{Sent: previous.Sent + step*time.Duration(seq-previous.seq), Lost: true})
		}
		if err := trace.admits(r.Probe); err != nil {
			return nil, atLine(r.line, err)
		}
		trace, previous = append(trace, r.Probe), r
	}
	return trace, nil
}

// scale is n intervals, or at least more than a trace may span: it cannot overflow.
func scale(interval time.Duration, n int) time.Duration {
	return interval * time.Duration(min(int64(n), int64(maxSpan/max(interval, 1))+1))
}
