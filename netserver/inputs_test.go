package netserver_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

const (
	ms   = time.Millisecond
	tick = time.Second / 60
)

type input = netclient.Input[int]

func newQueue(t testkit.T) *netserver.InputQueue[int] {
	q, err := netserver.NewInputQueue[int](netserver.InputConfig{})
	testkit.Must(t, err)
	return q
}

func numbered(first uint32, n int) []input {
	inputs := make([]input, n)
	for i := range inputs {
		inputs[i].Seq = first + uint32(i)
	}
	return inputs
}

func due(q *netserver.InputQueue[int], now time.Duration) int { return len(slices.Collect(q.Due(now))) }

func TestInputsApplyOnceAndInOrderHoweverTheyCome(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		q, sent := newQueue(t), numbered(rapid.SampledFrom([]uint32{1, 5000, math.MaxUint32 - 20}).Draw(t, "first"), 50)
		sent[0].Resync = true
		testkit.Must(t, q.Push(sent[0]))
		var applied []input
		for i, in := range rapid.Permutation(slices.Concat(sent, sent)).Draw(t, "order") {
			testkit.Must(t, q.Push(in))
			applied = slices.AppendSeq(applied, q.Due(time.Duration(i)*tick))
		}
		if applied = slices.AppendSeq(applied, q.Due(time.Hour)); !slices.Equal(applied, sent) {
			t.Fatalf("applied %v", applied)
		}
		testkit.Equal(t, "ack", q.Ack(), sent[49].Seq)
	})
}

func TestAClientCannotGainSpeed(t *testing.T) {
	for _, resync := range []bool{false, true} {
		q, applied := newQueue(t), 0
		for i := range 600 {
			flood := numbered(q.Ack()+1, 100)
			if resync {
				flood = numbered(q.Ack()+1000, 100)
				flood[0].Resync = true
			}
			testkit.Must(t, q.Push(flood...))
			applied += due(q, time.Duration(i)*tick)
			testkit.Equal(t, "inputs applied", applied, 1+i)
		}
	}
}

func TestInputsHeldBackByAStallCatchUpButIdlingBuysNoMore(t *testing.T) {
	q := newQueue(t)
	for i := range 36 {
		due(q, time.Duration(i)*tick)
	}
	testkit.Must(t, q.Push(numbered(1, 37)...))
	testkit.Equal(t, "after a stall of 600 ms", due(q, 36*tick), 37)
	testkit.Must(t, q.Push(numbered(38, 120)...))
	testkit.Equal(t, "after an hour", due(q, time.Hour), 60)
}

// feed gives q one input a tick, each late by so many ticks, and returns how many each tick applied.
func feed(t *testing.T, q *netserver.InputQueue[int], ticks int, late func(i int) int) (applied []int) {
	t.Helper()
	for i := range ticks {
		for sent := max(0, i-60); sent <= i; sent++ {
			if sent+late(sent) == i {
				testkit.Must(t, q.Push(input{Seq: uint32(sent + 1)}))
			}
		}
		applied = append(applied, due(q, time.Duration(i)*tick))
	}
	return applied
}

func TestJitterOnTheWayUpDoesNotReachTheWorld(t *testing.T) {
	jitter := func(i int) int { return i * 7 % 5 }
	applied := feed(t, newQueue(t), 1200, jitter)[30:]
	testkit.Equal(t, "fewest and most inputs in a tick", [2]int{slices.Min(applied), slices.Max(applied)}, [2]int{1, 1})

	eager, err := netserver.NewInputQueue[int](netserver.InputConfig{Cushion: -1})
	testkit.Must(t, err)
	applied = feed(t, eager, 1200, jitter)[30:]
	testkit.Equal(t, "the same with no cushion", [2]int{slices.Min(applied), slices.Max(applied)}, [2]int{0, 2})
}

func TestNoBacklogOutlivesItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		late    func(i int) int
		waiting int
	}{
		"a steady link":         {func(int) int { return 0 }, 0},
		"a slow start":          {func(i int) int { return max(42-i, 0) }, 0},
		"jitter that has ended": {func(i int) int { return i * 7 % 9 * max(0, 1-i/100) }, 1},
	} {
		q := newQueue(t)
		feed(t, q, 400, c.late)
		testkit.Equal(t, "inputs waiting after "+name, 400-int(q.Ack()), c.waiting)
	}
}

func TestReconnectingGainsNoSpeed(t *testing.T) {
	q, applied := newQueue(t), 0
	for i := range 600 {
		if i%6 == 0 {
			q = newQueue(t)
		}
		testkit.Must(t, q.Push(numbered(q.Ack()+1, 100)...))
		applied += due(q, time.Duration(i)*tick)
	}
	testkit.Equal(t, "inputs applied in 600 ticks", applied, 600)
}

