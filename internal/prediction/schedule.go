package prediction

import (
	"math"
	"slices"
	"time"
)

const (
	// Roughly how long the schedule takes to make up a large difference. Being
	// behind is urgent, for inputs are lost; being ahead only costs lag.
	gainTime, lossTime = 400 * time.Millisecond, time.Second
	// How far the speed departs from the server's while time is owed. The least is not seen.
	leastSlew, mostGain, mostLoss = 0.04, 1.0, 0.5

	// ratePeriod is how long Updates are counted for one reading of their rate.
	ratePeriod = 200 * time.Millisecond
	// slowestLoop is the longest time between Updates that can be a game's rate.
	slowestLoop = 400 * time.Millisecond
	// rateTolerance is how far off that reading can be when Updates come in clumps.
	rateTolerance = 0.1
	// paceTolerance is the change of the server's pace that is left to feedback.
	paceTolerance = 0.01
)

// schedule turns the game's Updates into ticks. Each Update moves a clock on,
// and a tick runs whenever that clock passes the newest one. Normally that is
// one tick for each Update. Time is gained or lost by changing the clock's speed.
type schedule struct {
	tick time.Duration
	// locked says that the server does not wait for inputs, so that the schedule
	// must keep up with it. Otherwise it never runs more than a tick in an Update.
	locked bool
	// outran says that Updates have made inputs faster than a server that waits can take them.
	outran bool

	short  time.Duration // how far the clock is behind the newest tick; less than one
	owed   time.Duration // still to be gained, or lost if negative
	gained time.Duration // so far
	rate   updateRate

	// In the last Update:
	period      time.Duration // since the one before, on average
	pace, speed float64       // of the server's clock, and of this one
}

// due returns how many ticks to run in an Update at local time now. For a server
// that waits, losing time means leaving out an Update's input. That is put off
// while less than patience is owed.
func (s *schedule) due(now time.Duration, pace float64, patience time.Duration) (ticks int) {
	period := s.rate.observe(now, s.tick)
	if !s.locked && !s.outran {
		period = max(period, s.tick)
	}
	if off := math.Abs(pace - 1); off < paceTolerance || !s.locked && off < rateTolerance {
		pace = 1
	}
	step := scale(period, pace)
	if !s.locked && (step > s.tick || pace != 1 && step > scale(s.tick, 1-rateTolerance)) {
		step = s.tick // the game may itself call Step less often in slow motion
	}
	var paid time.Duration
	if s.locked || -s.owed >= patience || step < s.tick {
		paid = s.payment(step, period)
	}
	s.owed, s.gained = s.owed-paid, s.gained+paid
	s.period, s.pace, s.speed = period, pace, float64(step+paid)/float64(period)
	if step == s.tick && paid == 0 && s.owed == 0 {
		s.short = 0
	}
	for s.short -= step + paid; s.short < 0; s.short += s.tick {
		ticks++
	}
	return ticks
}

// payment is the part of what is owed that one Update pays. It takes period, and moves the clock by step.
func (s *schedule) payment(step, period time.Duration) time.Duration {
	share := func(owed, within time.Duration, most float64) time.Duration {
		return min(max(scale(owed, period.Seconds()/within.Seconds()), scale(step, leastSlew)), scale(step, most), owed)
	}
	if s.owed < 0 {
		return -share(-s.owed, lossTime, mostLoss)
	}
	return share(s.owed, gainTime, mostGain)
}

// gain makes the clock gain so many ticks on the server's, or lose them if negative.
func (s *schedule) gain(ticks int) { s.owed += time.Duration(ticks) * s.tick }

// restart forgets what was to be gained or lost.
func (s *schedule) restart() { s.owed, s.short = 0, 0 }

// slow reports whether Updates come too seldom to keep up with a server that waits.
func (s *schedule) slow() bool {
	return !s.locked && scale(s.period, s.pace) > scale(s.tick, 1+1.5*rateTolerance)
}

// updateRate measures the time from one Update to the next.
type updateRate struct {
	readings    [3]time.Duration // less one tick; their median ignores a hitch
	start, last time.Duration
	updates     int
	gap         time.Duration // before the last Update
}

// hitch is the longest pause before the next Update that is not a hitch. Ebitengine
// drops the ticks of one over 100 ms. One that is like the last is only a slow loop.
func (r *updateRate) hitch(tick time.Duration) time.Duration {
	return max(100*time.Millisecond, 5*tick, min(r.gap*3/2, slowestLoop))
}

// observe notes an Update, and returns the time between Updates: exactly tick, if it is near that.
func (r *updateRate) observe(now, tick time.Duration) time.Duration {
	switch elapsed := now - r.start; {
	case r.updates == 0 || now-r.last > r.hitch(tick):
		r.start, r.updates = now, 0
	case elapsed >= max(ratePeriod, 6*tick):
		reading := elapsed/time.Duration(r.updates) - tick
		if r.readings = [...]time.Duration{r.readings[1], r.readings[2], reading}; reading < -tick/2 {
			r.readings[1] = reading // no hitch explains that, and the backlog would overflow before the next
		}
		r.start, r.updates = now, 0
	}
	r.last, r.gap = now, now-r.last
	r.updates++

	sorted := r.readings
	if slices.Sort(sorted[:]); sorted[1].Abs() <= scale(tick, rateTolerance) {
		return tick
	}
	return max(tick+sorted[1], 1)
}
