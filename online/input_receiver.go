package online

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/wire"
)

// A client's inputs are decoded at a few times the rate at which the game can use them. One that
// sends more loses the excess, as it would in the queue, and resynchronises.
const (
	decodesPerTick = 8
	// maxDecodes is how many a client can save up. It is more than it keeps unacknowledged.
	maxDecodes = 1024
)

// An inputReceiver takes one client's inputs of one channel from its connection to the game.
// All but receive are for the game's goroutine.
type inputReceiver interface {
	receive(item *protocol.Item) error
	// collect takes the game's time, and the real time at which its clock would have read 0.
	collect(now time.Duration, zero time.Time)
	acks() (applied, received uint32)
	// discard says whether inputs are dropped as they fall due. They are still
	// acknowledged, so that the numbering is right when the client steers again.
	discard(on bool)
	// restart forgets every input, and refuses those given before the client's latest change of room.
	restart(moves uint64)
}

type typedReceiver[I any] struct {
	channel *channel
	codec   wire.Codec[I]
	config  netserver.InputConfig
	buttons []func(*I) *bool
	queue   *netserver.InputQueue[I]

	zero        time.Time // when the game's clock read 0, as of the queue's first tick
	discarding  bool
	collectedAt time.Duration

	mu      sync.Mutex
	moves   uint64
	decodes int // left to spend
	taken   recentInputs
	arrived []netclient.Input[I]
}

// recentInputs remembers the inputs lately taken, so that their repeats need no decoding.
type recentInputs [2 * protocol.MaxBatch]recentInput

type recentInput struct {
	seq           uint32
	resync, valid bool // a predictor may mark an input as a resync after it has first sent it
}

func (r *recentInputs) slot(seq uint32) *recentInput { return &r[seq%uint32(len(r))] }

func (in *Input[I]) newReceiver(config netserver.InputConfig, d dialect) inputReceiver {
	if in.config != nil {
		config = *in.config
	}
	r := &typedReceiver[I]{channel: in.channel, codec: in.codec.in(d), config: config, decodes: maxDecodes}
	if in.buttons != nil {
		r.buttons = *in.buttons
	}
	r.restart(0)
	return r
}

func (r *typedReceiver[I]) restart(moves uint64) {
	r.queue, _ = netserver.NewInputQueue[I](r.config) // Serve has checked the config
	r.queue.SetPresses(r.buttons...)
	r.zero, r.discarding = time.Time{}, false
	r.mu.Lock()
	defer r.mu.Unlock()
	r.moves = moves
	r.taken, r.arrived = recentInputs{}, nil
}

func (r *typedReceiver[I]) receive(item *protocol.Item) error {
	if !r.wants(item) {
		return nil
	}
	value, err := r.codec.Decode(item.Value) // the game's code, so outside the lock that the tick takes
	if err != nil {
		return fmt.Errorf("%v: %w", r.channel, err)
	}
	view := netclient.View{Time: item.View[0], From: item.View[1], To: item.View[2], Detail: item.Detail}
	r.mu.Lock()
	defer r.mu.Unlock()
	if item.Moves == r.moves {
		r.arrived = append(r.arrived, netclient.Input[I]{Seq: item.Seq, Resync: item.Resync, View: view, Value: value})
	}
	return nil
}

// wants reports whether an input is new, for this room and within the client's rate. If so, it counts as taken.
func (r *typedReceiver[I]) wants(item *protocol.Item) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	input, slot := recentInput{item.Seq, item.Resync, true}, r.taken.slot(item.Seq)
	if *slot == input || item.Moves != r.moves || r.decodes == 0 {
		return false
	}
	*slot = input
	r.decodes--
	return true
}

func (r *typedReceiver[I]) collect(now time.Duration, zero time.Time) {
	isNew := r.zero.IsZero()
	if isNew {
		r.zero = zero
	}
	// Inputs are made by the real clock. No connection is given more time than that, so a new one gains nothing.
	r.queue.SetGrace(zero.Sub(r.zero))
	// A new queue is empty, and from this call on the client saves up time.
	if r.discarding || isNew && !r.config.StandIn {
		for range r.queue.Due(now) {
			continue
		}
	}
	ticks := (now - r.collectedAt) / cmp.Or(r.config.Tick, time.Second/60)
	ticks = min(max(ticks, 1), maxDecodes) // the game's clock may be paused
	r.collectedAt = now

	r.mu.Lock()
	defer r.mu.Unlock()
	r.decodes = min(r.decodes+int(ticks)*decodesPerTick, maxDecodes)
	for _, in := range r.arrived {
		if r.queue.Push(in) != nil { // it is too far ahead, and may come again
			*r.taken.slot(in.Seq) = recentInput{}
		}
	}
	r.arrived = r.arrived[:0]
}

func (r *typedReceiver[I]) discard(on bool) { r.discarding = on }

func (r *typedReceiver[I]) acks() (applied, received uint32) {
	return r.queue.Ack(), r.queue.Received()
}
