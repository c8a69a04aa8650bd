package delay_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/delay"
)

const (
	ms = time.Millisecond
	us = time.Microsecond
)

// sender feeds a policy as a client would.
type sender struct {
	policy   delay.Policy
	interval time.Duration
	sent     int
}

// arrive delivers snapshot number n.
func (s *sender) arrive(n int, lateness time.Duration) {
	a := delay.Arrival{Stamp: time.Duration(n) * s.interval, Lateness: lateness}
	if a.At = a.Stamp + 40*ms + lateness; s.sent > 0 {
		a.Interval = s.interval
	}
	s.sent = max(s.sent, n+1)
	s.policy.Observe(a)
}

// send delivers the next snapshots, one for each lateness.
func (s *sender) send(latenesses ...time.Duration) {
	for _, lateness := range latenesses {
		s.arrive(s.sent, lateness)
	}
}

func onTime(n int) []time.Duration { return make([]time.Duration, n) }

func start[C any, P delay.Policy](t *testing.T, create func(C) (P, error), config C, interval time.Duration) (P, *sender) {
	t.Helper()
	policy, err := create(config)
	testkit.Must(t, err)
	return policy, &sender{policy: policy, interval: interval}
}

func TestFixedIsADurationOrMeasuredIntervals(t *testing.T) {
	for config, want := range map[delay.FixedConfig][2]time.Duration{
		{}:                  {100 * ms, 40 * ms},
		{Intervals: 3.5}:    {175 * ms, 70 * ms},
		{Duration: 90 * ms}: {90 * ms, 90 * ms},
	} {
		p, s := start(t, delay.NewFixed, config, 20*ms)
		testkit.Equal(t, "delay before the interval is known", p.Delay(), want[0])
		s.send(0, 15*ms, 0)
		testkit.Equal(t, "delay", p.Delay(), want[1])
		p.Reset()
		testkit.Equal(t, "delay after a reset", p.Delay(), want[0])
	}
}

func TestSpreadRisesAtOnceAndFallsByAMillisecond(t *testing.T) {
	p, s := start(t, delay.NewSpread, delay.SpreadConfig{}, 20*ms)
	want := func(unrounded time.Duration, intervals int) {
		t.Helper()
		testkit.Equal(t, "unrounded", p.Unrounded(), unrounded)
		testkit.Equal(t, "intervals", p.Intervals(), intervals)
		testkit.Equal(t, "delay", p.Delay(), time.Duration(intervals)*20*ms)
	}
	s.send(0, 0)
	want(119*ms, 6) // six intervals, less one arrival's fall
	s.send(onTime(19)...)
	want(100*ms, 5)
	s.send(75 * ms)
	want(150*ms, 8)
	testkit.Equal(t, "last gap", p.LastGap(), 95*ms)
	s.send(onTime(59)...)
	want(150*ms, 8) // still among the last 60
	s.send(onTime(10)...)
	want(140*ms, 7)
	s.send(onTime(135)...)
	want(5*ms, 2)
	s.send(400 * ms)
	want(600*ms, 30)
}

func TestSpreadHonoursEachOption(t *testing.T) {
	config := delay.SpreadConfig{Window: 3, Safety: 1.5, Decay: 10 * ms, MinIntervals: 1, MaxIntervals: 4, InitialIntervals: 3}
	p, s := start(t, delay.NewSpread, config, 25*ms)
	s.send(0, 0)
	testkit.Equal(t, "initial, less the decay", p.Unrounded(), 65*ms)
	s.send(60*ms, 40*ms)
	testkit.Equal(t, "1.5 × 60", p.Unrounded(), 90*ms)
	s.send(40 * ms)
	testkit.Equal(t, "once 0 has left the window", p.Unrounded(), 80*ms)
	s.send(200 * ms)
	testkit.Equal(t, "maximum", p.Delay(), 100*ms)
	s.send(onTime(20)...)
	testkit.Equal(t, "minimum", p.Delay(), 25*ms)
}

func TestSpreadResetEmptiesTheWindowAndKeepsTheDelay(t *testing.T) {
	p, s := start(t, delay.NewSpread, delay.SpreadConfig{}, 20*ms)
	s.send(0, 100*ms)
	p.Reset()
	testkit.Equal(t, "delay", p.Delay(), 200*ms)
	s.sent = 0
	s.send(500*ms, 500*ms)
	testkit.Equal(t, "unrounded", p.Unrounded(), 199*ms)
}

