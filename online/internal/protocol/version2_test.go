package protocol_test

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// These bytes are version 2, and its examples in docs/wire-format.md. They must never change.
const (
	goldenHello2  = "01 02 05 6172656e61 01 2639f4cb 02 6869 000102030405060708090a0b0c0d0e0f"
	goldenPing2   = "05 01 00 09 00 efbeadde 03"
	goldenPacket2 = "05 ac02 d08603 12 e807 14 616263"
	goldenFull2   = "00 01 01 d00f 01 82 07 00 02 aabb 0b 07 05 c80109 0000 01 04 0204 0000 00 03 00 00"
	goldenDelta2  = "02 01 d00f 01 62 07 29 04 01 02 cc 00 629317 00 00"
	goldenReport2 = "06 09 ac02 e807 0a 14 02 e807 ff"
	goldenUpload  = "73 02 01 2a c801 64 c801 02 0204  0d 09 0100 01 07 4a  85 03 02 6869  ff"
)

// Channels 0 and 2 are packed.
var v2 = protocol.Format{Version: protocol.Version2, Packed: 1<<0 | 1<<2}

func numbers(list ...int64) (packed []byte) {
	for _, n := range list {
		packed = binary.AppendVarint(packed, n)
	}
	return packed
}

func packedEntity(id uint64, list ...int64) protocol.Record {
	return entity(id, protocol.EndRecord(numbers(list...), 0, 0)...)
}

var (
	full2 = &protocol.Frame{Number: 1, Moves: 1, Snapshots: protocol.Snapshots{{
		Time:    1000,
		Owned:   []protocol.Owned{{Channel: 2, ID: 7, Exact: []byte{0xaa, 0xbb}}},
		Records: []protocol.Record{packedEntity(7, 100, -5), packedEntity(8, 1, 2)},
	}}}
	delta2 = &protocol.Frame{Number: 3, Baseline: 1, Moves: 1, Snapshots: protocol.Snapshots{{
		Time:    2000,
		Owned:   []protocol.Owned{{Channel: 2, ID: 7, Ack: 41, Received: 43, Exact: []byte{0xaa, 0xcc}}},
		Records: []protocol.Record{packedEntity(7, 103, -5), packedEntity(8, 1, 2)},
	}}}
	upload = []protocol.Item{
		{Channel: 2, Moves: 1, Input: protocol.Input{Seq: 42, Resync: true, View: [3]time.Duration{100, 50, 150}, Value: numbers(1, 2)}},
		{Channel: 2, Moves: 1, Input: protocol.Input{Seq: 43, View: [3]time.Duration{195, 50, 150}, Detail: [96]byte{7}, Value: numbers(1, 5)}},
		{Command: true, Channel: 5, Number: 3, Input: protocol.Input{Value: []byte("hi")}},
		{Restart: true},
	}
)

func appendItems(items []protocol.Item, dst []byte) []byte {
	coder := protocol.ItemCoder{Format: v2}
	for _, item := range items {
		dst = coder.Append(dst, item)
	}
	return dst
}

func parseItems(data []byte) (items []protocol.Item, err error) {
	for coder := (protocol.ItemCoder{Format: v2}); len(data) > 0 && err == nil; {
		var item protocol.Item
		item, data, err = coder.Parse(data)
		items = append(items, item)
	}
	return items, err
}

