package wire_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/wire"
)

type (
	Vec struct{ X, Y float64 }
	Rad float64

	health struct{ HP int16 }

	Ship struct {
		Pos Vec
		Aim Rad
		health
		Alive bool
		Ammo  [2]uint8
		Name  string `wire:"max=8"`
		Heat  float32
		Score int
		Cache map[string]int `wire:"-"`
	}

	everything struct {
		B     bool
		I8    int8
		I16   int16
		I32   int32
		I     int
		D     time.Duration
		U8    uint8
		U16   uint16
		U32   uint32
		U64   uint64
		U     uint
		F32   float32
		Path  [3]Vec
		Empty struct{}
	}
)

var ship = Ship{Pos: Vec{1, -2}, Aim: 0.5, health: health{-3}, Alive: true, Ammo: [2]uint8{7, 9}, Name: "Zoë", Heat: 1.5, Score: 258}

func codec[T any](t testkit.T) wire.Codec[T] {
	t.Helper()
	c, err := wire.Struct[T]()
	testkit.Must(t, err)
	return c
}

func encode[T any](t testkit.T, v T) []byte {
	t.Helper()
	data, err := codec[T](t).Append(nil, v)
	testkit.Must(t, err)
	return data
}

func TestGoldenBytesAndLayout(t *testing.T) {
	const want = "000000000000f03f" + "00000000000000c0" + "000000000000e03f" + "fdff" + "01" + "0709" +
		"045a6fc3ab" + "0000c03f" + "0201000000000000"
	testkit.Equal(t, "bytes", hex.EncodeToString(encode(t, ship)), want)
	testkit.Equal(t, "layout", codec[Ship](t).Layout(),
		"{Pos:{X:f64,Y:f64},Aim:f64,health:{HP:i16},Alive:bool,Ammo:[2]u8,Name:str8,Heat:f32,Score:i64}")
}

func TestEveryValueCrossesExactly(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		want := rapid.Make[everything]().Draw(t, "value")
		got, err := codec[everything](t).Decode(encode(t, want))
		testkit.Must(t, err)
		testkit.Equal(t, "value", got, want)
	})
	for _, f := range []float64{math.Copysign(0, -1), math.SmallestNonzeroFloat64, math.MaxFloat64, math.Pi} {
		got, err := codec[float64](t).Decode(encode(t, f))
		testkit.Must(t, err)
		testkit.Equal(t, "bits", math.Float64bits(got), math.Float64bits(f))
	}
}

func TestTextStaysText(t *testing.T) {
	for _, want := range []string{"", "<script>alert(1)</script>", "%s%n\x00\x1b[2J", "日本語 🎮", strings.Repeat("x", 64)} {
		got, err := codec[string](t).Decode(encode(t, want))
		testkit.Must(t, err)
		testkit.Equal(t, "text", got, want)
	}
}

func refusal[T any]() error {
	_, err := wire.Struct[T]()
	return err
}

func TestOtherTypesAreRefusedByName(t *testing.T) {
	type inner struct{ Trail []Vec }
	testkit.Error(t, refusal[struct{ In [2]inner }](), ".In[].Trail is of kind slice")
	testkit.Error(t, refusal[struct{ M map[int]int }](), ".M is of kind map")
	testkit.Error(t, refusal[struct{ P *Vec }](), ".P is of kind ptr")
	testkit.Error(t, refusal[struct{ C complex128 }](), ".C is of kind complex128")
	testkit.Error(t, refusal[any](), "of kind interface")
	testkit.Error(t, refusal[struct{ At time.Time }](), ".At.wall is unexported")
	testkit.Error(t, refusal[struct {
		S string `wire:"max=256"`
	}](), "from 1 to 255")
	testkit.Error(t, refusal[struct {
		N int `wire:"max=3"`
	}](), ".N has a max tag")
}

func TestBadValuesAreRefusedAndLeaveTheBufferAlone(t *testing.T) {
	for text, s := range map[string]Ship{
		"Ship.Pos.Y is NaN":            {Pos: Vec{0, math.NaN()}},
		"Ship.Heat is +Inf":            {Heat: float32(math.Inf(1))},
		"Ship.Name has 9 bytes":        {Name: "ninebytes"},
		"Ship.Name is not valid UTF-8": {Name: "\xff"},
	} {
		got, err := codec[Ship](t).Append([]byte("kept"), s)
		testkit.Error(t, err, text)
		testkit.Equal(t, "buffer", string(got), "kept")
	}
}

func TestBadBytesAreRefused(t *testing.T) {
	c, good := codec[Ship](t), encode(t, ship)
	for n := range good {
		_, err := c.Decode(good[:n])
		testkit.Error(t, err, "the data ends inside")
	}
	_, err := c.Decode(append(good, 0))
	testkit.Error(t, err, "followed by 1 more")

	for text, at := range map[string]int{"Pos.X is +Inf": 7, "Alive cannot hold": 26, "Name is not valid UTF-8": 33} {
		bad := bytes.Clone(good)
		bad[at] = 0x7f
		_, err := c.Decode(bad)
		testkit.Error(t, err, text)
	}
	_, err = codec[string](t).Decode(append([]byte{65}, make([]byte, 65)...))
	testkit.Error(t, err, "over its limit of 64")
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(f, ship))
	c := codec[Ship](f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := c.Decode(data); err == nil && !bytes.Equal(encode(t, s), data) {
			t.Fatalf("%x decodes to %+v, which encodes differently", data, s)
		}
	})
}

func ExampleStruct() {
	type Player struct {
		X, Y float32
		Name string `wire:"max=16"`
	}
	codec, err := wire.Struct[Player]()
	if err != nil {
		panic(err)
	}
	data, _ := codec.Append(nil, Player{X: 3, Y: 4, Name: "Ada"})
	player, _ := codec.Decode(data)
	fmt.Println(len(data), player, codec.Layout())
	// Output: 12 {3 4 Ada} {X:f32,Y:f32,Name:str16}
}
