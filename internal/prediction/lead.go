package prediction

import (
	"math"
	"slices"
	"time"
)

const (
	// The lead is judged over leadPeriods periods of leadPeriod: three seconds.
	leadPeriod  = 250 * time.Millisecond
	leadPeriods = 12
	// staleLead is a rise in the lead that jitter does not explain, so that older readings are dropped.
	staleLead = 150 * time.Millisecond
	// slowMotionLead is kept in slow motion, for the moment at which it ends.
	slowMotionLead = 300 * time.Millisecond
	// longestStall is how long inputs can stop coming and still count as jitter, which a longer lead covers.
	longestStall = 100 * time.Millisecond
)

// lead steers a schedule by how early inputs reach a server that does not wait for them.
//
// A reading is a round trip old. So each is kept as it would have been had the
// schedule never gained or lost time, and nothing is corrected twice.
type lead struct {
	// centered aims for inputs that come just on time on average, which suits a
	// server that applies the newest. Otherwise nearly all come a tick early.
	centered bool

	periods   [leadPeriods]readings // newest first
	count     int
	periodEnd time.Duration

	received   uint32
	receivedAt time.Duration
}

type readings struct {
	least, sum time.Duration
	count      int
}

// restart forgets the readings.
func (l *lead) restart() { l.count = 0 }

// observe notes that at local time at, the newest input that the server had is
// said to be number received, which was early by so many ticks. gained is what the schedule
// had gained when that input was made.
func (l *lead) observe(s *schedule, at time.Duration, received uint32, early int, gained time.Duration) {
	if received != l.received {
		l.received, l.receivedAt = received, at
	} else if at-l.receivedAt > max(longestStall, 2*s.tick) || l.centered && early < -1 {
		return
	}
	if l.count == 0 || at >= l.periodEnd {
		l.beginPeriod(at)
	}
	reading, p := time.Duration(early)*s.tick-gained, &l.periods[0]
	p.least, p.sum, p.count = min(p.least, reading), p.sum+reading, p.count+1

	target, ahead := s.tick, l.lowest()
	if s.period > max(longestStall, 2*s.tick) { // it reads the lead once for each batch of inputs, and maybe at its highest
		target = s.period
	}
	if l.centered {
		target, ahead = 0, l.mean()
	} else if s.pace > 0 && s.pace < 1 {
		target += scale(slowMotionLead, 1-s.pace)
	}
	// A quarter of a tick either side of the half keeps a mean from flipping the schedule to and fro.
	spare := ahead + s.gained + s.owed - target
	if spare.Abs() > s.tick*3/4 && (l.count > 2 || spare < 0 && !l.centered) {
		s.gain(-int(spare.Round(s.tick) / s.tick))
	}
}

func (l *lead) beginPeriod(at time.Duration) {
	if l.count > 2 && min(l.periods[0].least, l.periods[1].least) > l.lowest()+staleLead {
		l.count = 2
	}
	copy(l.periods[1:], l.periods[:])
	l.periods[0], l.count, l.periodEnd = readings{least: math.MaxInt64}, min(l.count+1, leadPeriods), at+leadPeriod
}

// lowest is the least reading of all periods but the worst, for one stall is not worth a lasting lead.
func (l *lead) lowest() time.Duration {
	var all [leadPeriods]time.Duration
	least := all[:l.count]
	for i := range least {
		least[i] = l.periods[i].least
	}
	slices.Sort(least)
	return least[min(1, (l.count-1)/2)]
}

// mean is that of the last second.
func (l *lead) mean() time.Duration {
	var total readings
	for _, p := range l.periods[:min(l.count, int(time.Second/leadPeriod))] {
		total.sum, total.count = total.sum+p.sum, total.count+p.count
	}
	return total.sum / time.Duration(total.count)
}
