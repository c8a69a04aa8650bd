package netserver_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

type (
	compensator = netserver.Compensator[rig.Body]
	hit         = netserver.Hit[rig.Body]
)

// newCompensator takes each body's radius from its Frame.
func newCompensator(t testkit.T, config netserver.CompensatorConfig) *compensator {
	c, err := netserver.NewCompensator(rig.Blend, func(b rig.Body) netserver.Circle {
		return netserver.Circle{X: b.X, Y: b.Y, Radius: float64(b.Frame)}
	}, config)
	testkit.Must(t, err)
	return c
}

func recorded(t testkit.T, config netserver.CompensatorConfig, last time.Duration, world func(time.Duration) []rig.Entity) *compensator {
	return record(t, newCompensator(t, config), last, world)
}

func record(t testkit.T, c *compensator, last time.Duration, world func(time.Duration) []rig.Entity) *compensator {
	for at := range rig.Every(rig.Interval, 0, last) {
		testkit.Must(t, c.Record(rig.Snapshot{Time: at, Entities: world(at)}))
	}
	return c
}

func at(c *compensator, t time.Duration) netserver.Rewind[rig.Body] {
	return c.Rewind(netclient.View{Time: t}, nil)
}

func circle(id netclient.ID, x, y float64, radius int) rig.Entity {
	return rig.Entity{ID: id, State: rig.Body{X: x, Y: y, Frame: radius}}
}

func still(t testkit.T, entities ...rig.Entity) netserver.Rewind[rig.Body] {
	return at(recorded(t, netserver.CompensatorConfig{}, 0, func(time.Duration) []rig.Entity { return entities }), 0)
}

func describe(hits []hit) (s string) {
	for _, h := range hits {
		s += fmt.Sprintf("%d@%.4g ", h.ID, h.Distance)
	}
	return s
}

func TestAClaimIsBelievedOnlyAsFarAsItIsSound(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{MaxRewind: 400 * ms, Extrapolation: 20 * ms}, 2000*ms, rig.Walker)
	var sent netserver.SentLog[rig.Body]
	for stamp := range rig.Every(2*rig.Interval, 0, 2000*ms) {
		sent.Add(rig.Snapshot{Time: stamp, Entities: rig.Walker(stamp)})
	}
	view := func(t, from, to int) netclient.View {
		return netclient.View{Time: time.Duration(t) * ms, From: time.Duration(from) * ms, To: time.Duration(to) * ms}
	}
	for name, test := range map[string]struct {
		claim   netclient.View
		verdict netserver.Verdict
		millis  int
	}{
		"a sound pair":           {view(1830, 1800, 1900), netserver.Exact, 1830},
		"held":                   {view(1800, 1800, 1800), netserver.Exact, 1800},
		"extrapolated":           {view(2015, 1900, 2000), netserver.Exact, 2015},
		"a bare time":            {view(1830, 0, 0), netserver.ByTime, 1830},
		"too old":                {view(100, 0, 0), netserver.Clamped, 1600},
		"a pair too old":         {view(1550, 1500, 1600), netserver.Clamped, 1600},
		"in the future":          {view(9000, 1900, 2000), netserver.Clamped, 2000},
		"never recorded":         {view(1830, 1801, 1900), netserver.BadPair, 1830},
		"never sent":             {view(1830, 1800, 1850), netserver.BadPair, 1830},
		"too wide":               {view(1830, 1300, 1900), netserver.BadPair, 1830},
		"extrapolated too far":   {view(1830, 1700, 1800), netserver.BadPair, 1830},
		"the pair the wrong way": {view(1950, 1900, 1800), netserver.Malformed, 2000},
		"before its own pair":    {view(1700, 1800, 1900), netserver.Malformed, 2000},
		"not a time":             {netclient.View{Time: math.MinInt64}, netserver.Malformed, 2000},
		"a pair that overflows":  {netclient.View{Time: 1830 * ms, From: math.MinInt64, To: math.MaxInt64}, netserver.BadPair, 1830},
	} {
		r := c.Rewind(test.claim, &sent)
		e, _ := r.At(1)
		testkit.Equal(t, name+": verdict", r.Verdict.String(), test.verdict.String())
		testkit.Equal(t, name+": time", r.Time, time.Duration(test.millis)*ms)
		testkit.Near(t, name+": x", e.State.X, rig.Walk(r.Time), 1e-9)
	}
	testkit.Equal(t, "stats", c.Stats(), netserver.RewindStats{Exact: 3, ByTime: 1, Clamped: 3, BadPair: 5, Malformed: 3})
}

func TestAShotAtAnOldLifeLeavesTheNewOneUnhurt(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{}, 1200*ms, func(t time.Duration) []rig.Entity {
		if t <= 1000*ms {
			return []rig.Entity{circle(1, 100, 0, 10)}
		}
		return []rig.Entity{{ID: 1, Life: 1, State: rig.Body{X: 900, Frame: 10}}}
	})
	for view := range rig.Every(5*ms, 950*ms, 1100*ms) {
		r, old := at(c, view), view < 1050*ms
		e, _ := r.At(1)
		testkit.Equal(t, "x", e.State.X, map[bool]float64{true: 100, false: 900}[old])
		testkit.Equal(t, "hits", describe(r.AlongRay(nil, netserver.Ray{DX: 1})), map[bool]string{false: "1@890 "}[old])
	}
}

