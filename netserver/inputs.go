package netserver

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/netclient"
)

// maxQueued bounds an input queue, whatever its config.
const maxQueued = 8192

// InputConfig sets up an [InputQueue]. The zero value matches a predictor's.
type InputConfig struct {
	// Tick is the time that one input covers; the default is a 60th of a second.
	Tick time.Duration
	// CatchUp is how much unused time a client may save up, to apply at once
	// the inputs that a stall held back. It should equal the predictor's
	// History, and the default is 1 s. The queue holds twice that much input.
	CatchUp time.Duration
}

// InputQueue orders one client's inputs. Each applies once, whatever was
// lost, repeated or reordered, and never more of them than there have been ticks.
type InputQueue[I any] struct {
	config  InputConfig
	queued  []netclient.Input[I] // by Seq
	next    uint32               // the Seq whose turn it is
	ack     uint32
	synced  bool          // an input has said where the numbering stands
	spent   time.Duration // the server time up to which inputs are paid for
	started bool
}

// NewInputQueue returns an empty queue.
func NewInputQueue[I any](config InputConfig) (*InputQueue[I], error) {
	config.Tick = cmp.Or(config.Tick, time.Second/60)
	config.CatchUp = cmp.Or(config.CatchUp, max(time.Second, config.Tick))
	if config.Tick < 0 || config.CatchUp < config.Tick || config.CatchUp/config.Tick > maxQueued/2 {
		return nil, fmt.Errorf("netserver: InputConfig has Tick %v and CatchUp %v; Tick must be positive, and CatchUp from 1 to %d ticks",
			config.Tick, config.CatchUp, maxQueued/2)
	}
	return &InputQueue[I]{config: config, next: 1}, nil
}

// Push queues the inputs of one packet, and ignores those it has seen. An
// input too far ahead of its turn gets an error and is left out; the rest stay.
func (q *InputQueue[I]) Push(inputs ...netclient.Input[I]) error {
	limit := uint32(2 * (q.config.CatchUp / q.config.Tick))
	refused := 0
	for _, in := range inputs {
		if in.Resync && (!q.synced || serial.After(in.Seq, q.next)) {
			q.next, q.synced = in.Seq, true
			q.queued = slices.DeleteFunc(q.queued, func(old netclient.Input[I]) bool { return old.Seq-q.next >= limit })
		}
		if serial.After(q.next, in.Seq) {
			continue
		}
		if in.Seq-q.next >= limit {
			refused++
			continue
		}
		i, seen := slices.BinarySearchFunc(q.queued, in.Seq-q.next, func(old netclient.Input[I], turn uint32) int {
			return cmp.Compare(old.Seq-q.next, turn)
		})
		if !seen {
			q.queued = slices.Insert(q.queued, i, in)
		}
	}
	if refused > 0 {
		return fmt.Errorf("netserver: %d inputs refused: they are %d or more ahead of input %d, whose turn it is", refused, limit, q.next)
	}
	return nil
}

// Due yields the inputs to apply at server time now, in order. Call it in every tick.
func (q *InputQueue[I]) Due(now time.Duration) iter.Seq[netclient.Input[I]] {
	return func(yield func(netclient.Input[I]) bool) {
		if !q.started {
			q.spent, q.started = now-q.config.Tick, true
		}
		q.spent = max(q.spent, now-q.config.CatchUp)
		// Half a tick of grace, so that a tick which runs a little early has its input.
		for len(q.queued) > 0 && q.queued[0].Seq == q.next && now-q.spent > q.config.Tick/2 {
			in := q.queued[0]
			q.queued = slices.Delete(q.queued, 0, 1)
			q.ack, q.next, q.synced = in.Seq, in.Seq+1, true
			q.spent += q.config.Tick
			if !yield(in) {
				return
			}
		}
	}
}

// Ack is the Seq of the last input applied, for the client's [netclient.Entity].
func (q *InputQueue[I]) Ack() uint32 { return q.ack }
