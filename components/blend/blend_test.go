package blend_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
)

func TestAnglesAndWrappedValuesGoTheShortWay(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"350° to 10°":          {blend.Degrees(350.0, 10, 0.5), 0},
		"10° to 350°":          {blend.Degrees(10.0, 350, 0.75), 355},
		"0° to 180°":           {blend.Degrees(0.0, 180, 0.5), 90},
		"180° to 0°":           {blend.Degrees(180.0, 0, 0.5), 270},
		"many turns apart":     {blend.Degrees(730.0, -330, 0.5), 20},
		"-1.4 to -2.1 rad":     {blend.Radians(-1.4, -2.1, 0.5), -1.75},
		"across pi":            {blend.Radians(3.0, -3, 0.5), math.Pi},
		"0 to pi":              {blend.Radians(0, math.Pi, 0.5), math.Pi / 2},
		"0 to -pi":             {blend.Radians(0, -math.Pi, 0.5), math.Pi / 2},
		"990 to 10 of 1000":    {blend.Wrap(990.0, 10, 1000, 0.5), 0},
		"extrapolated over it": {blend.Wrap(990.0, 970, 1000, -1), 10},
		"a hair below zero":    {blend.Wrap(0, -1e-20, 1000, 1), 0},
		"no period":            {blend.Wrap(990.0, 10, 0, 0.5), 500},
	} {
		testkit.Near(t, name, c.got, c.want, 1e-12)
	}
}

func TestNotANumberIsNotPassedOffAsAPlace(t *testing.T) {
	testkit.Equal(t, "NaN", math.IsNaN(blend.Wrap(math.NaN(), 10, 1000, 0.5)), true)
}

func TestNamedTypesNeedNoConversion(t *testing.T) {
	type vec32 struct{ X, Y float32 }
	type angle float64
	testkit.Equal(t, "vector", blend.Vec(vec32{0, 10}, vec32{4, 20}, 1.5), vec32{6, 25})
	testkit.Equal(t, "angle", blend.Radians(angle(1), angle(2), 0.25), 1.25)
}

func Example() {
	type Vec struct{ X, Y float64 }
	type Ship struct {
		Pos     Vec
		Heading float64
		HP      int
	}
	blendShip := func(a, b Ship, t float64) Ship {
		a.Pos = blend.Vec(a.Pos, b.Pos, t)
		a.Heading = blend.Degrees(a.Heading, b.Heading, t)
		return a // HP steps
	}
	fmt.Println(blendShip(Ship{Vec{0, 0}, 350, 9}, Ship{Vec{10, 4}, 30, 5}, 0.5))
	// Output: {{5 2} 10 9}
}
