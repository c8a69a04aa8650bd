package online

import (
	"math"
	"time"
)

const (
	// A round is the span over which delays are summed up.
	round = 100 * time.Millisecond

	// QUIC answers loss by narrowing its window and holding back what does not fit. So on a lossy
	// link, a little more delay than its usual jitter is of the server's own making, unless it
	// sends so little that the narrowest window would do. Beyond sureTrip, that would be too
	// little to play on.
	lossy        = 0.025
	shallowQueue = 8 * time.Millisecond
	sureWindow   = 2400 // bytes: two packets
	sureTrip     = 100 * time.Millisecond
	jitterMemory = 50 // rounds
	windowCut    = 0.4
	windowTrim   = 0.8
	windowGrowth = 1.02 // a second, while the loss lasts

	// Jitter leaves some packets of a round on time, but a queue delays them all. A deep one
	// that lasts is a link too narrow for the game, whatever the loss.
	deepQueue = 100 * time.Millisecond
	deepSpell = 400 * time.Millisecond
	leastRate = 2000 // bytes a second
	rateCut   = 0.7

	growth = 1.5 // a second, once the cause of a cut has gone
)

// A throttle finds how much a link carries without a queue. It goes by the delay on the
// way to the client alone, so that the way back cannot mislead it.
type throttle struct {
	// Both limits are infinite until a queue is seen.
	window float64 // bytes in flight
	rate   float64 // bytes a second

	base  lowest        // delay, including the offset between the clocks
	cutAt time.Duration // packets sent earlier say nothing of the present limits
	load  float64       // bytes sent a second, smoothed

	jitter time.Duration // the usual mean delay above base
	rounds int

	start      sample // of this round
	least, sum time.Duration
	samples    int

	deepStart sample // of this spell of deep queue, if its seq is not zero
	deepFirst time.Duration
	deepCut   bool // the last spell ended in a cut
}

// A sample is an acknowledged packet, and what was then known of the link.
type sample struct {
	mark
	arrived   time.Duration // on the client's clock
	loss      float64
	roundTrip time.Duration
}

func (t *throttle) observe(s sample, now time.Duration) {
	delay := s.arrived - s.at
	t.base.add(delay, now)
	queue := delay - t.base.value()
	t.least, t.sum, t.samples = min(t.least, queue), t.sum+queue, t.samples+1
	if t.start.seq != 0 && t.start.at >= t.cutAt {
		if s.arrived-t.start.arrived < round {
			return
		}
		seconds := max(s.at-t.start.at, time.Millisecond).Seconds()
		t.load += (float64(s.bytes-t.start.bytes)/seconds - t.load) * min(2*seconds, 1)
		t.adjustWindow(s, min(seconds, 1), now)
		t.adjustRate(s, min(seconds, 1), now)
	}
	t.start, t.least, t.sum, t.samples = s, math.MaxInt64, 0, 0
}

func (t *throttle) adjustWindow(s sample, seconds float64, now time.Duration) {
	mean := t.sum / time.Duration(t.samples)
	queued := t.rounds > 0 && mean > shallowQueue+2*t.jitter
	t.rounds = min(t.rounds+1, jitterMemory)
	t.jitter += (min(mean, deepQueue) - t.jitter) / time.Duration(t.rounds)

	used := t.load * s.roundTrip.Seconds()
	heavy := t.load*min(s.roundTrip, sureTrip).Seconds() > sureWindow
	switch {
	case s.loss < lossy/2:
		t.window *= math.Pow(growth, seconds)
	case queued && heavy && s.loss >= lossy:
		t.window, t.cutAt = max(sureWindow, windowCut*min(t.window, used)), now
	case queued:
		t.window = max(sureWindow, windowTrim*t.window)
	default:
		t.window *= math.Pow(windowGrowth, seconds)
	}
}

func (t *throttle) adjustRate(s sample, seconds float64, now time.Duration) {
	queue := t.least
	if queue <= deepQueue {
		if t.deepStart, t.deepCut = (sample{}), false; queue <= deepQueue/2 {
			t.rate *= math.Pow(growth, seconds)
		}
		return
	}
	if t.deepStart.seq == 0 {
		t.deepStart, t.deepFirst = s, queue
	}
	spell := s.arrived - t.deepStart.arrived
	if spell < deepSpell {
		return
	}
	switch change := queue - t.deepFirst; {
	case change < -deepQueue/4: // it is draining
	case change < deepQueue/4 && t.deepCut: // sending less made no difference: the route is longer
		t.base = lowest{}
	default:
		carried := float64(s.bytes-t.deepStart.bytes) / spell.Seconds()
		t.rate, t.cutAt, t.deepCut = max(leastRate, rateCut*min(t.rate, carried)), now, true
	}
	t.deepStart = sample{}
}
