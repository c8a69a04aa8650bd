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

// rhythm foresees spikes that keep a beat, such as Wi-Fi scans and satellite
// handovers. Three evenly spaced ones foretell a fourth.
type rhythm struct {
	spikes [5]spike // latest first; few, or chance alone would find beats
	n      int
	last   time.Duration // stamp of the last excess
}

// spike is an onset, and the next one that it foretells, if any.
type spike struct {
	stamp, height    time.Duration
	next, nextHeight time.Duration
}

// observe takes a need that stood out, as its height above the routine one.
func (r *rhythm) observe(stamp, height time.Duration) {
	continues := r.n > 0 && stamp-r.last < spikeGap
	if r.last = stamp; continues {
		return
	}
	s := spike{stamp: stamp, height: height}
	for i, second := range r.spikes[:r.n] {
		for _, first := range r.spikes[i+1 : r.n] {
			beat := stamp - second.stamp
			if s.nextHeight == 0 && (second.stamp-first.stamp-beat).Abs() < punctuality {
				s.next, s.nextHeight = stamp+(stamp-first.stamp)/2, min(first.height, second.height, height)
			}
		}
	}
	copy(r.spikes[1:], r.spikes[:])
	r.spikes[0], r.n = s, min(r.n+1, len(r.spikes))
}

// expected returns the height to have reached by a server time, so as to meet
// the spikes foretold with no noticeable change of speed; 0 if none is near.
func (r *rhythm) expected(present, covered, price time.Duration) (height time.Duration) {
	for _, s := range r.spikes[:r.n] {
		if s.nextHeight == 0 || present > s.next+punctuality {
			continue
		}
		// Climbing x and back costs 20x², and saves 100x × price about half the time.
		top := min(s.nextHeight, covered+price*5/2)
		height = max(height, top-scale(max(0, s.next-punctuality-present), warp))
	}
	return height
}