func TestInputsThatCameBeforeTheFirstTickAllApplyAndLeaveNoLag(t *testing.T) {
	for _, start := range []time.Duration{0, time.Hour} {
		for _, first := range []int{5, 12, 42, 59} {
			q, applied := newQueue(t), 0
			testkit.Must(t, q.Push(numbered(1, first)...))
			const ticks = 45 * 60
			for i := range ticks {
				testkit.Must(t, q.Push(input{Seq: uint32(first + 1 + i)}))
				if applied += due(q, start+time.Duration(i)*tick); start == 0 && first > 12 { // a shorter batch is first kept as a cushion
					testkit.Equal(t, "applied, on a server that has just begun", applied, first+1+i)
				}
			}
			testkit.Equal(t, "applied, of those acknowledged", applied, int(q.Ack()))
			testkit.Near(t, "inputs waiting", float64(first+ticks-applied), 0, 1)
		}
	}
}

func TestAFirstBatchOnEachNewConnectionGainsLessThanConnectingTakes(t *testing.T) {
	const connecting = 3 // ticks
	for _, every := range []int{6, 60, 125} {
		var q *netserver.InputQueue[int]
		applied := 0
		for i := range 3600 {
			if i%every < connecting {
				q = newQueue(t)
				continue
			}
			testkit.Must(t, q.Push(numbered(q.Ack()+1, 60)...))
			applied += due(q, time.Hour+time.Duration(i)*tick)
		}
		if applied > 3600 {
			t.Errorf("with a connection every %d ticks, %d inputs applied in 3,600", every, applied)
		}
	}
}

func TestAClientIsGivenOneBacklogInAll(t *testing.T) {
	q, applied := newQueue(t), 0
	for i := range 3 * 3600 {
		testkit.Must(t, q.Push(numbered(q.Ack()+1, 60)...))
		applied += due(q, time.Hour+time.Duration(i)*tick)
	}
	testkit.Equal(t, "inputs applied", applied, 3*3600+60)
}

func TestAClientIsGivenNoMoreThanItsGrace(t *testing.T) {
	for grace, extra := range map[time.Duration]int{-time.Second: 0, 0: 0, 10 * tick: 10, time.Hour: 60} {
		q, applied := newQueue(t), 0
		q.SetGrace(grace)
		for i := range 3600 {
			testkit.Must(t, q.Push(numbered(q.Ack()+1, 60)...))
			applied += due(q, time.Duration(i)*tick)
		}
		testkit.Equal(t, "inputs applied", applied, 3600+extra)
	}
}

func TestTheServersOwnHitchesCostNoInput(t *testing.T) {
	q, applied, ticks := newQueue(t), 0, 0
	for i := range 3600 {
		testkit.Must(t, q.Push(input{Seq: uint32(i + 1)}))
		if i%1000 < 982 { // it loses 300 ms, three times
			ticks++
			applied += due(q, time.Hour+time.Duration(ticks)*tick)
		}
	}
	testkit.Near(t, "inputs applied", float64(applied), 3600, 1)
}

func TestASlowerServerAppliesSeveralInputsATickEvenAfterItsClockRestarts(t *testing.T) {
	q := newQueue(t)
	due(q, 0)
	for i := 1; i < 200; i++ {
		testkit.Must(t, q.Push(numbered(uint32(3*i-2), 3)...))
		if applied := due(q, netclient.TickTime(i%100, 20)); i != 100 {
			testkit.Equal(t, "applied", min(applied, 3), 3)
		}
	}
	testkit.Near(t, "ack", float64(q.Ack()), 597, 1)
}

func TestAnInputFarAheadIsRefusedAndTheRestKept(t *testing.T) {
	q := newQueue(t)
	testkit.Error(t, q.Push(input{Seq: 121}, input{Seq: 1}), "input 121 refused")
	testkit.Error(t, q.Push(input{}), "no Seq")
	testkit.Equal(t, "applied", due(q, 0), 1)
}

func TestOnlyAResyncSkipsAGap(t *testing.T) {
	q := newQueue(t)
	testkit.Must(t, q.Push(input{Seq: 1}, input{Seq: 3}, input{Seq: 10}))
	due(q, 0)
	testkit.Equal(t, "applied across the gap", due(q, time.Second), 0)
	testkit.Must(t, q.Push(input{Seq: 9, Resync: true}, input{Seq: 1, Resync: true}))
	testkit.Equal(t, "applied after the resync", due(q, 2*time.Second), 2)
	testkit.Equal(t, "ack", q.Ack(), 10)
}

func TestAnInvalidInputConfigIsRefused(t *testing.T) {
	for _, config := range []netserver.InputConfig{{Tick: -1}, {Tick: 60}, {Backlog: ms}, {Backlog: time.Hour}, {Cushion: 50}, {Repeat: 50}} {
		_, err := netserver.NewInputQueue[int](config)
		testkit.Error(t, err, "InputConfig")
	}
}

func TestTheFirstInputsAfterAResyncAllApply(t *testing.T) {
	q := newQueue(t)
	testkit.Must(t, q.Push(input{Seq: 1}))
	applied := due(q, time.Hour)
	clump := numbered(10, 4)
	clump[0].Resync = true
	testkit.Must(t, q.Push(clump...))
	for i := range 4 {
		applied += due(q, time.Hour+time.Duration(i+1)*tick)
	}
	testkit.Equal(t, "applied", applied, 5)
}