func TestAnIDThatWentAndCameBackIsAnotherLife(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{}, 400*ms, func(t time.Duration) []rig.Entity {
		if t > 200*ms && t < 350*ms {
			return nil
		}
		return []rig.Entity{circle(1, 0, 0, 5)}
	})
	testkit.Equal(t, "hits on the old life", describe(at(c, 175*ms).Near(nil, netserver.Circle{Radius: 1})), "")
	testkit.Equal(t, "hits on the new life", describe(at(c, 375*ms).Near(nil, netserver.Circle{Radius: 1})), "1@0 ")
}

func TestABodyIsHittableExactlyWhileItIsDrawn(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{}, 900*ms, func(t time.Duration) []rig.Entity {
		if t < 300*ms || t >= 600*ms {
			return nil
		}
		return []rig.Entity{circle(1, 0, 0, 5)}
	})
	for view, want := range map[time.Duration]int{300*ms - 1: 0, 300 * ms: 1, 600*ms - 1: 1, 600 * ms: 0} {
		testkit.Equal(t, "hits at "+view.String(), len(at(c, view).Near(nil, netserver.Circle{Radius: 1})), want)
	}
}

func TestARayMeetsBodiesNearestFirst(t *testing.T) {
	r := still(t, circle(1, 0, 0, 10), circle(2, 90, 0, 10), circle(3, 100, 0, 50), circle(4, 30, 6, 10),
		circle(5, -9, 9, 10), circle(6, -3, 0, 10), circle(7, 40, 11, 10), circle(8, -30, 0, 10))
	testkit.Equal(t, "hits", describe(r.AlongRay(nil, netserver.Ray{DX: 7}, 1)), "6@0 4@22 3@50 2@80 ")
	testkit.Equal(t, "hits in range", describe(r.AlongRay([]hit{{Distance: 99}}, netserver.Ray{DX: 1, Range: 22})), "0@99 1@0 6@0 4@22 ")
	for _, bad := range []netserver.Ray{{}, {DX: math.NaN()}, {DX: math.Inf(1)}, {X: math.NaN(), DX: 1}, {X: math.Inf(-1), DX: 1}, {DX: 1, Range: -1}} {
		testkit.Equal(t, fmt.Sprint("hits of ", bad), describe(r.AlongRay(nil, bad)), "")
	}
}

func TestNearGoesByCentres(t *testing.T) {
	r := still(t, circle(1, 0, 0, 1), circle(2, 6, 8, 1), circle(3, 3, 4, 1), circle(4, 11, 0, 50))
	testkit.Equal(t, "hits", describe(r.Near(nil, netserver.Circle{Radius: 10}, 1)), "3@5 2@10 ")
	testkit.Equal(t, "all but two", len(slices.Collect(r.All(1, 4))), 2)
}

func TestTheHistoryIsKeptForgottenAndCleared(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{}, 3000*ms, func(t time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(2, 0), rig.At(1, rig.Walk(t))}
	})
	testkit.Error(t, c.Record(rig.Snapshot{Time: 2999 * ms}), "call Clear")
	testkit.Error(t, c.Record(rig.Snapshot{Time: 3001 * ms, Partial: true}), "every entity")
	testkit.Error(t, c.Record(rig.Snapshot{Time: math.MaxInt64}), "out of range")
	testkit.Error(t, c.Record(rig.Snapshot{Time: 3000 * ms, Entities: make([]rig.Entity, 2)}), "entity 0 occurs twice")
	oldest, _ := c.Oldest()
	newest, _ := c.Newest()
	testkit.Equal(t, "history", [2]time.Duration{oldest, newest}, [2]time.Duration{2000 * ms, 3000 * ms})

	testkit.Must(t, c.Record(rig.Snapshot{Time: 3000 * ms, Entities: []rig.Entity{rig.At(1, 7)}}))
	e, _ := at(c, 3000*ms).At(1)
	testkit.Equal(t, "x in the replaced frame", e.State.X, 7)

	c.Forget(1)
	testkit.Equal(t, "entities after Forget", describe(at(c, 2525*ms).Near(nil, netserver.Circle{Radius: 1000})), "2@0 ")

	c.Clear()
	_, kept := c.Newest()
	_, found := at(c, 2525*ms).At(2)
	testkit.Equal(t, "anything left", kept || found, false)
	testkit.Must(t, c.Record(rig.Snapshot{}))
}

func TestAnInvalidCompensatorIsNamed(t *testing.T) {
	body := func(rig.Body) netserver.Circle { return netserver.Circle{} }
	for want, config := range map[string]netserver.CompensatorConfig{
		"negative": {MaxSpan: -1}, "MaxRewind is 400ns": {MaxRewind: 400},
		"from MaxRewind (2s)": {History: time.Second, MaxRewind: 2 * time.Second},
	} {
		_, err := netserver.NewCompensator(rig.Blend, body, config)
		testkit.Error(t, err, want)
	}
	_, err := netserver.NewCompensator(rig.Blend, nil, netserver.CompensatorConfig{})
	testkit.Error(t, err, "body function")
}
