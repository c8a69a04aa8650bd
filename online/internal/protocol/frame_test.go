package protocol_test

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

func frame(number uint64, entities []protocol.Record) *protocol.Frame {
	return &protocol.Frame{Number: number, Snapshots: protocol.Snapshots{{Records: entities}}}
}

func crowd(n, stateSize int, fill func(i int) byte) []protocol.Record {
	entities := make([]protocol.Record, n)
	for i := range entities {
		entities[i] = entity(uint64(i)<<50, bytes.Repeat([]byte{fill(i)}, stateSize+2)...)
	}
	return entities
}

func zero(int) byte { return 0 }

func TestADeltaGivesBackAnyFrameFromAnyBaseline(t *testing.T) {
	record := rapid.Custom(func(t *rapid.T) []byte {
		size := rapid.SampledFrom([]int{2, 9, 9, 9, 130}).Draw(t, "size")
		return rapid.SliceOfN(rapid.ByteMax(1), size, size).Draw(t, "record")
	})
	id := rapid.OneOf(rapid.Uint64Max(8), rapid.Just[uint64](math.MaxUint64))
	list := rapid.Map(rapid.MapOf(id, record), func(records map[uint64][]byte) []protocol.Record {
		entities := []protocol.Record{}
		for _, id := range slices.Sorted(maps.Keys(records)) {
			entities = append(entities, entity(id, records[id]...))
		}
		return entities
	})
	testkit.Check(t, func(t *rapid.T) {
		base, want := frame(1, list.Draw(t, "base")), frame(rapid.Uint64Range(2, 100).Draw(t, "number"), list.Draw(t, "next"))
		want.Snapshots[0].Time = rapid.Make[time.Duration]().Draw(t, "time")
		base.Snapshots[31] = &protocol.Snapshot{Records: list.Draw(t, "slow")}
		want.Snapshots[31] = base.Snapshots[31]
		if want.Number-base.Number < protocol.History {
			want.Baseline = base.Number
		}
		for _, format := range []protocol.Format{v1, {Version: protocol.Version2}} {
			got, err := parser(format, want.Number, base)(want.Append(nil, base, format))
			testkit.Must(t, err)
			same(t, got, want)
		}
	})
}

func TestAnUnchangedEntityCostsAtMostAByte(t *testing.T) {
	base := frame(1, crowd(1000, 30, zero))
	size := func(entities []protocol.Record) int { return len(frame(2, entities).Append(nil, base, v1)) }
	header := len(frame(1, nil).Append(nil, nil, v1))
	testkit.Equal(t, "bytes for 1,000 unchanged", size(crowd(1000, 30, zero))-header, 0)

	// At worst each lies between two that changed, here by a byte each: a run, two masks and the byte.
	mixed := crowd(1000, 30, zero)
	for i := 1; i < len(mixed); i += 2 {
		mixed[i].Data[5]++
	}
	testkit.Equal(t, "bytes for 500 unchanged", size(mixed)-header-500*4, 500)
}

func TestTheLargestFrameFitsItsFragmentsInAnyOrder(t *testing.T) {
	// Patches to the large states would not fit, so that frame has no baseline.
	for n, baseline := range map[int]uint64{protocol.MaxEntities: 1 << 49, 119: 0} {
		size := protocol.MaxVisible/n - 14
		base, want := frame(1<<49, crowd(n, size, zero)), frame(1<<49+1, crowd(n, size, func(int) byte { return 1 }))
		testkit.Must(t, want.Snapshots.Check())
		for range 8 {
			want.Events = append(want.Events, protocol.Event{Time: math.MinInt64, Value: make([]byte, protocol.MaxEvents/8-13)})
		}

		var assembler protocol.Assembler
		var bodies [][]byte
		for _, p := range slices.Backward(protocol.AppendFragments(nil, want.Number, want.Append(nil, base, v1))) {
			p.Version, p.Seq, p.RoundTrip = protocol.Version2, 1<<50, 1<<50*time.Microsecond
			p.Copies, p.Uploaded, p.Commands = 1, 1<<50, &protocol.CommandAck{Next: 1 << 50}
			for range 2 {
				parsed, err := protocol.ParsePacket(p.Append(nil))
				testkit.Must(t, err)
				body, err := assembler.Add(parsed)
				testkit.Must(t, err)
				if body != nil {
					bodies = append(bodies, body)
				}
			}
		}
		testkit.Equal(t, "bodies", len(bodies), 1)
		got, err := parser(v1, want.Number, base)(bodies[0])
		testkit.Must(t, err)
		want.Baseline = baseline
		same(t, got, want)
	}
}

func TestDeltasCannotGrowTheSnapshotsPastTheirLimits(t *testing.T) {
	for _, c := range []struct{ n, size int }{{protocol.MaxEntities, 0}, {118, protocol.MaxState}} {
		base := frame(1, crowd(c.n, c.size, zero))
		testkit.Must(t, base.Snapshots.Check())
		if _, err := parser(v1, 2, base)(frame(2, crowd(c.n+1, c.size, zero)).Append(nil, base, v1)); err == nil {
			t.Errorf("%d entities of %d bytes are accepted", c.n+1, c.size)
		}
	}
}

func TestInputsThatFitCrossExactlyInOneMessage(t *testing.T) {
	input := rapid.Custom(func(t *rapid.T) protocol.Input {
		size := rapid.SampledFrom([]int{1, 12, 12, protocol.MaxInput}).Draw(t, "size")
		return protocol.Input{
			Resync: rapid.Bool().Draw(t, "resync"),
			View:   rapid.Make[[3]time.Duration]().Draw(t, "view"),
			Value:  rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "value"),
		}
	})
	testkit.Check(t, func(t *rapid.T) {
		const long = 1 << 50 * time.Microsecond
		want := protocol.Report{Version: 1, Seq: 1 << 50, Arrived: long, Held: long, Received: 1 << 50, Frame: 1 << 50}
		for channel := range protocol.MaxInputs {
			inputs := rapid.SliceOfN(input, 1, 20).Draw(t, "inputs")
			for i := range inputs {
				inputs[i].Seq = math.MaxUint32 - 2 + uint32(i)
			}
			n := protocol.Fit(inputs, protocol.BatchRoom/protocol.MaxInputs)
			testkit.Equal(t, "one input fits", n > 0, true)
			want.Batches = append(want.Batches, protocol.Batch{Channel: channel, Inputs: inputs[:n]})
		}
		got, err := protocol.ParseReport(want.Append(nil))
		testkit.Must(t, err)
		same(t, got, want)
	})
}
