package motion_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/testkit"
)

// planned returns the delay after 20 s of one entity, on a link that stalls for a while every 4 s.
func planned(position func(seconds float64) motion.Vec, stall, price time.Duration) (time.Duration, bool) {
	var planner motion.Planner
	planner.Grader.Assign(0)
	var newest time.Duration
	var plan motion.Plan
	var ok bool
	for now := time.Duration(0); now < 23*time.Second; now += 5 * ms {
		for newest+interval <= now && now%(4*time.Second) >= stall {
			newest += interval
			planner.Grader.Observe(0, motion.Sample{Time: newest, Position: position(newest.Seconds())}, interval)
		}
		plan, ok = planner.Plan(motion.Link{Now: now, Age: now - newest, Interval: interval, Price: price, MaxGuess: time.Second})
	}
	return plan.Delay, ok
}

func TestTheDelayDependsOnTheMotionTheLinkAndThePrice(t *testing.T) {
	circle := func(t float64) motion.Vec { return motion.Vec{X: math.Cos(t), Y: math.Sin(t)} }
	zigzag := func(t float64) motion.Vec { return motion.Vec{X: math.Abs(math.Mod(t, 0.61) - 0.305)} }
	for name, c := range map[string]struct {
		position           func(float64) motion.Vec
		stall, price, want time.Duration
	}{
		"smooth motion rides out stalls":     {circle, 100 * ms, 50 * ms, 0},
		"erratic motion waits an interval":   {zigzag, 0, 50 * ms, interval},
		"at a low price it risks the stalls": {zigzag, 100 * ms, 10 * ms, interval - 5*ms},
		"at a high price it covers them":     {zigzag, 100 * ms, 500 * ms, interval + 90*ms},
	} {
		delay, ok := planned(c.position, c.stall, c.price)
		testkit.Equal(t, name+": graded", ok, true)
		testkit.Near(t, name+": the delay", delay, c.want, 12*ms)
	}
}

func TestAnEntityAtRestIsNoEvidence(t *testing.T) {
	_, ok := planned(func(float64) motion.Vec { return motion.Vec{X: 5} }, 0, 50*ms)
	testkit.Equal(t, "graded", ok, false)
}
