package tags_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/tags"
)

type vec[F float32 | float64] struct{ X, Y F }

type ship struct {
	Name   string
	Pos    vec[float64] `net:"position" wire:"round=1/4"`
	Aim    float32      `net:"angle"`
	Turret float64      `net:"degrees"`
	Lap    float64      `net:"blend,wrap=100"`
	Limbs  [2]limb      `net:"blend"`
	Shield struct {
		Has   bool
		Value float64
	} `net:"blend"`
	Health float64
	Cargo  *[]int
}

type limb struct {
	Reach float64
	Frame int
	Wear  float64 `net:"step"`
}

func read[S any](t *testing.T) *tags.Type[S] {
	t.Helper()
	typ, err := tags.Read[S]()
	testkit.Must(t, err)
	return typ
}

func TestEachFieldIsBlendedAsItsTagSays(t *testing.T) {
	a := ship{Name: "a", Aim: 3, Turret: 350, Lap: 90, Health: 1, Cargo: new([]int)}
	b := ship{Name: "b", Pos: vec[float64]{4, 8}, Aim: -3, Turret: 30, Lap: 10, Limbs: [2]limb{1: {4, 4, 4}}, Health: 5}
	b.Shield.Has, b.Shield.Value = true, 8

	want := a
	want.Pos = vec[float64]{3, 6}
	want.Aim = blend.Radians(a.Aim, b.Aim, 0.75)
	want.Turret, want.Lap = 20, 5
	want.Limbs[1].Reach = 3
	testkit.Equal(t, "blend", read[ship](t).Blend(a, b, 0.75), want)

	a.Shield.Has = true
	testkit.Equal(t, "a shield that both have", read[ship](t).Blend(a, b, 0.75).Shield.Value, 6)
}

func TestTheToleranceCoversRoundingAndTheSeam(t *testing.T) {
	for _, c := range []struct {
		other ship
		same  bool
	}{
		{ship{Pos: vec[float64]{X: 0.2}}, true},
		{ship{Pos: vec[float64]{Y: 0.3}}, false},
		{ship{Turret: 359.995, Aim: 2 * math.Pi, Health: 9}, true},
		{ship{Turret: 0.02}, false},
		{ship{Lap: math.NaN()}, false},
	} {
		if read[ship](t).Same(ship{}, c.other) != c.same {
			t.Errorf("Same(zero, %+v) is not %v", c.other, c.same)
		}
	}
}

type flat[F float32 | float64] struct {
	Frame int8
	X, Y  F `net:"position"`
}

// drawsAndRewindsAlike sends a fall, which only a stream with a position draws on its curve.
func drawsAndRewindsAlike[F float32 | float64](t *testing.T) {
	t.Helper()
	typ, clock := read[flat[F]](t), new(testkit.Clock)
	client, err := netclient.New(netclient.Config{Now: clock.Now, MinDelay: 250 * time.Millisecond})
	testkit.Must(t, err)
	stream, sys := typ.NewStream(client), systems.New(client)
	store := systems.NewStore(sys, stream)
	history, err := typ.NewCompensator(func(flat[F]) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{})
	testkit.Must(t, err)

	fall := func(at time.Duration) float64 { return 200 * at.Seconds() * at.Seconds() }
	for ; clock.Elapsed < 3*time.Second; clock.Elapsed += 10 * time.Millisecond {
		if clock.Elapsed%(100*time.Millisecond) == 0 {
			snapshot := netclient.Snapshot[flat[F]]{Time: clock.Elapsed}
			snapshot.Add(1, typ.WithPosition(flat[F]{}, 7, fall(clock.Elapsed)))
			testkit.Must(t, stream.Push(snapshot))
			testkit.Must(t, history.Record(snapshot))
		}
		sys.Render()
		if drawn, ok := store.Get(1); clock.Elapsed > 2*time.Second {
			x, y, _ := typ.Position(drawn)
			rewound, _ := history.Rewind(stream.View(), nil).At(1)
			testkit.Equal(t, "drawn at x 7", ok && x == 7, true)
			testkit.Near(t, "y, which a straight line misses by 0.5", y, fall(stream.View().Time), 0.05)
			testkit.Near(t, "y rewound", float64(rewound.State.Y), y, 0.001)
		}
	}
}

func TestAStreamAndACompensatorGetThePosition(t *testing.T) {
	drawsAndRewindsAlike[float32](t)
	drawsAndRewindsAlike[float64](t)
}

func refusal[S any]() error {
	_, err := tags.Read[S]()
	return err
}

func TestAWrongTagIsNamedWithItsRemedy(t *testing.T) {
	type (
		unknown struct {
			Inner struct {
				Aim float64 `net:"radians"`
			}
		}
		rounded struct {
			Pos vec[float64] `net:"position,round=1/4"`
		}
		half struct {
			X float64 `net:"position"`
		}
		three struct {
			X, Y, Z float64 `net:"position"`
		}
		mixed struct {
			X float32 `net:"position"`
			Y float64 `net:"position"`
		}
		whole struct {
			X, Y int `net:"position"`
		}
		wrapped struct {
			Aim float64 `net:"angle,wrap=6"`
		}
		floatKey struct {
			Born float64 `net:"key"`
		}
		optional struct {
			Pos struct {
				Has   bool
				Value vec[float64]
			} `net:"position"`
		}
	)
	for want, err := range map[string]error{
		`tags_test.unknown.Inner.Aim has the tag net:"radians": want one of`: refusal[unknown](),
		`"round", "max" and "-" belong in a wire tag`:                        refusal[rounded](),
		`half.X is half a position: tag a second float`:                      refusal[half](),
		`three.Z is a second position`:                                       refusal[three](),
		`of different sizes: give them one type`:                             refusal[mixed](),
		`whole.X has the tag net:"position", but holds no float`:             refusal[whole](),
		`the only option is "wrap=N"`:                                        refusal[wrapped](),
		`but holds no integer, bool or string`:                               refusal[floatKey](),
		`is an optional position`:                                            refusal[optional](),
	} {
		testkit.Error(t, err, want)
	}
}
