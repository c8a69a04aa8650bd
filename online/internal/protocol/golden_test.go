package protocol_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// These bytes are version 1, and the examples of docs/wire-format.md. They must never change.
const (
	goldenHello    = "01 01 05 6172656e61 01 2639f4cb 02 6869"
	goldenPing     = "03 01 00"
	goldenFragment = "04 ac02 d08603 07 01 02 616263"
	goldenFull     = "00 01 d00f 01 02 07 00 0f 07 04 0a0b0000 01 04 0c0d0000 01 03 0e0100 00 00 00"
	goldenDelta    = "02 01 a01f 01 02 07 29 06 01 02 ff 04 05 07 c801 02 0001 00 05 01 01 63 01 2a"
	goldenReport   = "02 ac02 e807 0a a202 07 01 02 02 2a 01 c801 64 ac02 03 010000 06 14 01 02 09"
)

var (
	v1 = protocol.Format{Version: protocol.Version1}

	hello    = protocol.Hello{Version: 1, Game: "arena", Channels: []uint32{protocol.Fingerprint("123456789")}, Token: "hi"}
	ping     = protocol.Packet{Version: 1, Seq: 1}
	fragment = protocol.Packet{Version: 1, Seq: 300, RoundTrip: 50 * time.Millisecond, Frame: 7, Index: 1, Count: 2, Chunk: []byte("abc")}
	full     = &protocol.Frame{Number: 1, Snapshots: protocol.Snapshots{{
		Time:    1000,
		Owned:   []protocol.Owned{{Channel: 2, ID: 7}},
		Records: []protocol.Record{entity(7, 10, 11, 0, 0), entity(8, 12, 13, 0, 0), entity(9, 14, 1, 0)},
	}}}
	delta = &protocol.Frame{Number: 3, Baseline: 1, FirstEvent: 5, Events: []protocol.Event{{Channel: 1, Time: 1950, Value: []byte{42}}},
		Snapshots: protocol.Snapshots{{
			Time:    2000,
			Owned:   []protocol.Owned{{Channel: 2, ID: 7, Ack: 41}},
			Records: []protocol.Record{entity(7, 10, 255, 0, 0), entity(8, 12, 13, 0, 0), entity(200, 0, 1)},
		}}}
	report = protocol.Report{Version: 1, Seq: 300, Arrived: time.Millisecond, Held: 10 * time.Microsecond, Received: 290, Frame: 7,
		Batches: []protocol.Batch{{Channel: 2, Inputs: []protocol.Input{
			{Seq: 42, Resync: true, View: [3]time.Duration{100, 50, 150}, Value: []byte{1, 0, 0}},
			{Seq: 43, View: [3]time.Duration{110, 50, 150}, Value: []byte{1, 9, 0}},
		}}}}
)

func entity(id uint64, record ...byte) protocol.Record {
	return protocol.Record{ID: id, Data: record}
}

func unhex(t testkit.T, text string) []byte {
	t.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	testkit.Must(t, err)
	return b
}

