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
			testkit.Equal(t, "inputs applied", applied, i+1)
		}
	}
}

func TestInputsHeldBackByAStallCatchUpButIdlingBuysNoMore(t *testing.T) {
	q := newQueue(t)
	due(q, 0)
	testkit.Must(t, q.Push(numbered(1, 37)...))
	testkit.Equal(t, "after a stall of 600 ms", due(q, 600*ms), 37)
	testkit.Must(t, q.Push(numbered(38, 120)...))
	testkit.Equal(t, "after an hour", due(q, time.Hour), 60)
}

func TestAnInputFarAheadIsRefusedAndTheRestKept(t *testing.T) {
	q := newQueue(t)
	testkit.Error(t, q.Push(input{Seq: 121}, input{Seq: 1}), "1 inputs refused")
	testkit.Equal(t, "applied", due(q, 0), 1)
}

func TestOnlyAResyncSkipsAGap(t *testing.T) {
	q := newQueue(t)
	testkit.Must(t, q.Push(input{Seq: 1}, input{Seq: 3}, input{Seq: 10}))
	due(q, 0)
	testkit.Equal(t, "applied across the gap", due(q, time.Second), 0)
	testkit.Must(t, q.Push(input{Seq: 9, Resync: true}, input{Seq: 1, Resync: true}))
	testkit.Equal(t, "applied after the resync", due(q, time.Second), 2)
	testkit.Equal(t, "ack", q.Ack(), 10)
}

func TestAnInvalidInputConfigIsRefused(t *testing.T) {
	for _, config := range []netserver.InputConfig{{Tick: -1}, {Tick: 60}, {CatchUp: ms}, {CatchUp: time.Hour}} {
		_, err := netserver.NewInputQueue[int](config)
		testkit.Error(t, err, "InputConfig has Tick")
	}
}
