package netsim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
)

const (
	maxWait  = time.Hour // keeps sums of a profile's durations far from overflow
	maxBurst = 1e6
)

// Profile describes one direction of a network path. The zero value is a
// perfect link. Shares run from 0 to 1, and durations from 0 to an hour.
type Profile struct {
	// Each message takes Latency, plus up to Jitter, evenly spread. As in a
	// real queue, jitter bunches messages but keeps their order.
	Latency, Jitter time.Duration

	// Loss is the share of messages lost, and Burst the mean number lost in a
	// row. A Burst of zero makes each loss independent of the last.
	Loss, Burst float64

	// Reorder is the share of messages that are held back by ReorderBy while
	// later ones pass. A ReorderBy of zero means 50 ms.
	Reorder   float64
	ReorderBy time.Duration

	// Duplicate is the share of messages that arrive twice.
	Duplicate float64

	// After running for StallEvery on average, the link stops for Stall, and
	// then releases all that was sent meanwhile. Set both or neither.
	StallEvery, Stall time.Duration

	// Retransmit, if set, makes the link reliable and ordered, as TCP is. A
	// lost message arrives this much later and blocks those behind it, as does
	// one held back. Nothing arrives twice.
	Retransmit time.Duration

	// Trace, if set, adds recorded delays and losses to the above. It starts
	// with the first message sent, and loops. Links share it: do not change it.
	// If its smallest delay is negative or over 10 s, that is taken for an offset
	// between clocks, and removed.
	Trace Trace
}

func (p Profile) validate() error {
	err := errors.Join(
		checkWait("Latency", p.Latency),
		checkWait("Jitter", p.Jitter),
		within("Loss", p.Loss, 1),
		within("Burst", p.Burst, maxBurst),
		within("Reorder", p.Reorder, 1),
		checkWait("ReorderBy", p.ReorderBy),
		within("Duplicate", p.Duplicate, 1),
		checkWait("StallEvery", p.StallEvery),
		checkWait("Stall", p.Stall),
		checkWait("Retransmit", p.Retransmit),
	)
	switch {
	case err != nil:
		return err
	case (p.Stall == 0) != (p.StallEvery == 0):
		return errors.New("netsim: set both Stall and StallEvery, or neither")
	case len(p.Trace) > 0:
		return p.Trace.validate()
	}
	return nil
}

func checkWait(field string, d time.Duration) error {
	return cmp.Or(within(field, d, maxWait), unit.Check("netsim: "+field, d))
}

func within[N time.Duration | float64](field string, value, limit N) error {
	if value >= 0 && value <= limit {
		return nil
	}
	return fmt.Errorf("netsim: %s is %v, want 0 to %v", field, value, limit)
}

// lossChance gives the chance of losing a message, given the fate of the one
// before it: a two-state chain that averages Loss, in runs that average Burst.
func (p Profile) lossChance(afterLoss bool) float64 {
	stay := max(p.Loss, 1-1/max(p.Burst, 1))
	if afterLoss || p.Loss == 1 {
		return stay
	}
	return p.Loss * (1 - stay) / (1 - p.Loss)
}
