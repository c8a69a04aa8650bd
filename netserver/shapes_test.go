package netserver_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netserver"
)

// boxes records a world whose bodies are Frame wide and 10 high, from their X and Y.
func boxes(t testkit.T, last time.Duration, world func(time.Duration) []rig.Entity) *compensator {
	c, err := netserver.NewBoxCompensator(rig.Blend, func(b rig.Body) netserver.Box {
		return netserver.Box{X: b.X, Y: b.Y, Width: float64(b.Frame), Height: 10}
	}, netserver.CompensatorConfig{})
	testkit.Must(t, err)
	return record(t, c, last, world)
}

func stillBoxes(t testkit.T, entities ...rig.Entity) netserver.Rewind[rig.Body] {
	return at(boxes(t, 0, func(time.Duration) []rig.Entity { return entities }), 0)
}

func TestARayMeetsBoxesAtTheirEdges(t *testing.T) {
	r := stillBoxes(t, circle(1, -5, -5, 10), circle(2, 30, -9, 40), circle(3, 20, 1, 40), circle(4, -30, -5, 10),
		circle(5, 30, 35, 20), circle(6, 10, -5, -4))
	testkit.Equal(t, "along x", describe(r.AlongRay(nil, netserver.Ray{DX: 3})), "1@0 2@30 ")
	testkit.Equal(t, "backwards", describe(r.AlongRay(nil, netserver.Ray{DX: -1}, 1)), "4@20 ")
	testkit.Equal(t, "slanted", describe(r.AlongRay(nil, netserver.Ray{DX: 3, DY: 4}, 1)), "5@50 ")
	testkit.Equal(t, "along y", describe(r.AlongRay(nil, netserver.Ray{X: 45, Y: -20, DY: 1, Range: 54})), "2@11 3@21 ")
	for _, bad := range []netserver.Ray{{}, {DX: math.NaN()}, {DX: math.Inf(1)}, {Y: math.NaN(), DX: 1}, {X: math.Inf(-1), DX: 1}, {DX: 1, Range: -1}} {
		testkit.Equal(t, fmt.Sprint("hits of ", bad), describe(r.AlongRay(nil, bad)), "")
	}
}

func TestABoxOverlapsBoxesAndCircles(t *testing.T) {
	blade := netserver.Box{X: 0, Y: 0, Width: 20, Height: 10}
	r := stillBoxes(t, circle(1, 19, 0, 10), circle(2, 20, 0, 10), circle(3, -50, 9, 120), circle(4, 0, -10, 10), circle(5, 5, 0, -1))
	testkit.Equal(t, "boxes", describe(r.Overlapping(nil, blade)), "3@9 1@14 ")
	r = still(t, circle(1, 23, 14, 5), circle(2, 22, 14, 5), circle(3, 10, 5, 0), circle(4, 10, 5, -1))
	testkit.Equal(t, "circles", describe(r.Overlapping(nil, blade)), "3@0 2@15 ")
	testkit.Equal(t, "no area", describe(r.Overlapping(nil, netserver.Box{X: math.NaN(), Width: 99, Height: 99})), "")
}

func TestEveryKindOfQueryLeavesANewLifeUnhurt(t *testing.T) {
	c := boxes(t, 500*ms, func(t time.Duration) []rig.Entity {
		reborn := circle(2, 10, 0, 10)
		reborn.Life = uint8(t / (400 * ms))
		return []rig.Entity{circle(1, rig.Walk(t), 0, 10), reborn}
	})
	rightOfOrigin := func(b rig.Body) (float64, bool) { return b.X, b.X > 0 }
	for view, want := range map[time.Duration]int{325 * ms: 1, 425 * ms: 2} {
		r := at(c, view)
		testkit.Equal(t, "hits of a ray", len(r.AlongRay(nil, netserver.Ray{Y: 5, DX: 1})), want)
		testkit.Equal(t, "hits of a box", len(r.Overlapping(nil, netserver.Box{Width: 99, Height: 9})), want)
		testkit.Equal(t, "hits of the game's shape", len(r.Where(nil, rightOfOrigin)), want)
	}
	testkit.Equal(t, "the game's distances", describe(at(c, 425*ms).Where(nil, rightOfOrigin)), "2@10 1@42.5 ")
}
