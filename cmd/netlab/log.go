package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const (
	// maxReordering is how far a send time may go back before it is a restart.
	maxReordering = 10 * time.Second
	// Outside these usual intervals, the send times must be in another unit.
	shortestInterval, longestInterval = 500 * time.Microsecond, 5 * time.Second
)

// readLog reads a game's own log. Unlike a trace, it may be in order of arrival,
// and may have several rows for one snapshot, of which the earliest counts.
func readLog(text string, names columns) (r recording, err error) {
	role := "delay"
	if names["arrival"] != "" {
		role = "arrival"
	}
	send, delay := parseTimeColumn(names["send"]), parseTimeColumn(names[role])
	trace, err := readRows(text, send, delay)
	if err != nil {
		return r, err
	}

	assumed := slices.Concat(send.assumptions("send"), delay.assumptions(role), stepsBack(send.name, trace, func(p netsim.Probe) time.Duration { return p.Sent }))
	if role == "arrival" {
		arrived := slices.DeleteFunc(slices.Clone(trace), isLost)
		assumed = append(assumed, stepsBack(delay.name, arrived, func(p netsim.Probe) time.Duration { return p.Delay })...)
		for i := range trace {
			if !trace[i].Lost {
				trace[i].Delay -= trace[i].Sent
			}
		}
	}
	slices.SortStableFunc(trace, func(a, b netsim.Probe) int { return cmp.Or(bySendTime(a, b), cmp.Compare(transit(a), transit(b))) })
	assumed = append(assumed, repeatedSendTimes(trace)...)
	trace = slices.CompactFunc(trace, func(a, b netsim.Probe) bool { return a.Sent == b.Sent })
	return recording{trace, gameLog, assumed}, checkLog(trace, send.name, delay, role == "delay")
}

// readRows returns the two columns as they stand in the file.
func readRows(text string, send, delay timeColumn) (netsim.Trace, error) {
	t, err := table.Find(text, []string{send.name, delay.name})
	if err != nil {
		return nil, err
	}
	return table.Parse(t, func(before []netsim.Probe, row *table.Row) (p netsim.Probe, err error) {
		if p.Sent, err = row.Duration(send.name, send.unit); err != nil {
			return p, err
		}
		if n := len(before); n > 0 && before[n-1].Sent-p.Sent > maxReordering {
			return p, fmt.Errorf("%s goes back by %v: keep one connection in a file, or give the column's unit, as in send=%[1]s:us", send.name, before[n-1].Sent-p.Sent)
		}
		if p.Lost = row.Text(delay.name) == ""; p.Lost {
			return p, nil
		}
		if p.Delay, err = row.Duration(delay.name, delay.unit); err != nil {
			return p, fmt.Errorf("%w; for a lost packet, leave it empty or leave the row out", err)
		}
		return p, nil
	})
}

// stepsBack says what is assumed if a column of times does not always rise.
func stepsBack(column string, rows netsim.Trace, at func(netsim.Probe) time.Duration) []string {
	var steps []time.Duration
	for i := 1; i < len(rows); i++ {
		if back := at(rows[i-1]) - at(rows[i]); back > 0 {
			steps = append(steps, back)
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s goes back in %d of %d rows, by up to %v. That was taken for packets out of order, on one clock. "+
		"If the clock was set back or the server restarted, keep only the rows from one side of that.", column, len(steps), len(rows), slices.Max(steps))}
}

// repeatedSendTimes says what is assumed if rows, in order of sending, share a send time.
func repeatedSendTimes(rows netsim.Trace) []string {
	repeats := len(rows) - len(sendTimes(rows))
	if repeats == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d rows have the same send time as another, and were taken for copies of one snapshot, of which the first to arrive counts. "+
		"If they are several clients', the figures are too good: keep one client's rows.", repeats, len(rows))}
}

// transit puts a loss after any arrival.
func transit(p netsim.Probe) time.Duration {
	if p.Lost {
		return 2 * table.MaxTime
	}
	return p.Delay
}

// checkLog refuses a log whose columns cannot mean what they were taken for.
func checkLog(trace netsim.Trace, send string, delay timeColumn, isDelay bool) error {
	if len(trace) < 2 {
		return errors.New("a log needs at least two rows with different send times")
	}
	if interval := medianInterval(trace); interval < shortestInterval || interval > longestInterval {
		return fmt.Errorf("by %s the rows are %v apart: give the column's unit, as in send=%[1]s:s, or :us, :ns or, for ticks, :60hz", send, interval)
	}
	if _, err := netsim.NewLink[struct{}](netsim.Profile{Trace: trace}, 0); err != nil || !isDelay {
		return err
	}
	arrived := slices.DeleteFunc(slices.Clone(trace), isLost)
	first, last := arrived[0], arrived[len(arrived)-1]
	if span := last.Sent - first.Sent; span > time.Second && (last.Delay-first.Delay-span).Abs() < span/10 {
		return fmt.Errorf("%s rises as a clock does: if it is the time of arrival, name it with arrival=%[1]s", delay.name)
	}
	others := slices.DeleteFunc(arrived, func(p netsim.Probe) bool { return p.Delay == -delay.unit })
	if trace.Floor() == -delay.unit && len(others) > 0 && others.Floor() > 0 {
		return fmt.Errorf("%s is -1 in some rows and above 0 in the rest: for a lost packet, leave it empty or leave the row out", delay.name)
	}
	return nil
}