func same[T any](t testkit.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %.900s\nwant %.900s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func golden[T any](t *testing.T, text string, value T, encoded []byte, parse func([]byte) (T, error)) {
	t.Helper()
	want := unhex(t, text)
	testkit.Equal(t, "bytes", hex.EncodeToString(encoded), hex.EncodeToString(want))
	got, err := parse(want)
	testkit.Must(t, err)
	same(t, got, value)
}

func parser(format protocol.Format, number uint64, held ...*protocol.Frame) func([]byte) (*protocol.Frame, error) {
	var frames protocol.Frames
	for _, f := range held {
		frames.Put(f)
	}
	return func(body []byte) (*protocol.Frame, error) { return frames.Parse(number, body, format) }
}

func TestGoldenBytesOfVersion1(t *testing.T) {
	golden(t, goldenHello, hello, hello.Append(nil), protocol.ParseHello)
	golden(t, goldenPing, ping, ping.Append(nil), protocol.ParsePacket)
	golden(t, goldenFragment, fragment, fragment.Append(nil), protocol.ParsePacket)
	golden(t, goldenFull, full, full.Append(nil, nil, v1), parser(v1, 1))
	golden(t, goldenDelta, delta, delta.Append(nil, full, v1), parser(v1, 3, full))
	golden(t, goldenReport, report, report.Append(nil), protocol.ParseReport)
}

func TestAnotherVersionIsNamedWhateverFollows(t *testing.T) {
	_, err := protocol.ParseHello(unhex(t, "01 09 ffff"))
	testkit.Equal(t, "is a VersionError", errors.Is(err, protocol.VersionError(9)), true)
	testkit.Equal(t, "text", err.Error(), "the client speaks wire format 9, the server 1 and 2")
}

func errorOf[T any](parse func([]byte) (T, error)) func([]byte) error {
	return func(b []byte) error {
		_, err := parse(b)
		return err
	}
}

var parsers = map[string]func([]byte) error{
	goldenHello:  errorOf(protocol.ParseHello),
	goldenPing:   errorOf(protocol.ParsePacket),
	goldenDelta:  errorOf(parser(v1, 3, full)),
	goldenReport: errorOf(protocol.ParseReport),
	goldenHello2: errorOf(protocol.ParseHello),
	goldenPing2:  errorOf(protocol.ParsePacket),
	goldenDelta2: errorOf(parser(v2, 3, full2)),
}

func TestAMessageCutShortOrPaddedIsRefused(t *testing.T) {
	for text, parse := range parsers {
		whole := unhex(t, text)
		for n := range whole {
			if parse(whole[:n]) == nil {
				t.Errorf("%x is accepted", whole[:n])
			}
		}
		if parse(append(whole, 0)) == nil {
			t.Errorf("%x is accepted with a byte after it", whole)
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	for _, c := range []struct{ like, message, want string }{
		{goldenHello, "02", "want a hello"},
		{goldenHello, "01 01 41", "name is 65, over the limit of 64"},
		{goldenHello, "01 01 00 21", "channels is 33"},
		{goldenHello, "01 01 00 00 a106", "token is 801"},
		{goldenHello, "01 01 00 00 01 ff", "not UTF-8"},
		{goldenPing, strings.Repeat("04", 1101), "1101 bytes, over the limit of 1100"},
		{goldenPing, "04 01 00 01 02 02 00", "no fragment 2 of 2"},
		{goldenPing, "04 01 00 01 00 81 00", "no fragment 0 of 129"},
		{goldenPing, "03 ffffffffffffffffffff01 00", "overlong"},
		{goldenDelta, "40", "age is 64"},
		{goldenDelta, "01", "baseline is not held"},
		{goldenDelta, "02 01 00 00 10", "goes past the baseline"},
		{goldenDelta, "02 01 00 00 06 01 10 ff", "changes byte 4 of 4"},
		{goldenDelta, "02 01 00 00 07 07 02 0000 00 00 00", "entity 7 is out of order"},
		{goldenDelta, "00 01 00 00 07 07 01 00 00 00 00", "has no counters"},
		{goldenDelta, "00 01 00 00 07 07 8308", "record is 1027"},
		{goldenDelta, "00 01 00 00 878001", "over the limit"},
		{goldenDelta, "00 00 00 ff7f", "number of events"},
		{goldenPing2, "05 01 00 40 00", "flags is 64"},
		{goldenPing2, "05 01 00 10 00 04 00", "frame's number is out of range"},
		{goldenDelta2, "02 01 00 05", "5 entities are owned"},
		{goldenDelta2, "02 01 00 00 00 0c", "changed entities is cut short, or over the limit of 2"},
		{goldenDelta2, "02 01 00 00 00 92 16", "a difference has 0 bits"},
		{goldenReport, "02 00 00 00 00 00 05", "batches is 5"},
		{goldenReport, "02 00 00 00 00 00 01 00 8101", "inputs is 129"},
		{goldenReport, "02 00 00 00 00 00 01 00 01 01 02 00 c901", "input is 201"},
	} {
		if err := parsers[c.like](unhex(t, c.message)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: error = %v, want one with %q", c.message, err, c.want)
		}
	}
}
