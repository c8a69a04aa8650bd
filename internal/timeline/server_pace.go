package timeline

import (
	"math"
	"time"
)

const (
	// Arrivals are thinned to the quickest of each slot, and paceSlots are kept: six seconds or more.
	paceSlot, paceSlots = 25 * time.Millisecond, 256
	// The pace is measured over paceWindows windows, each twice as long as the last.
	shortestWindow, paceWindows = 600 * time.Millisecond, 5
	// A window is cut into parts, and a line is fitted to the quickest arrival of each.
	minParts, maxParts = 4, 6
	// certainty is how many standard errors show a change of pace. It is high
	// because a step or a queue must not pass for a slope.
	certainty = 10
	// minDrift is how far the clocks must have parted within a window.
	minDrift = 20 * time.Millisecond
	// A pace within nearNormal of 1 is taken as 1: the transit follows such a drift.
	nearNormal = 0.006
	// No game runs slower or faster than these. Beyond them it is a mistake of unit, or a backlog.
	minPace, maxPace = 0.04, 4.5
)

// Follows reports whether a server's clock can be followed at this pace.
func Follows(pace float64) bool { return minPace <= pace && pace <= maxPace }

// paceMeter measures how fast the server's clock runs, from the quickest
// arrivals, which a backlog does not move. Its times are local.
type paceMeter struct {
	arrivals  [paceSlots]arrival
	n         int
	slotBegan time.Duration
	slots     int     // counts them, so that long windows are fitted less often
	stdErr    float64 // of the pace in use
}

// slope is a pace that fits the arrivals from one index on.
type slope struct {
	pace, stdErr float64
	from         int
}

// observe takes an arrival, the pace in use and the link's jitter. It reports a slope
// that shows a change of pace. Otherwise it returns the pace in use, perhaps better measured.
func (m *paceMeter) observe(a arrival, pace float64, jitter time.Duration) (s slope, changed bool) {
	if !m.add(a) {
		return slope{pace: pace}, false
	}
	for i := 0; i < paceWindows && m.slots%(1<<i) == 0; i++ {
		s, ok := m.fit(shortestWindow<<i, pace, jitter)
		if !ok {
			break
		}
		off, span := math.Abs(s.pace-pace), a.at-m.arrivals[s.from].at
		switch {
		case !Follows(s.pace):
		case off > certainty*s.stdErr && scale(span, off) > minDrift && s.rounded() != pace,
			pace != 1 && s.rounded() == 1 && off > 4*s.stdErr: // normal is likeliest, and needs less proof
			s.pace = s.rounded()
			return s, true
		case pace != 1 && s.stdErr < m.stdErr && scale(span, off) <= 2*minDrift:
			pace, m.stdErr = s.rounded(), s.stdErr
		}
	}
	return slope{pace: pace}, false
}

// adopt forgets the arrivals from before a change, and returns the new pace.
// The window may have begun just before it, so its first quarter goes too.
func (m *paceMeter) adopt(s slope, jitter time.Duration) float64 {
	m.n = copy(m.arrivals[:], m.arrivals[s.from+(m.n-s.from)/4:m.n])
	if pace, _ := fitQuickest(m.arrivals[:m.n], s.pace, jitter); s.pace != 1 && Follows(pace) {
		s.pace = pace
	}
	m.stdErr = s.stdErr
	return s.rounded()
}

// rounded is the slope's pace, or 1 if it might be.
func (s slope) rounded() float64 {
	if math.Abs(s.pace-1) < max(nearNormal, 3*s.stdErr) {
		return 1
	}
	return s.pace
}

// leastTransit is of the arrivals kept.
func (m *paceMeter) leastTransit() time.Duration {
	least := time.Duration(math.MaxInt64)
	for _, a := range m.arrivals[:m.n] {
		least = min(least, a.transit())
	}
	return least
}

// add keeps an arrival, and reports whether it began a slot.
func (m *paceMeter) add(a arrival) bool {
	if m.n > 0 && a.at-m.slotBegan < paceSlot {
		if last := &m.arrivals[m.n-1]; a.transit() < last.transit() {
			*last = a
		}
		return false
	}
	if m.n == paceSlots {
		m.n = copy(m.arrivals[:], m.arrivals[paceSlots/16:])
	}
	m.arrivals[m.n], m.slotBegan = a, a.at
	m.n++
	m.slots++
	return true
}

// fit measures the pace over the last window, or reports false if the arrivals do not cover it.
func (m *paceMeter) fit(window time.Duration, guess float64, jitter time.Duration) (slope, bool) {
	from := m.n - minParts
	for from >= 0 && m.arrivals[m.n-1].at-m.arrivals[from].at < window {
		from--
	}
	if from < 0 {
		return slope{}, false
	}
	span := m.arrivals[m.n-1].at - m.arrivals[from].at
	for i := from + 1; i < m.n; i++ {
		if m.arrivals[i].at-m.arrivals[i-1].at > span*2/5 {
			return slope{stdErr: math.Inf(1)}, true // a line fits any two clusters
		}
	}
	// Which arrivals are quickest depends on the pace, so the first fit only finds that.
	guess, _ = fitQuickest(m.arrivals[from:m.n], guess, jitter)
	pace, stdErr := fitQuickest(m.arrivals[from:m.n], guess, jitter)
	return slope{pace, stdErr, from}, true
}

// fitQuickest fits a line to the arrival of each part that is quickest at a guessed pace.
func fitQuickest(arrivals []arrival, guess float64, jitter time.Duration) (pace, stdErr float64) {
	parts, origin := min(len(arrivals), maxParts), arrivals[0]
	var sumX, sumY, sumXX, sumXY, sumYY float64
	for i := range parts {
		x, y := 0.0, math.Inf(-1) // local time, and server time beyond the guess
		for _, a := range arrivals[i*len(arrivals)/parts : (i+1)*len(arrivals)/parts] {
			at := float64(a.at - origin.at)
			if lead := float64(a.stamp-origin.stamp) - guess*at; lead > y {
				x, y = at, lead
			}
		}
		sumX, sumY, sumXX, sumXY, sumYY = sumX+x, sumY+y, sumXX+x*x, sumXY+x*y, sumYY+y*y
	}
	n := float64(parts)
	xx, xy, yy := sumXX-sumX*sumX/n, sumXY-sumX*sumY/n, sumYY-sumY*sumY/n
	pace = guess + xy/xx
	// So few points may line up by chance, closer than the jitter would let them again.
	scatter := math.Sqrt(max(0, yy-xy*xy/xx) / (n - 2))
	scatter = max(scatter, float64(jitter)*pace*n/float64(len(arrivals)))
	return pace, scatter / math.Sqrt(xx)
}
