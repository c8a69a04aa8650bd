package netserver

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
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
	// stall. It should equal the predictor's, and the default is 1 s. The queue
	// holds twice that much input. See also [InputQueue.SetGrace].
	Backlog time.Duration
	// Cushion is the longest that inputs are kept waiting so that a player on a
	// jittery link moves evenly. The wait adapts, and is zero on a steady link.
	// The default is 200 ms; a negative value applies inputs as they arrive.
	Cushion time.Duration

	// StandIn makes the queue yield exactly one input for each tick, so that a
	// player moves in step with the world and never waits for the link. In place
	// of a missing input it yields one with a Seq of 0, and it drops the real one
	// if that comes later. The client keeps the cushion, by [InputQueue.Received].
	// One that stays over half of Backlog ahead for two seconds loses the excess.
	StandIn bool
	// Repeat is how long stand-ins repeat the last real input. After that they
	// are the zero value. The default is 200 ms; a negative value repeats none.
	Repeat time.Duration
}

// InputQueue orders one client's inputs. Each applies once, whatever was lost,
// repeated or reordered, at an even pace, and no faster than time allows. A client
// whose queue stays longer than the cushion for two seconds loses the inputs that
// its saved time and its grace will not pay for.
type InputQueue[I any] struct {
	config  InputConfig
	clock   tickClock
	pacer   pacer
	standIn standIn[I]

	presses prediction.Presses[I]
	noted   uint32 // the last input whose presses were counted

	queued []netclient.Input[I] // by Seq
	next   uint32               // the Seq whose turn it is
	ack    uint32
	synced bool // an input has said where the numbering stands
}

// NewInputQueue returns an empty queue.
func NewInputQueue[I any](config InputConfig) (*InputQueue[I], error) {
	config.Tick = cmp.Or(config.Tick, time.Second/60)
	config.Backlog = cmp.Or(config.Backlog, max(time.Second, config.Tick))
	config.Cushion = cmp.Or(config.Cushion, defaultCushion)
	config.Repeat = cmp.Or(config.Repeat, prediction.StandInRepeat)
	if err := errors.Join(
		unit.Check("InputConfig.Tick", config.Tick),
		unit.Check("InputConfig.Cushion", config.Cushion),
		unit.Check("InputConfig.Repeat", config.Repeat),
	); err != nil {
		return nil, fmt.Errorf("netserver: %w", err)
	}
	if config.Tick < 0 || config.Backlog < config.Tick || config.Backlog/config.Tick > maxQueued/2 {
		return nil, fmt.Errorf("netserver: InputConfig has Tick %v and Backlog %v; Tick must be positive, and Backlog from 1 to %d ticks",
			config.Tick, config.Backlog, maxQueued/2)
	}
	return &InputQueue[I]{config: config, pacer: pacer{grace: config.ticks(config.Backlog)}, next: 1}, nil
}

// SetGrace sets how much time the client is given in all, on top of the time that
// passes. It pays for inputs that came before the first call of Due, or that the
// server's own hitches left over. The default and the most is [InputConfig.Backlog].
// It is given at 25 ms a second; only in the server's first tick, at time 0 or
// Tick, do the inputs that are waiting apply at once.
//
// A queue cannot tell a newcomer from a player who has connected again for more.
// A server where that would pay keeps the player's queue, or sets the grace to
// how far its clock has fallen behind the real one since they joined, as package online does.
func (q *InputQueue[I]) SetGrace(d time.Duration) {
	q.pacer.grace = q.config.ticks(min(d, q.config.Backlog))
}

// SetPresses says which fields of an input are presses, as [netclient.SetPresses]
// does for the client. Due then yields each true once for every press: no stand-in
// repeats it, and the press of a late or dropped input goes with the next one that
// is due. No button is true in two inputs running, whatever a client sends, and 16
// presses of each may wait.
func (q *InputQueue[I]) SetPresses(buttons ...func(*I) *bool) {
	if slices.ContainsFunc(buttons, func(b func(*I) *bool) bool { return b == nil }) {
		panic("netserver: InputQueue.SetPresses was given a nil button")
	}
	q.presses.SetButtons(slices.Clone(buttons))
}

