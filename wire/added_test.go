package wire_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/wire"
)

// wantWire checks a value's layout and bytes, and that it comes back whole.
func wantWire[T comparable](t *testing.T, v T, layout, bytes string) {
	t.Helper()
	codec, err := wire.Struct[T]()
	testkit.Must(t, err)
	testkit.Equal(t, "the layout", codec.Layout(), layout)
	data, err := codec.Append([]byte{0xff}, v)
	testkit.Must(t, err)
	testkit.Equal(t, "the bytes", hex.EncodeToString(data[1:]), strings.ReplaceAll(bytes, " ", ""))
	back, err := codec.Decode(data[1:])
	testkit.Must(t, err)
	testkit.Equal(t, "the value", back, v)
}

const (
	viewLayout   = "{Time:i64,From:i64,To:i64}"
	viewBytes    = "0500000000000000 0400000000000000 0600000000000000"
	entityLayout = "{ID:u64,Life:u8,Teleports:u8,Ack:u32,State:bool}"
)

func TestTheLibrarysOwnTypesHaveTheFirstReleasesEncoding(t *testing.T) {
	view := netclient.View{Time: 5, From: 4, To: 6}
	wantWire(t, view, viewLayout, viewBytes)
	wantWire(t, netclient.Entity[bool]{ID: 1, Ack: 2, State: true}, entityLayout, "0100000000000000 00 00 02000000 01")
	wantWire(t, netclient.Input[bool]{Seq: 1, View: view, Value: true},
		"{Seq:u32,Resync:bool,View:"+viewLayout+",Value:bool}", "01000000 00"+viewBytes+"01")
	wantWire(t, netclient.Event[bool]{ID: 1, Time: 2}, "{ID:u64,Time:i64,Value:bool}", "0100000000000000 0200000000000000 00")
}

func TestFieldsAddedSinceFollowInATrailerWhenTheyAreUsed(t *testing.T) {
	view := netclient.View{Time: 5, From: 4, To: 6, Detail: [96]byte{95: 9}}
	wantWire(t, view, viewLayout, viewBytes+strings.Repeat("00", 95)+"09")
	wantWire(t, [2]netclient.Entity[bool]{1: {Received: 3, State: true}}, "[2]"+entityLayout,
		strings.Repeat("00", 15+14)+"01 00000000 03000000")

	codec, err := wire.Struct[netclient.View]()
	testkit.Must(t, err)
	_, err = codec.Decode(make([]byte, 24+95))
	testkit.Error(t, err, "the data ends inside netclient.View.Detail")
	_, err = codec.Decode(make([]byte, 24+97))
	testkit.Error(t, err, "is followed by 1 more bytes")
}
