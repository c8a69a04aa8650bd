package netserver_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// lockstep is a queue with stand-ins, and its server's clock.
type lockstep struct {
	*netserver.InputQueue[int]
	t     testkit.T
	ticks int
}

func newLockstep(t testkit.T, repeat time.Duration) *lockstep {
	q, err := netserver.NewInputQueue[int](netserver.InputConfig{StandIn: true, Repeat: repeat})
	testkit.Must(t, err)
	return &lockstep{InputQueue: q, t: t}
}

// tick pushes some inputs, and returns the one that the next tick applies.
func (q *lockstep) tick(inputs ...input) input {
	_ = q.Push(inputs...)
	q.ticks++
	applied := slices.Collect(q.Due(time.Duration(q.ticks) * tick))
	testkit.Equal(q.t, "inputs in a tick", len(applied), 1)
	return applied[0]
}

func valued(seq uint32) input { return input{Seq: seq, Value: int(seq)} }

func TestAStandInRepeatsTheLastInputForAWhileAndTheLateOneIsDropped(t *testing.T) {
	q := newLockstep(t, 2*tick)
	applied := []input{q.tick(), q.tick(valued(1), valued(2))}
	for range 6 {
		applied = append(applied, q.tick())
	}
	applied = append(applied, q.tick(valued(3), valued(4), valued(5), valued(6), valued(7)))
	want := []input{{}, {}, {}, valued(1), valued(2), {Value: 2}, {Value: 2}, {}, valued(6)}
	if !slices.Equal(applied, want) {
		t.Fatalf("applied %v, want %v", applied, want)
	}
	testkit.Equal(t, "ack and received", [2]uint32{q.Ack(), q.Received()}, [2]uint32{6, 7})
	testkit.Equal(t, "received, without stand-ins", newQueue(t).Received(), 0)
}

func TestNoPatternOfInputsGainsOrLosesAStep(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		q := newLockstep(t, 0)
		for range 200 {
			first := q.Ack() + rapid.OneOf(rapid.Uint32Range(0, 130), rapid.Uint32()).Draw(t, "offset")
			inputs := numbered(first, rapid.IntRange(0, 5).Draw(t, "count"))
			if len(inputs) > 0 {
				inputs[0].Resync = rapid.Bool().Draw(t, "resync")
			}
			q.tick(inputs...)
		}
	})
}

func TestAClientThatIgnoresReceivedIsStillHeard(t *testing.T) {
	for name, jump := range map[string]int{"falls behind": -20, "gets ahead": 50} {
		q := newLockstep(t, 0)
		var seq uint32
		var applied input
		for i := range 500 {
			n := 1
			if i == 100 {
				n += max(jump, 0)
			} else if i > 100 && i <= 100-jump {
				n = 0
			}
			applied = q.tick(numbered(seq+1, n)...)
			seq += uint32(n)
		}
		testkit.Near(t, "inputs waiting after a client "+name, float64(seq-applied.Seq), 2, 1)
	}
}

func TestAResyncInEveryPacketIsStillHeard(t *testing.T) {
	q := newLockstep(t, 0)
	for seq := uint32(1); seq < 20; seq++ {
		if applied := q.tick(input{Seq: seq, Resync: true}); seq > 2 {
			testkit.Equal(t, "applied", applied.Seq, seq)
		}
	}
}

type keys struct{ Walk, Jump bool }

func newKeyQueue(t testkit.T, standIn bool) *netserver.InputQueue[keys] {
	q, err := netserver.NewInputQueue[keys](netserver.InputConfig{StandIn: standIn})
	testkit.Must(t, err)
	q.SetPresses(func(k *keys) *bool { return &k.Jump })
	return q
}

func TestAStandInRepeatsNoPressAndALatePressIsAppliedOnce(t *testing.T) {
	q, now := newKeyQueue(t, true), time.Duration(0)
	tickWith := func(inputs ...netclient.Input[keys]) keys {
		testkit.Must(t, q.Push(inputs...))
		now += tick
		return slices.Collect(q.Due(now))[0].Value
	}
	walk, jump := keys{Walk: true}, keys{Walk: true, Jump: true}
	tickWith(netclient.Input[keys]{Seq: 1, Value: jump})
	tickWith()
	testkit.Equal(t, "on time", tickWith(), jump)
	for range 5 {
		testkit.Equal(t, "a stand-in", tickWith(), walk)
	}
	late := []netclient.Input[keys]{{Seq: 2, Value: walk}, {Seq: 3, Value: jump}, {Seq: 4, Value: walk}, {Seq: 5, Value: jump}}
	for _, want := range []keys{jump, walk, jump, walk, walk, walk} {
		testkit.Equal(t, "after two late presses, sent again in each tick", tickWith(late...), want)
	}
}

func TestNoPatternOfPressesIsFasterThanAKeyOrMoreThanWereSent(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		q := newKeyQueue(t, rapid.Bool().Draw(t, "stand in"))
		sent, applied, last := 0, 0, false
		for i := range 200 {
			first := q.Ack() + uint32(rapid.IntRange(-20, 5).Draw(t, "offset"))
			for n, down := range rapid.SliceOfN(rapid.Bool(), 0, 8).Draw(t, "keys") {
				_ = q.Push(netclient.Input[keys]{Seq: first + uint32(n), Resync: i%50 == 0, Value: keys{Jump: down}})
				if down {
					sent++
				}
			}
			for in := range q.Due(time.Hour + time.Duration(i)*tick) {
				if in.Value.Jump {
					applied++
				}
				if in.Value.Jump && last || applied > sent {
					t.Fatalf("press %d of %d sent; the last input was a press too: %v", applied, sent, last)
				}
				last = in.Value.Jump
			}
		}
	})
}

func TestTheInputsThatAClientLosesForBeingAheadKeepTheirPresses(t *testing.T) {
	for _, standIn := range []bool{false, true} {
		q, presses := newKeyQueue(t, standIn), 0
		var seq uint32
		for i := range 600 {
			for ; int(seq) < i+80; seq++ {
				testkit.Must(t, q.Push(netclient.Input[keys]{Seq: seq + 1, Value: keys{Jump: seq%10 == 0 && seq < 400}}))
			}
			for in := range q.Due(time.Hour + time.Duration(i)*tick) {
				if in.Value.Jump {
					presses++
				}
			}
		}
		testkit.Equal(t, "presses", presses, 40)
		testkit.Near(t, "inputs waiting", float64(seq-q.Ack()), 2, 2)
	}
}
