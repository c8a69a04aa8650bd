package wire_test

import (
	"encoding/hex"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/wire"
)

type kart struct {
	Pos  Vec     `wire:"round=1/16"`
	Fuel float32 `wire:"round=0.1"`
	HP   int16
	Name string `wire:"max=8"`
	Note int    `wire:"-"`
}

// rounder is what package online looks for in a codec.
type rounder[T any] interface {
	Round(T) T
	Exact() wire.Codec[T]
}

func trip[T any](t testkit.T, c wire.Codec[T], v T) T {
	t.Helper()
	data, err := c.Append(nil, v)
	testkit.Must(t, err)
	v, err = c.Decode(data)
	testkit.Must(t, err)
	return v
}

func TestGoldenBytesAndLayoutOfARoundedType(t *testing.T) {
	v := kart{Pos: Vec{100.03, -2}, Fuel: 0.26, HP: -3, Name: "Zoë", Note: 7}
	testkit.Equal(t, "bytes", hex.EncodeToString(encode(t, v)), "8019"+"3f"+"06"+"05"+"08"+"b4bd9bbc15")
	testkit.Equal(t, "layout", codec[kart](t).Layout(), "{Pos:{X:f64~1/16,Y:f64~1/16},Fuel:f32~1/10,HP:i16,Name:str8}")
	testkit.Equal(t, "layout without the tags", codec[kart](t).(rounder[kart]).Exact().Layout(), "{Pos:{X:f64,Y:f64},Fuel:f32,HP:i16,Name:str8}")
	testkit.Equal(t, "decoded", trip(t, codec[kart](t), v), kart{Pos: Vec{100, -2}, Fuel: 0.3, HP: -3, Name: "Zoë"})
}

func TestRoundGivesWhatCrossesAndRoundingAgainChangesNothing(t *testing.T) {
	c := codec[kart](t)
	r := c.(rounder[kart])
	testkit.Check(t, func(t *rapid.T) {
		v := kart{Pos: Vec{X: rapid.Float64Range(-1e13, 1e13).Draw(t, "x")}, Fuel: rapid.Float32Range(-1e13, 1e13).Draw(t, "fuel")}
		got := trip(t, c, v)
		testkit.Near(t, "x", got.Pos.X, v.Pos.X, 1.0/32)
		testkit.Equal(t, "Round", r.Round(v), got)
		testkit.Equal(t, "a second trip", trip(t, c, got), got)
		testkit.Equal(t, "the exact codec", trip(t, r.Exact(), v), v)
	})
	testkit.Equal(t, "a field that is not sent", r.Round(kart{Note: 7}).Note, 7)
}

func TestUntaggedFieldsOfARoundedTypeCrossExactly(t *testing.T) {
	type mixed struct {
		Rounded float64 `wire:"round=5"`
		Rest    everything
		Text    string `wire:"max=255"`
	}
	testkit.Check(t, func(t *rapid.T) {
		want := mixed{10, rapid.Make[everything]().Draw(t, "rest"), rapid.StringN(-1, -1, 255).Draw(t, "text")}
		testkit.Equal(t, "decoded", trip(t, codec[mixed](t), want), want)
	})
}

func TestTheInnermostStepWins(t *testing.T) {
	type pair struct {
		Fine   float64 `wire:"round=0.25"`
		Coarse [1]float64
	}
	type outer struct {
		P pair `wire:"round=2"`
	}
	testkit.Equal(t, "decoded", trip(t, codec[outer](t), outer{pair{1.3, [1]float64{1.3}}}), outer{pair{1.25, [1]float64{2}}})
}

func TestABadRoundTagIsRefusedByName(t *testing.T) {
	testkit.Error(t, refusal[struct {
		N int `wire:"round=2"`
	}](), ".N has a round tag, but holds no float")
	testkit.Error(t, refusal[struct {
		X float64 `wire:"round=0"`
	}](), `.X has the tag "round=0": the step must be positive`)
	testkit.Error(t, refusal[struct {
		X float64 `wire:"round=1e-30"`
	}](), "at most nine digits")
}

func TestARoundedTypeRefusesBadValuesAndBytes(t *testing.T) {
	c := codec[kart](t)
	for want, v := range map[string]kart{
		"Pos.X is NaN":                  {Pos: Vec{X: math.NaN()}},
		"Pos.Y is 1e+20, too large":     {Pos: Vec{Y: 1e20}},
		"Name has 9 bytes, over its li": {Name: strings.Repeat("x", 9)},
	} {
		_, err := c.Append(nil, v)
		testkit.Error(t, err, want)
	}
	for want, text := range map[string]string{
		"ends inside wire_test.kart.Fuel": "0000",
		"too large":                       "ffffffffffffff7f",
		"HP cannot hold 0x8000":           "000000808004",
		"Name has 9 bytes":                "0000000012",
		"not valid UTF-8":                 "0000000002fe03",
		"followed by 1 more":              "000000000000",
	} {
		data, err := hex.DecodeString(text)
		testkit.Must(t, err)
		_, err = c.Decode(data)
		testkit.Error(t, err, want)
	}
}

func FuzzDecodePacked(f *testing.F) {
	f.Add(encode(f, kart{Pos: Vec{1, 2}, Fuel: 3, HP: 4, Name: "abcdefg"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := codec[kart](t)
		if v, err := c.Decode(data); err == nil && math.Abs(float64(v.Fuel)) < 1e13 {
			testkit.Equal(t, "after a trip", trip(t, c, v), v)
		}
	})
}
