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
func readLog(text string, names columns) (netsim.Trace, error) {
	send, sendUnit := withUnit(names["send"])
	delay, delayUnit := withUnit(cmp.Or(names["delay"], names["arrival"]))
	t, err := table.Find(text, []string{send, delay})
	if err != nil {
		return nil, err
	}
	trace, err := table.Parse(t, func(before []netsim.Probe, row *table.Row) (p netsim.Probe, err error) {
		if p.Sent, err = row.Duration(send, sendUnit); err != nil {
			return p, err
		}
		if n := len(before); n > 0 && before[n-1].Sent-p.Sent > maxReordering {
			return p, fmt.Errorf("%s goes back by %v: keep one connection in a file, or give the column's unit, as in send=%[1]s:us", send, before[n-1].Sent-p.Sent)
		}
		if p.Lost = row.Text(delay) == ""; p.Lost {
			return p, nil
		}
		if p.Delay, err = row.Duration(delay, delayUnit); err != nil {
			return p, fmt.Errorf("%w; for a lost packet, leave it empty or leave the row out", err)
		}
		if names["arrival"] != "" {
			p.Delay -= p.Sent
		}
		return p, nil
	})
	if err != nil {
		return nil, err
	}

	slices.SortStableFunc(trace, func(a, b netsim.Probe) int { return cmp.Or(bySendTime(a, b), cmp.Compare(transit(a), transit(b))) })
	trace = slices.CompactFunc(trace, func(a, b netsim.Probe) bool { return a.Sent == b.Sent })
	return trace, checkLog(trace, send, delay, names["delay"] != "", delayUnit)
}

// transit puts a loss after any arrival.
func transit(p netsim.Probe) time.Duration {
	if p.Lost {
		return 2 * table.MaxTime
	}
	return p.Delay
}

// checkLog refuses a log whose columns cannot mean what they were taken for.
func checkLog(trace netsim.Trace, send, delay string, isDelay bool, delayUnit time.Duration) error {
	if len(trace) < 2 {
		return errors.New("a log needs at least two rows with different send times")
	}
	if interval := medianInterval(trace); interval < shortestInterval || interval > longestInterval {
		return fmt.Errorf("by %s the rows are %v apart: give the column's unit, as in send=%[1]s:s, or :us or :ns", send, interval)
	}
	if _, err := netsim.NewLink[struct{}](netsim.Profile{Trace: trace}, 0); err != nil || !isDelay {
		return err
	}
	arrived := slices.DeleteFunc(slices.Clone(trace), isLost)
	first, last := arrived[0], arrived[len(arrived)-1]
	if span := last.Sent - first.Sent; span > time.Second && (last.Delay-first.Delay-span).Abs() < span/10 {
		return fmt.Errorf("%s rises as a clock does: if it is the time of arrival, name it with arrival=%[1]s", delay)
	}
	others := slices.DeleteFunc(arrived, func(p netsim.Probe) bool { return p.Delay == -delayUnit })
	if trace.Floor() == -delayUnit && len(others) > 0 && others.Floor() > 0 {
		return fmt.Errorf("%s is -1 in some rows and above 0 in the rest: for a lost packet, leave it empty or leave the row out", delay)
	}
	return nil
}