// ticks is how many inputs cover a duration.
func (c *InputConfig) ticks(d time.Duration) int { return int(max(d, 0) / c.Tick) }

// Push queues the inputs of one packet, and ignores those it has seen. An
// input that has no number, or is too far ahead of its turn, gets an error and
// is left out; the rest stay.
func (q *InputQueue[I]) Push(inputs ...netclient.Input[I]) error {
	limit := uint32(2 * q.config.ticks(q.config.Backlog))
	var refused *netclient.Input[I]
	for i := range inputs {
		in := &inputs[i]
		if in.Resync && (!q.synced || serial.After(in.Seq, q.next)) {
			q.pacer.resynced = q.synced
			q.next, q.synced = in.Seq, true
			q.noted = in.Seq - 1
			q.queued = slices.DeleteFunc(q.queued, func(old netclient.Input[I]) bool { return old.Seq-q.next >= limit })
			q.standIn.restart()
		}
		switch {
		case in.Seq == 0 && !q.synced:
			refused = in
		case serial.After(q.next, in.Seq):
			q.standIn.note(in.Seq)
			if q.config.StandIn && q.synced && serial.After(in.Seq, q.noted) {
				q.notePresses(in)
			}
		case in.Seq-q.next >= limit:
			refused = in
		default:
			q.standIn.note(in.Seq)
			q.insert(in)
		}
	}
	switch {
	case refused == nil:
		return nil
	case refused.Seq == 0:
		return errors.New("netserver: an input has no Seq; number them from 1")
	}
	return fmt.Errorf("netserver: input %d refused: it is %d or more ahead of input %d, whose turn it is", refused.Seq, limit, q.next)
}

func (q *InputQueue[I]) insert(in *netclient.Input[I]) {
	i, seen := slices.BinarySearchFunc(q.queued, in.Seq-q.next, func(old netclient.Input[I], turn uint32) int {
		return cmp.Compare(old.Seq-q.next, turn)
	})
	if !seen {
		q.queued = slices.Insert(q.queued, i, *in)
	}
}

// Due yields the inputs to apply at server time now, in order. Call it in every tick.
func (q *InputQueue[I]) Due(now time.Duration) iter.Seq[netclient.Input[I]] {
	return func(yield func(netclient.Input[I]) bool) {
		ticks := q.clock.advance(now, &q.config)
		if q.config.StandIn {
			for ; ticks > 0 && yield(q.withPresses(q.takeOrStandIn())); ticks-- {
				continue
			}
			return
		}
		ready := sort.Search(len(q.queued), func(i int) bool { return q.queued[i].Seq != q.next+uint32(i) })
		apply, drop := q.pacer.allowance(now, ticks, ready, &q.config)
		for range drop {
			q.take()
		}
		for ; apply > 0 && q.arrived(); apply-- {
			if q.pacer.saved--; !yield(q.withPresses(q.take())) {
				return
			}
		}
	}
}

// arrived reports whether the input whose turn it is has come.
func (q *InputQueue[I]) arrived() bool { return len(q.queued) > 0 && q.queued[0].Seq == q.next }

func (q *InputQueue[I]) take() netclient.Input[I] {
	in := q.queued[0]
	q.queued = slices.Delete(q.queued, 0, 1)
	q.ack, q.next, q.synced = in.Seq, in.Seq+1, true
	q.notePresses(&in)
	return in
}

func (q *InputQueue[I]) notePresses(in *netclient.Input[I]) {
	q.presses.Note(in.Value)
	q.noted = in.Seq
}

func (q *InputQueue[I]) withPresses(in netclient.Input[I]) netclient.Input[I] {
	in.Value = q.presses.Give(in.Value)
	return in
}

// Ack is the Seq of the last input applied or stood in for. Send it as [netclient.Entity.Ack].
func (q *InputQueue[I]) Ack() uint32 { return q.ack }

// Received is the Seq of the newest input that has come, in time or not, or 0
// without [InputConfig.StandIn]. Send it as [netclient.Entity.Received].
func (q *InputQueue[I]) Received() uint32 {
	if !q.config.StandIn {
		return 0
	}
	return q.standIn.received
}