func TestAverageFollowsItsFormula(t *testing.T) {
	p, s := start(t, delay.NewAverage, delay.AverageConfig{Floor: ms}, 50*ms)
	s.send(0, 10*ms) // latency 10
	testkit.Equal(t, "10 + 0 + 25", p.Delay(), 35*ms)
	s.send(40 * ms) // latency 30
	testkit.Equal(t, "12 + 4 + 25", p.Delay(), 41*ms)
	s.send(0) // latency -40
	testkit.Equal(t, "6.8 + 17.2 + 25", p.Delay(), 49*ms)
	s.arrive(5, 0)     // latency 0
	s.arrive(4, 70*ms) // latency 70, against snapshot 5
	testkit.Near(t, "12.508 + 31.408 + 25", p.Delay(), 68916*us, us)
}

func TestAverageIsRaisedPastTheFloor(t *testing.T) {
	p, s := start(t, delay.NewAverage, delay.AverageConfig{}, 50*ms)
	s.send(onTime(5)...)
	testkit.Equal(t, "90 + 0.2 × (90 - 25)", p.Delay(), 103*ms)
	testkit.Equal(t, "at ceiling", p.AtCeiling(), false)
}

func TestAverageRestartsOnALongLatencyAndReportsTheCeiling(t *testing.T) {
	p, s := start(t, delay.NewAverage, delay.AverageConfig{}, 50*ms)
	s.send(0, 0, time.Second)
	testkit.Equal(t, "100 + 200 + 25", p.Delay(), 325*ms)
	s.send(2001 * ms)
	testkit.Equal(t, "delay", p.Delay(), 500*ms)
	testkit.Equal(t, "at ceiling", p.AtCeiling(), true)
	p.Reset()
	s.send(0, 0)
	testkit.Equal(t, "delay after a reset", p.Delay(), 103*ms)

	p, s = start(t, delay.NewAverage, delay.AverageConfig{Ceiling: time.Second, Restart: 200 * ms}, 50*ms)
	s.send(0, 0, 600*ms)
	testkit.Equal(t, "600 + 0 + 25", p.Delay(), 625*ms)
}

func TestAverageTellsLostFromLate(t *testing.T) {
	p, s := start(t, delay.NewAverage, delay.AverageConfig{}, 50*ms)
	want := func(lost, late int) {
		t.Helper()
		testkit.Equal(t, "lost and late", [2]int{p.Lost(), p.Late()}, [2]int{lost, late})
	}
	s.send(0, 0, 20*ms, 0)
	want(0, 0)
	s.arrive(6, 0)
	want(2, 0)
	s.arrive(4, 110*ms)
	want(1, 1)
	s.send(30 * ms)
	want(1, 2)
	s.arrive(1008, 0)
	want(1001, 2)
	s.arrive(1007, 60*ms)
	want(1000, 3)
}

func failure[P any](_ P, err error) error { return err }

func TestBadSettingsAreNamed(t *testing.T) {
	for want, err := range map[string]error{
		"Intervals is -1":    failure(delay.NewFixed(delay.FixedConfig{Intervals: -1})),
		"Intervals is NaN":   failure(delay.NewFixed(delay.FixedConfig{Intervals: math.NaN()})),
		"Duration is -1ms":   failure(delay.NewFixed(delay.FixedConfig{Duration: -ms})),
		"not both":           failure(delay.NewFixed(delay.FixedConfig{Intervals: 2, Duration: ms})),
		"Window is 1,":       failure(delay.NewSpread(delay.SpreadConfig{Window: 1})),
		"Window is 5000":     failure(delay.NewSpread(delay.SpreadConfig{Window: 5000})),
		"Safety is +Inf":     failure(delay.NewSpread(delay.SpreadConfig{Safety: math.Inf(1)})),
		"Decay is -1ms":      failure(delay.NewSpread(delay.SpreadConfig{Decay: -ms})),
		"are 5, 3 and 3":     failure(delay.NewSpread(delay.SpreadConfig{MinIntervals: 5, MaxIntervals: 3})),
		"0s, 0s and -1ms":    failure(delay.NewAverage(delay.AverageConfig{Restart: -ms})),
		"above Ceiling 10ms": failure(delay.NewAverage(delay.AverageConfig{Floor: 20 * ms, Ceiling: 10 * ms})),
	} {
		testkit.Error(t, err, want)
	}
}

func TestDefaultsMakeWayForWhatIsSet(t *testing.T) {
	spread, _ := start(t, delay.NewSpread, delay.SpreadConfig{MaxIntervals: 1}, 50*ms)
	testkit.Equal(t, "intervals", spread.Intervals(), 1)
	spread, _ = start(t, delay.NewSpread, delay.SpreadConfig{MinIntervals: 40}, 50*ms)
	testkit.Equal(t, "intervals", spread.Intervals(), 40)
	average, _ := start(t, delay.NewAverage, delay.AverageConfig{Ceiling: 60 * ms}, 50*ms)
	testkit.Equal(t, "delay", average.Delay(), 60*ms)
}
