package online

import (
	"math"
	"time"
)

const (
	// A round is the span over which the least delay is taken. Jitter leaves some packets of
	// a round on time; only a queue delays them all.
	round = 100 * time.Millisecond

	// QUIC answers loss by holding packets back. So on a lossy link even a shallow queue is
	// of the server's own making, provided that it sends more than QUIC always lets through.
	lossy        = 0.025
	shallowQueue = 15 * time.Millisecond
	sureWindow   = 2600 // bytes in a round trip
	sureTrip     = 100 * time.Millisecond

	// A deep queue that lasts is a link too narrow for the game, whatever the loss.
	deepQueue = 100 * time.Millisecond
	deepSpell = 400 * time.Millisecond
	leastRate = 2000 // bytes a second

	cut        = 0.7
	growth     = 1.5  // a second
	slowGrowth = 1.02 // a second, while the loss lasts
)

// A throttle finds the rate that a link carries without a queue. It goes by the delay on the
// way to the client alone, so that the way back cannot mislead it.
type throttle struct {
	rate float64 // bytes a second; infinite until a queue is seen

	base  lowest        // delay, including the offset between the clocks
	cutAt time.Duration // packets sent earlier say nothing of the present rate

	start sample // of this round
	least time.Duration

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

// rateSince is the rate at which the link got through what was sent between two samples.
func (s sample) rateSince(start sample) float64 {
	return float64(s.bytes-start.bytes) / max(s.arrived-start.arrived, time.Millisecond).Seconds()
}

func (t *throttle) observe(s sample, now time.Duration) {
	delay := s.arrived - s.at
	t.base.add(delay, now)
	if t.start.seq == 0 || t.start.at < t.cutAt {
		t.start, t.least = s, delay
		return
	}
	t.least = min(t.least, delay)
	if s.arrived-t.start.arrived >= round {
		t.endRound(s, now)
		t.start, t.least = s, delay
	}
}

func (t *throttle) endRound(s sample, now time.Duration) {
	queue := t.least - t.base.value()
	sure := sureWindow / min(s.roundTrip, sureTrip).Seconds()
	wary := s.loss >= lossy && t.rate >= sure

	switch {
	case wary && queue > shallowQueue && t.rate > sure:
		t.rate, t.cutAt = max(sure, cut*min(t.rate, s.rateSince(t.start))), now
	case queue > deepQueue:
		t.deepRound(s, queue, now)
		return
	case wary && queue <= shallowQueue:
		t.grow(slowGrowth, s)
	case !wary && queue <= deepQueue/2:
		t.grow(growth, s)
	}
	t.deepStart, t.deepCut = sample{}, false
}

func (t *throttle) grow(perSecond float64, s sample) {
	t.rate *= math.Pow(perSecond, min(s.at-t.start.at, time.Second).Seconds())
}

func (t *throttle) deepRound(s sample, queue, now time.Duration) {
	if t.deepStart.seq == 0 {
		t.deepStart, t.deepFirst = s, queue
	}
	if s.arrived-t.deepStart.arrived < deepSpell {
		return
	}
	switch change := queue - t.deepFirst; {
	case change < -deepQueue/4: // it is draining
	case change < deepQueue/4 && t.deepCut: // sending less made no difference: the route is longer
		t.base = lowest{}
	default:
		t.rate, t.cutAt, t.deepCut = max(leastRate, cut*min(t.rate, s.rateSince(t.deepStart))), now, true
	}
	t.deepStart = sample{}
}
