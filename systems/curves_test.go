package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// course is where an entity is after so many seconds.
type course func(seconds float64) rig.Body

func (c course) world(t time.Duration) []rig.Entity {
	return []rig.Entity{{ID: 1, State: c(t.Seconds())}}
}

func apart(a, b rig.Body) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// orbit goes round at 300 px/s.
func orbit(t float64) rig.Body {
	sin, cos := math.Sincos(1.5 * t)
	return rig.Body{X: 200 * cos, Y: 200 * sin}
}

// jumps runs, and jumps 81 px high for 0.6 s in each 1.03, from a floor at 0.
func jumps(t float64) rig.Body {
	air := math.Mod(t, 1.03)
	return rig.Body{X: 200 * t, Y: max(0, 900*air*(0.6-air))}
}

// onCurves draws a world, sent 10 times a second, in frames 2 ms apart and never past its newest snapshot.
func onCurves(t *testing.T, delay time.Duration, world func(time.Duration) []rig.Entity, see func(view float64, drawn rig.Body)) {
	t.Helper()
	r := rig.New(t, delay, netclient.Config{MaxGuess: -1})
	netclient.SetPosition(r.Stream, rig.Position)
	for at := range rig.Every(100*ms, 0, 12*time.Second) {
		r.Send(rig.Snapshot{Time: at, Entities: world(at)})
	}
	for now := range rig.Every(2*ms, 0, 12*time.Second) {
		if r.Frame(now); now > time.Second {
			drawn, _ := r.Store.Get(1)
			see(r.Stream.View().Time.Seconds(), drawn)
		}
	}
}

func TestAJumpLooksLikeAJumpAtTenSnapshotsASecond(t *testing.T) {
	for delay, most := range map[time.Duration]float64{105 * ms: 0.75, 205 * ms: 0.1} {
		var off, straight float64
		onCurves(t, delay, course(jumps).world, func(view float64, drawn rig.Body) {
			// Leave out the gaps that have the take-off or the landing beside them.
			if n, part := math.Modf(10 * view); jumps((n-1)/10).Y > 0 && jumps((n+2)/10).Y > 0 && jumps(view).Y > 0 {
				off += apart(drawn, jumps(view))
				straight += apart(rig.Blend(jumps(n/10), jumps((n+1)/10), part), jumps(view))
			}
		})
		testkit.Near(t, fmt.Sprint("the error as a share of straight lines', at a delay of ", delay), off/straight, 0, most)
	}
}

func TestACurveHasNoCornerAtASnapshot(t *testing.T) {
	var last, step rig.Body
	sharpest, frames := 0.0, 0
	onCurves(t, 205*ms, course(orbit).world, func(_ float64, drawn rig.Body) {
		next := rig.Body{X: drawn.X - last.X, Y: drawn.Y - last.Y}
		if frames++; frames > 2 {
			sharpest = max(sharpest, apart(next, step)/apart(next, rig.Body{}))
		}
		last, step = drawn, next
	})
	testkit.Near(t, "the sharpest turn in a frame, where the truth makes 0.003 and straight lines 0.15", sharpest, 0, 0.006)
}

func TestACurveNeverOvershoots(t *testing.T) {
	// Each keeps Y at 0 or more, with a period that brings every phase of the snapshots.
	for name, path := range map[string]course{
		"a landing": jumps,
		"a landing and a jump at once": func(t float64) rig.Body {
			air := math.Mod(t, 0.71)
			return rig.Body{X: 200 * t, Y: max(0, 900*air*(0.6-air))}
		},
		"a stop": func(t float64) rig.Body { return rig.Body{Y: max(0, 300*math.Abs(math.Mod(t, 1.43)-0.7)-60)} },
		"a skid": func(t float64) rig.Body {
			return rig.Body{Y: 500 * math.Pow(max(0, math.Abs(math.Mod(t, 1.63)-0.8)-0.25), 2)}
		},
		"a wall": func(t float64) rig.Body { return rig.Body{X: 100 * t, Y: 300 * math.Abs(math.Mod(t, 0.93)-0.465)} },
	} {
		for _, delay := range []time.Duration{105 * ms, 150 * ms, 205 * ms} {
			lowest := math.Inf(1)
			onCurves(t, delay, path.world, func(_ float64, drawn rig.Body) { lowest = min(lowest, drawn.Y) })
			if lowest < -1e-9 || lowest > 2 {
				t.Errorf("%s, %v back: the lowest point is %v", name, delay, lowest)
			}
		}
	}
}

func TestACurveNeverCrossesATeleport(t *testing.T) {
	world := func(at time.Duration) []rig.Entity {
		jumps := at / (730 * ms)
		return []rig.Entity{{ID: 1, Teleports: uint8(jumps), State: rig.Body{X: 100 * at.Seconds(), Y: 500 * float64(jumps)}}}
	}
	onCurves(t, 205*ms, world, func(view float64, drawn rig.Body) {
		testkit.Near(t, fmt.Sprint("the way between two floors at ", view), math.Mod(drawn.Y, 500), 0, 0)
		testkit.Near(t, "x, which may wait for a teleport", drawn.X, 100*view-5, 5+1e-9)
	})
}

func TestAPositionMayBeOfFloat32AndTheRestIsBlended(t *testing.T) {
	type ship struct {
		At    struct{ X, Y float32 }
		Alpha float64
	}
	r := rig.New(t, 205*ms, netclient.Config{})
	stream := netclient.NewStream(r.Client, func(a, b ship, t float64) ship {
		a.Alpha = blend.Float(a.Alpha, b.Alpha, t)
		return a
	})
	netclient.SetPosition(stream, func(s *ship) (x, y *float32) { return &s.At.X, &s.At.Y })
	store := systems.NewStore(r.Sys, stream)
	for at := range rig.Every(100*ms, 0, 2*time.Second) {
		var snapshot netclient.Snapshot[ship]
		s := ship{Alpha: at.Seconds() * at.Seconds()}
		s.At.X = float32(s.Alpha)
		snapshot.Time = at
		snapshot.Add(1, s)
		r.Schedule(at+rig.Latency, func() { testkit.Must(t, stream.Push(snapshot)) })
	}
	r.PlayTo(1050 * ms)
	drawn, _ := store.Get(1)
	view := stream.View().Time.Seconds()
	testkit.Near(t, "x, on the parabola", float64(drawn.At.X), view*view, 1e-5)
	testkit.Near(t, "alpha, on the straight line", drawn.Alpha, 1+2.1*(view-1), 1e-5)
}
