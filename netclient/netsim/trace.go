package netsim

import (
	"errors"
	"fmt"
	"math"
	"sort"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
)

const (
	maxProbes = table.MaxRows
	maxSpan   = 6 * time.Hour
	maxTime   = table.MaxTime
	// maxLatency is more than any path takes at its quickest. Beyond it, the
	// two clocks must disagree.
	maxLatency = 10 * time.Second
)

var errTooManyRows = fmt.Errorf("the trace is over the limit of %d rows", maxProbes)

// Probe is the fate of one packet.
type Probe struct {
	Sent  time.Duration // on the sender's clock
	Delay time.Duration // includes any offset between the clocks, so may be negative
	Lost  bool          // if so, Delay means nothing
}

// Trace is a recording of a link: two to a million probes, in the order sent,
// over at most six hours. At least one of them arrived.
type Trace []Probe

// Floor is the smallest delay of any probe that arrived.
func (t Trace) Floor() time.Duration {
	floor := time.Duration(math.MaxInt64)
	for _, p := range t {
		if !p.Lost {
			floor = min(floor, p.Delay)
		}
	}
	return floor
}

// Span is the time from the first probe's sending to the last's.
func (t Trace) Span() time.Duration {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1].Sent - t[0].Sent
}

// offset is the part of every delay that cannot be the path's own.
func (t Trace) offset() time.Duration {
	if floor := t.Floor(); floor < 0 || floor > maxLatency {
		return floor
	}
	return 0
}

// at finds the latest probe sent no later than elapsed into the looping trace.
// The last probe lasts for the mean interval.
func (t Trace) at(elapsed time.Duration) Probe {
	period := t.Span() + t.Span()/time.Duration(len(t)-1)
	sent := t[0].Sent + max(elapsed, 0)%period
	return t[sort.Search(len(t), func(i int) bool { return t[i].Sent > sent })-1]
}

func (t Trace) validate() error {
	for i, p := range t {
		if err := t[:i].checkNext(p); err != nil {
			return fmt.Errorf("netsim: probe %d of the trace: %w", i, err)
		}
	}
	if err := t.usable(); err != nil {
		return fmt.Errorf("netsim: %w", err)
	}
	return nil
}

// checkNext says why p cannot be the trace's next probe, if it cannot.
func (t Trace) checkNext(p Probe) error {
	switch {
	case p.Sent.Abs() > maxTime || p.Delay.Abs() > maxTime:
		return fmt.Errorf("a time is beyond the limit of ±%d ms", maxTime.Milliseconds())
	case len(t) == 0:
		return nil
	case len(t) == maxProbes:
		return errTooManyRows
	case p.Sent < t[len(t)-1].Sent:
		return fmt.Errorf("the send time goes back by %v: sort the rows by send time", t[len(t)-1].Sent-p.Sent)
	case p.Sent-t[0].Sent > maxSpan:
		return fmt.Errorf("the trace spans %v, over the limit of %v", p.Sent-t[0].Sent, maxSpan)
	}
	return nil
}

// usable says why the trace as a whole tells nothing of a link, if it does not.
func (t Trace) usable() error {
	switch {
	case t.Span() == 0:
		return errors.New("a trace needs at least two rows with different send times")
	case t.Floor() > maxTime:
		return errors.New("every packet of the trace was lost")
	}
	return nil
}
