package netsim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
)

const (
	// pingSlack is how far out of order ping's rounding, or a nudge to the system
	// clock, may put two send times.
	pingSlack = time.Second
	day       = 24 * time.Hour
)

// pingLog gathers one run of ping. Its sequence numbers are unwrapped: they go
// on counting where ping's return to zero.
type pingLog struct {
	replies     []reply
	opened      bool // whether the log has ping's opening line
	base        int  // if so, the number of the run's first request
	numbered    bool // whether any request has been mentioned
	first, last int  // the range of sequence numbers known to have been sent
	newest      reply
}

type reply struct {
	Probe
	seq, line int
}

// readPing makes a probe of each request, with the round trip as its delay.
// Send times start at zero.
func readPing(text string) (Trace, error) {
	var log pingLog
	n := 0
	for line := range strings.Lines(text) {
		n++
		if !strings.HasSuffix(line, "\n") && !strings.HasSuffix(strings.TrimSpace(line), "ms") && !totals.MatchString(line) {
			break // cut off, as when ping is killed
		}
		if err := log.add(strings.TrimSpace(line), n); err != nil {
			return nil, table.AtLine(n, err)
		}
		if log.last-log.first >= maxProbes || len(log.replies) > maxProbes {
			return nil, table.AtLine(n, errTooManyRows)
		}
	}
	return log.trace()
}

func (l *pingLog) add(line string, n int) error {
	_, stamped := parseStamp(line)
	switch {
	case stamped || strings.Contains(line, "icmp_seq") || replyFields.MatchString(line):
		return l.addRequest(line, n)
	case opening.MatchString(line):
		if l.numbered {
			return errors.New("a second run of ping starts here: keep one run in a file")
		}
		l.opened, l.base = true, firstSequence(line)
		l.first, l.last = l.base, l.base
	case l.opened && totals.MatchString(line):
		if sent, err := strconv.ParseInt(totals.FindStringSubmatch(line)[1], 10, 32); err == nil {
			l.last = max(l.last, l.base+int(sent)-1)
		}
	}
	return nil
}

// addRequest takes a line about one request: its reply, an error, or "no answer yet".
func (l *pingLog) addRequest(line string, n int) error {
	wrapped, found, err := parseSequence(line)
	if !found {
		return err
	}
	if !l.opened && !l.numbered {
		l.first, l.last = int(wrapped), int(wrapped)
	}
	l.numbered = true
	seq := l.last + int(int16(wrapped-uint16(l.last)))
	probe, answered, err := l.parseReply(line)
	if err != nil {
		return err
	}
	if answered {
		if len(l.replies) > 0 && seq < l.newest.seq && probe.Sent > l.newest.Sent+pingSlack {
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
// It reports false for any line but a sound reply.
func (l *pingLog) parseReply(line string) (Probe, bool, error) {
	fields := replyFields.FindStringSubmatch(line)
	if fields == nil {
		return Probe{}, false, nil
	}
	arrived, stamped := parseStamp(line)
	if !stamped {
		return Probe{}, false, errNoStamp
	}
	delay, sound, err := parseRoundTrip(fields[1])
	if err != nil {
		return Probe{}, false, err
	}
	p := Probe{Sent: arrived.Duration - delay, Delay: delay}
	if arrived.ofDay && len(l.replies) > 0 {
		p.Sent += (l.newest.Sent - p.Sent).Round(day)
	}
	return p, sound, Trace(nil).checkNext(p)
}

// trace puts the first reply to each request in order, and spreads the
// unanswered requests evenly between them.
func (l *pingLog) trace() (Trace, error) {
	slices.SortStableFunc(l.replies, func(a, b reply) int { return cmp.Compare(a.seq, b.seq) })
	replies := slices.CompactFunc(l.replies, func(a, b reply) bool { return a.seq == b.seq })
	if len(replies) < 2 {
		return nil, fmt.Errorf("a trace needs at least two replies, and ping got %d; if it got more, record with LC_ALL=C ping -D", len(replies))
	}
	head, tail := replies[0], replies[len(replies)-1]
	interval := min(max(tail.Sent-head.Sent, 0)/time.Duration(tail.seq-head.seq), maxSpan)
	if l.endsInLosses(replies, interval) {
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
		if err := trace.checkNext(r.Probe); err != nil {
			return nil, table.AtLine(r.line, err)
		}
		trace, previous = append(trace, r.Probe), r
	}
	return trace, nil
}

// endsInLosses tells a closing outage from requests that were still in flight
// when ping stopped. Like ping itself, it allows twice the longest round trip.
func (l *pingLog) endsInLosses(replies []reply, interval time.Duration) bool {
	unanswered := l.last - replies[len(replies)-1].seq
	slowest := slices.MaxFunc(replies, func(a, b reply) int { return cmp.Compare(a.Delay, b.Delay) })
	return unanswered > 0 && scale(interval, unanswered-1) > 2*slowest.Delay
}

// scale is n intervals, or at least more than a trace may span: it cannot overflow.
func scale(interval time.Duration, n int) time.Duration {
	return interval * time.Duration(min(int64(n), int64(maxSpan/max(interval, 1))+1))
}