func TestGoldenBytesOfVersion2(t *testing.T) {
	hello2 := hello
	hello2.Version, hello2.Session = 2, protocol.SessionID{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	ping2 := protocol.Packet{Version: 2, Seq: 1, Copies: 2, Commands: &protocol.CommandAck{Instance: 0xdeadbeef, Next: 3}}
	packet2 := protocol.Packet{Version: 2, Seq: 300, RoundTrip: 50 * time.Millisecond, Copies: 3, Uploaded: 1000, Frame: 290, Count: 1, Chunk: []byte("abc")}
	report2 := protocol.Report{
		Version: 2, Number: 9, Seq: 300, Arrived: time.Millisecond, Held: 10 * time.Microsecond, Received: 290, Frame: 299,
		Offset: 1000, Segment: []byte{0xff},
	}
	golden(t, goldenHello2, hello2, hello2.Append(nil), protocol.ParseHello)
	golden(t, goldenPing2, ping2, ping2.Append(nil), protocol.ParsePacket)
	golden(t, goldenPacket2, packet2, packet2.Append(nil), protocol.ParsePacket)
	golden(t, goldenReport2, report2, report2.Append(nil), protocol.ParseReport)
	golden(t, goldenFull2, full2, full2.Append(nil, nil, v2), parser(v2, 1))
	golden(t, goldenDelta2, delta2, delta2.Append(nil, full2, v2), parser(v2, 3, full2))
	golden(t, goldenUpload, upload, appendItems(upload, nil), parseItems)
}

var number = rapid.OneOf(rapid.Just[int64](0), rapid.Int64Range(-300, 300), rapid.Int64())

func TestAPackedDeltaGivesBackAnySnapshotFromAnyBaseline(t *testing.T) {
	record := rapid.Custom(func(t *rapid.T) []byte {
		size := rapid.SampledFrom([]int{0, 3, 3, 3, 100}).Draw(t, "size")
		return protocol.EndRecord(numbers(rapid.SliceOfN(number, size, size).Draw(t, "state")...), rapid.Byte().Draw(t, "life"), 0)
	})
	snapshot := rapid.Custom(func(t *rapid.T) *protocol.Snapshot {
		s := &protocol.Snapshot{Time: rapid.Make[time.Duration]().Draw(t, "time"), Repeat: rapid.Uint64Max(2).Draw(t, "repeat"), Records: []protocol.Record{}}
		records := rapid.MapOf(rapid.Uint64Max(12), record).Draw(t, "records")
		for _, id := range slices.Sorted(maps.Keys(records)) {
			s.Records = append(s.Records, entity(id, records[id]...))
		}
		exact := rapid.SliceOfN(rapid.Byte(), 1, 2).Draw(t, "exact")
		s.Owned = []protocol.Owned{{Channel: 31, Ack: rapid.Uint32().Draw(t, "ack"), Received: rapid.Uint32().Draw(t, "received"), Exact: exact}}
		return s
	})
	testkit.Check(t, func(t *rapid.T) {
		base := &protocol.Frame{Number: 1, Snapshots: protocol.Snapshots{snapshot.Draw(t, "base")}}
		want := &protocol.Frame{Number: 2, Baseline: 1, Snapshots: protocol.Snapshots{snapshot.Draw(t, "next")}}
		got, err := parser(v2, 2, base)(want.Append(nil, base, v2))
		testkit.Must(t, err)
		same(t, got.Snapshots[0], want.Snapshots[0])
	})
}

func TestAnyItemsCrossExactly(t *testing.T) {
	item := rapid.Custom(func(t *rapid.T) protocol.Item {
		value := numbers(rapid.SliceOfN(number, 2, 3).Draw(t, "value")...)
		switch channel := rapid.IntRange(0, 5).Draw(t, "channel"); channel {
		case 4:
			return protocol.Item{Restart: true}
		case 5:
			return protocol.Item{Command: true, Channel: 31, Number: rapid.Uint64Max(1<<50).Draw(t, "number"), Input: protocol.Input{Value: value}}
		default:
			return protocol.Item{Channel: channel, Moves: rapid.Uint64Max(1).Draw(t, "moves"), Input: protocol.Input{
				Seq: math.MaxUint32 + rapid.Uint32Max(2).Draw(t, "seq"), Resync: rapid.Bool().Draw(t, "resync"), Value: value,
				View: rapid.Make[[3]time.Duration]().Draw(t, "view"), Detail: [96]byte{95: rapid.ByteMax(1).Draw(t, "detail")},
			}}
		}
	})
	testkit.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(item, 1, 30).Draw(t, "items")
		got, err := parseItems(appendItems(want, nil))
		testkit.Must(t, err)
		same(t, got, want)
	})
}

func TestEachFaultInAnUploadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"50 02 00 01 02 f1f1": "cut short or overlong",
		"00":                  "names no channel",
		"40000001 40010001 40020001 40030001 40040001": "one more than 4",
		"80 00 8507":       "command is 901",
		"50 00 00 01 c901": "input is 201",
		"50 00 00 01 c801" + strings.Repeat("00", 200) + "08 31" + strings.Repeat("00", 26): "has grown to 201 bytes",
	} {
		_, err := parseItems(unhex(t, text))
		testkit.Error(t, err, want)
	}
}

// Firefox drops larger datagrams in the first moments of a session.
func TestAClientsMessagesOfVersion2StayWithin1024Bytes(t *testing.T) {
	const long = 1 << 50 * time.Microsecond
	for _, message := range [][]byte{
		protocol.Hello{
			Version: 2, Game: strings.Repeat("x", protocol.MaxName), Channels: make([]uint32, protocol.MaxChannels), Token: strings.Repeat("x", protocol.MaxToken),
		}.Append(nil),
		protocol.Report{Version: 2, Seq: 1 << 50, Arrived: long, Held: long, Offset: 1 << 50, Segment: make([]byte, protocol.MaxSegment)}.Append(nil),
	} {
		if len(message) > 1024 {
			t.Errorf("a message of type %d has %d bytes", message[0], len(message))
		}
	}
}

func TestVersion1ClaimsABareTimeForAViewWithDetail(t *testing.T) {
	sent := protocol.Report{Batches: []protocol.Batch{{Inputs: []protocol.Input{{View: [3]time.Duration{5, 4, 6}, Detail: [96]byte{1}}}}}}
	got, err := protocol.ParseReport(sent.Append(nil))
	testkit.Must(t, err)
	testkit.Equal(t, "view", got.Batches[0].Inputs[0].View, [3]time.Duration{5})
}
