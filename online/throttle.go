package online

import (
	"math"
	"time"
)

const (
	// A round is the span over which the least delay is taken. Jitter leaves some packets of
	// a round on time; only a queue delays them all.
	round = 100 * time.Millisecond

	// QUIC answers loss by narrowing its window, to about 1.2/√loss packets on average, and
	// holds back what does not fit. Staying near the low point of its sawtooth keeps that queue
	// empty, and leaves room for the pings that end an outage.
	lossy        = 0.025
	quicPacket   = 1200 // bytes
	windowShare  = 0.9
	windowGrowth = 1.02 // a second, while the loss lasts

	// The narrowest window always gets through, so a client that needs no more is left alone.
	// Over a longer round trip than minWindowTrip, that would be too little to play on.
	minWindow     = 2 * quicPacket
	minWindowTrip = 100 * time.Millisecond

	// A deep queue that lasts is a link too narrow for the game, whatever the loss.
	// It must show in several rounds: one or two late ones are a stall, as when QUIC waits out a timeout.
	// Stalls come in runs, so a round that is as long as stalledRound counts for half.
	stalledRound    = 2 * round
	deepQueue       = 100 * time.Millisecond
	deepQueueTime   = 400 * time.Millisecond
	deepQueueRounds = 3
	minRate         = 2000 // bytes a second
	rateCut         = 0.7

	// A link that has been wide enough gets longer to show that it is not, unless the queue grows urgent:
	// when a client's frames turn slow, they pass for a queue until they are known for noise.
	firstQueueTime = 1500 * time.Millisecond
	urgentQueue    = 3 * deepQueue

	growth = 1.5 // a second, once the cause of a limit has gone
)

// A throttle finds how much a link carries without a queue. It goes by the loss and delay on the
// way to the client alone, so that the way back cannot mislead it.
type throttle struct {
	quic bool

	// Both limits are infinite until there is cause for one.
	window float64 // bytes in flight
	rate   float64 // bytes a second

	base  windowedMin // delay, including the offset between the clocks
	noise delayNoise
	cutAt time.Duration // packets sent earlier say nothing of the present rate
	load  float64       // bytes sent a second, smoothed

	start ackSample     // of this round
	queue time.Duration // its least delay above base and noise

	deepStart  ackSample // of this period of deep queue, if its seq is not zero
	deepFirst  time.Duration
	deepRounds float64
	deepCut    bool // the last such period ended in a cut
}

// An ackSample is an acknowledged packet, and what was then known of the link.
type ackSample struct {
	sentPacket
	arrived   time.Duration // on the client's clock
	loss      float64
	roundTrip time.Duration
}

func (t *throttle) observe(s ackSample, now time.Duration) {
	delay := s.arrived - s.at
	t.base.add(delay, now)
	t.noise.add(delay)
	t.queue = min(t.queue, delay-t.base.value()-t.noise.size)
	if t.start.seq != 0 && t.start.at >= t.cutAt {
		if s.arrived-t.start.arrived < round {
			return
		}
		seconds := max(s.at-t.start.at, time.Millisecond).Seconds()
		t.load += (float64(s.bytes-t.start.bytes)/seconds - t.load) * min(2*seconds, 1)
		t.adjustWindow(s, min(seconds, 1))
		t.adjustRate(s, min(seconds, 1), now)
	}
	t.start, t.queue = s, math.MaxInt64
}

func (t *throttle) adjustWindow(s ackSample, seconds float64) {
	if s.loss < lossy/2 {
		t.window *= math.Pow(growth, seconds)
		return
	}
	t.window *= math.Pow(windowGrowth, seconds)
	if heavy := t.load*min(s.roundTrip, minWindowTrip).Seconds() > minWindow; t.quic && heavy && s.loss >= lossy {
		t.window = min(t.window, max(minWindow, windowShare*quicPacket/math.Sqrt(s.loss)))
	}
}

func (t *throttle) adjustRate(s ackSample, seconds float64, now time.Duration) {
	if t.queue <= deepQueue {
		t.deepStart, t.deepCut = ackSample{}, false
		if t.queue <= deepQueue/2 {
			t.rate *= math.Pow(growth, seconds)
		}
		return
	}
	if t.deepStart.seq == 0 {
		t.deepStart, t.deepFirst, t.deepRounds = s, t.queue, 0
	}
	lasted := s.arrived - t.deepStart.arrived
	if t.deepRounds++; s.arrived-t.start.arrived > stalledRound {
		t.deepRounds -= 0.5
	}
	if lasted < t.patience() || t.deepRounds < deepQueueRounds {
		return
	}
	switch change := t.queue - t.deepFirst; {
	case change < -deepQueue/4: // it is draining
	case change < deepQueue/4 && t.deepCut: // sending less made no difference: the route is longer
		t.base = windowedMin{}
	default:
		t.rate = max(minRate, rateCut*min(t.rate, carried(t.deepStart, s)))
		t.cutAt = now
		t.deepCut = true
	}
	t.deepStart = ackSample{}
}

// patience is how long a deep queue must last before the rate is cut.
func (t *throttle) patience() time.Duration {
	if unlimited := t.rate > 2*t.load; unlimited && t.queue < urgentQueue {
		return firstQueueTime
	}
	return deepQueueTime
}

// carried is the rate, in bytes a second, at which the link got from one packet to a later one.
// Over less than two rounds, jitter would make it seem higher than it is.
func carried(from, to ackSample) float64 {
	return float64(to.bytes-from.bytes) / max(to.arrived-from.arrived, 2*round).Seconds()
}

// pace is the most bytes to send in a second. It spreads a window over the round trip, with
// some to spare, or snapshots would go in bursts with long gaps.
func (t *throttle) pace(roundTrip time.Duration) float64 {
	return min(t.rate, 1.2*t.window/max(roundTrip, time.Millisecond).Seconds())
}

// delayNoise is how much of the delay needs no queue to explain it. Jitter, and a client that
// reads only between long frames, make the delay zigzag, where a queue fills and drains steadily.
type delayNoise struct {
	size       time.Duration
	last, step time.Duration // the last delay, and its change from the one before
}

func (n *delayNoise) add(delay time.Duration) {
	const (
		factor = 6 // from the mean zigzag to the range of the delay
		memory = 8 // packets
	)
	step := delay - n.last
	var zigzag time.Duration
	if (step > 0) != (n.step > 0) {
		zigzag = min(step.Abs(), n.step.Abs(), deepQueue) // so that one stall does not hide a queue for long
	}
	n.size += (factor*zigzag - n.size) / memory
	n.last = delay
	n.step = step
}
