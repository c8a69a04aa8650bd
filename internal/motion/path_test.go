package motion_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/testkit"
)

func at(p *motion.Path, t time.Duration) motion.Vec {
	var segment motion.Segment
	p.Cut(&segment, t)
	return segment.At(t)
}

func apart(a, b motion.Vec) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// anySamples draws 20 or so, in the order of their arrival: uneven, with some lost, some swapped.
func anySamples(t *rapid.T) (list []motion.Sample) {
	s := motion.Sample{Model: motion.Model(rapid.Byte().Draw(t, "model"))}
	for i := range 20 {
		s.Time += time.Duration(rapid.IntRange(10, 100).Draw(t, "gap")) * ms
		s.Position.X += float64(rapid.IntRange(1, 20).Draw(t, "dx"))
		s.Position.Y += float64(rapid.IntRange(-20, 20).Draw(t, "dy"))
		if list = append(list, s); i > 1 && rapid.IntRange(0, 5).Draw(t, "swap") == 0 {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	return list
}

func TestNoSampleMovesWhatIsDrawnAndEveryCorrectionEnds(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		list, lead := anySamples(t), time.Duration(rapid.IntRange(-100, 100).Draw(t, "lead"))*ms
		var path, unseen motion.Path
		path.Add(motion.BeforeAll, list[0])
		unseen.Add(motion.BeforeAll, list[0])
		view := list[0].Time + motion.TickLength
		for _, s := range list[1:] {
			view = motion.Tick(max(view, s.Time+lead))
			before := at(&path, view)
			path.Add(view, s)
			path.Settle()
			testkit.Near(t, "the jump", apart(at(&path, view), before), 0, 1e-6)
			unseen.Add(motion.BeforeAll, s)
		}
		later := view + 500*ms
		testkit.Equal(t, "the position half a second on", at(&path, later), at(&unseen, later))
	})
}

func TestEveryModelContinuesASteadyMovement(t *testing.T) {
	for model := range 256 {
		var path motion.Path
		for _, stamp := range []time.Duration{0, 30 * ms, 70 * ms, 100 * ms, 170 * ms, 200 * ms} {
			path.Add(motion.BeforeAll, motion.Sample{Time: stamp, Position: motion.Vec{X: 1e6 + 100*stamp.Seconds(), Y: 7}, Model: motion.Model(model)})
		}
		got := at(&path, 220*ms)
		testkit.Near(t, "x, which drag may hold back a little", got.X, 1e6+21.9, 0.1+1e-6)
		testkit.Equal(t, "y", got.Y, 7)
	}
}
