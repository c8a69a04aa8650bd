package netserver

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
	"github.com/netlerp/netlerp/internal/unit"
	"github.com/netlerp/netlerp/netclient"
)

// maxQueued bounds an input queue, whatever its config.
const maxQueued = 8192

// InputConfig sets up an [InputQueue]. The zero value matches a predictor's.
type InputConfig struct {
	// Tick is the time that one input covers; the default is a 60th of a second.
	Tick time.Duration
	// Backlog is how much unused time a client may save up, to catch up after a
	// stall; it starts with that much. It should equal the predictor's Backlog,
	// and the default is 1 s. The queue holds twice that much input.
	Backlog time.Duration
	// Cushion is the longest that inputs are kept waiting so that a player on a
	// jittery link moves evenly. The wait adapts, and is zero on a steady link.
	// The default is 200 ms; a negative value applies inputs as they arrive.
	Cushion time.Duration
}

// InputQueue orders one client's inputs. Each applies once, whatever was lost,
// repeated or reordered, at an even pace, and no faster than time allows.
type InputQueue[I any] struct {
	pacer  pacer
	queued []netclient.Input[I] // by Seq
	next   uint32               // the Seq whose turn it is
	ack    uint32
	synced bool // an input has said where the numbering stands
}

// NewInputQueue returns an empty queue.
func NewInputQueue[I any](config InputConfig) (*InputQueue[I], error) {
	config.Tick = cmp.Or(config.Tick, time.Second/60)
	config.Backlog = cmp.Or(config.Backlog, max(time.Second, config.Tick))
	config.Cushion = cmp.Or(config.Cushion, 200*time.Millisecond)
	if err := errors.Join(unit.Check("InputConfig.Tick", config.Tick), unit.Check("InputConfig.Cushion", config.Cushion)); err != nil {
		return nil, fmt.Errorf("netserver: %w", err)
	}
	if config.Tick < 0 || config.Backlog < config.Tick || config.Backlog/config.Tick > maxQueued/2 {
		return nil, fmt.Errorf("netserver: InputConfig has Tick %v and Backlog %v; Tick must be positive, and Backlog from 1 to %d ticks",
			config.Tick, config.Backlog, maxQueued/2)
	}
	return &InputQueue[I]{pacer: pacer{config: config}, next: 1}, nil
}

// Push queues the inputs of one packet, and ignores those it has seen. An
// input that has no number, or is too far ahead of its turn, gets an error and
// is left out; the rest stay.
func (q *InputQueue[I]) Push(inputs ...netclient.Input[I]) error {
	limit := uint32(2 * (q.pacer.config.Backlog / q.pacer.config.Tick))
	var err error
	for _, in := range inputs {
		if in.Resync && (!q.synced || serial.After(in.Seq, q.next)) {
			q.next, q.synced = in.Seq, true
			q.queued = slices.DeleteFunc(q.queued, func(old netclient.Input[I]) bool { return old.Seq-q.next >= limit })
		}
		if in.Seq == 0 && !q.synced {
			err = errors.New("netserver: an input has no Seq; number them from 1")
		}
		if serial.After(q.next, in.Seq) {
			continue
		}
		if in.Seq-q.next >= limit {
			err = fmt.Errorf("netserver: input %d refused: it is %d or more ahead of input %d, whose turn it is", in.Seq, limit, q.next)
			continue
		}
		i, seen := slices.BinarySearchFunc(q.queued, in.Seq-q.next, func(old netclient.Input[I], turn uint32) int {
			return cmp.Compare(old.Seq-q.next, turn)
		})
		if !seen {
			q.queued = slices.Insert(q.queued, i, in)
		}
	}
	return err
}

// Due yields the inputs to apply at server time now, in order. Call it in every tick.
func (q *InputQueue[I]) Due(now time.Duration) iter.Seq[netclient.Input[I]] {
	return func(yield func(netclient.Input[I]) bool) {
		ready := sort.Search(len(q.queued), func(i int) bool { return q.queued[i].Seq != q.next+uint32(i) })
		for n := q.pacer.allowance(now, ready); n > 0 && len(q.queued) > 0 && q.queued[0].Seq == q.next; n-- {
			in := q.queued[0]
			q.queued = slices.Delete(q.queued, 0, 1)
			q.ack, q.next, q.synced = in.Seq, in.Seq+1, true
			q.pacer.spend()
			if !yield(in) {
				return
			}
		}
	}
}

// Ack is the Seq of the last input applied, for the client's [netclient.Entity].
func (q *InputQueue[I]) Ack() uint32 { return q.ack }
