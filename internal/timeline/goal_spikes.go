package timeline

import "time"

const (
	// minSpike is the least excess over the goal that is worth foreseeing.
	minSpike = 8 * time.Millisecond
	// spikeGap is the calm that separates two spikes; the risk's short memory covers closer ones.
	spikeGap = time.Second
	// punctuality is how far a spike may stray from its beat: snapshots sample it coarsely.
	punctuality = 120 * time.Millisecond
)

// spikes foresees spikes that keep a beat, such as Wi-Fi scans and satellite
// handovers. Three evenly spaced ones foretell a fourth.
type spikes struct {
	recent [5]spike // latest first; few, or chance alone would find beats
	n      int
	last   time.Duration // stamp of the last excess
}

// spike is an onset, and the next one that it foretells, if any.
type spike struct {
	stamp, height    time.Duration
	next, nextHeight time.Duration
}

// observe takes a need that stood out, as its height above the routine one.
func (p *spikes) observe(stamp, height time.Duration) {
	continues := p.n > 0 && stamp-p.last < spikeGap
	if p.last = stamp; continues {
		return
	}
	s := spike{stamp: stamp, height: height}
	for i, second := range p.recent[:p.n] {
		for _, first := range p.recent[i+1 : p.n] {
			beat := stamp - second.stamp
			if s.nextHeight == 0 && (second.stamp-first.stamp-beat).Abs() < punctuality {
				s.next, s.nextHeight = stamp+(stamp-first.stamp)/2, min(first.height, second.height, height)
			}
		}
	}
	copy(p.recent[1:], p.recent[:])
	p.recent[0], p.n = s, min(p.n+1, len(p.recent))
}

// expected returns the height to have reached by a server time, so as to meet
// the spikes foretold with no noticeable change of speed; 0 if none is near.
func (p *spikes) expected(present, covered, price time.Duration) (height time.Duration) {
	for _, s := range p.recent[:p.n] {
		if s.nextHeight == 0 || present > s.next+punctuality {
			continue
		}
		// Climbing x and back costs 20x², and saves 100x × price about half the time.
		top := min(s.nextHeight, covered+price*5/2)
		height = max(height, top-scale(max(0, s.next-punctuality-present), warp))
	}
	return height
}

// forget drops the spikes that began after a server time.
func (p *spikes) forget(after time.Duration) {
	for p.n > 0 && p.recent[0].stamp > after {
		p.n = copy(p.recent[:], p.recent[1:p.n])
	}
}
