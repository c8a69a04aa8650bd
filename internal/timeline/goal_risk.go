package timeline

import (
	"math"
	"time"
)

const (
	// Levels of height are levelUnit apart near zero and levelGrowth apart far
	// from it. They reach 2 s.
	levelCount  = 84
	levelUnit   = 850 * time.Microsecond
	levelGrowth = 0.07

	// Trouble clusters, so an episode counts twice: in a short memory and in a
	// long one. These are in seconds, at usualPrice. Rarer episodes matter at
	// a higher price, so both grow with its square root.
	shortMemory = 1.5
	longMemory  = 100.0
	usualPrice  = 50 * time.Millisecond
	// The weights add up to less than one: a rate that has just been seen
	// to be high is partly luck.
	shortWeight = 0.3
	longWeight  = 0.45
	// priorExposure, in seconds, keeps one episode in one moment from meaning a vast rate.
	priorExposure = 0.3
	// quietFactor is the rule of three: a quiet time t disproves any rate over
	// 3/t. It is what forgets a link that has changed.
	quietFactor = 3.0
	// blur spreads a height over this fraction of itself, as the next will not be just the same.
	blur = 0.3
	// commonEvery, in seconds, is often enough for a minute of play to measure.
	commonEvery = 3.0
)

// edges holds the bounds of the levels, in seconds.
var edges = func() (e [levelCount + 1]float64) {
	for i := range e {
		e[i] = levelUnit.Seconds() * math.Sinh(float64(i)*levelGrowth) / levelGrowth
	}
	return e
}()

// risk estimates, for each level of height, how often an episode exceeds it.
// A level is at risk only while it is above the extra delay left from earlier
// stalls, which protects against whatever follows them.
type risk [levelCount]level

type level struct {
	short, long tally
	quiet       float64 // seconds at risk since the last episode
}

// longRate is in episodes for each second at risk.
func (l *level) longRate() float64 {
	if rate := l.long.rate(); rate*l.quiet <= quietFactor {
		return rate
	}
	return quietFactor / l.quiet
}

// tally is a fading count of episodes, and of the seconds at risk of one.
type tally struct{ episodes, exposure float64 }

func (t *tally) add(keep, episodes, exposure float64) {
	t.episodes, t.exposure = fade(t.episodes, keep)+episodes, fade(t.exposure, keep)+exposure
}

func (t *tally) rate() float64 { return t.episodes / (t.exposure + priorExposure) }

// fade stops short of the subnormal floats, which are slow.
func fade(x, keep float64) float64 {
	if x < 1e-9 {
		return 0
	}
	return x * keep
}

// observe takes a height, the extra delay that it met, and the time since the last.
func (r *risk) observe(height, extra, elapsed, price time.Duration) {
	h, c, dt := height.Seconds(), extra.Seconds(), elapsed.Seconds()
	aged := dt / math.Sqrt(float64(price)/float64(usualPrice))
	keepShort, keepLong := math.Exp(-aged/shortMemory), math.Exp(-aged/longMemory)
	for i := range r {
		var episode, exposure float64
		if x := (edges[i] + edges[i+1]) / 2; x > c {
			width := levelUnit.Seconds() + blur*x
			episode, exposure = min(max(0.5+(h-x)/width, 0), 1), dt
		}
		l := &r[i]
		l.short.add(keepShort, episode, exposure)
		l.long.add(keepLong, episode, exposure)
		l.quiet = (l.quiet + exposure) * (1 - episode)
	}
}

// worthCovering returns the height that costs least. Covering a level costs
// its width in lag all the time and saves that width in hitch at each episode,
// so it pays if episodes come more than once in 100 × price.
func (r *risk) worthCovering(price time.Duration) time.Duration {
	breakEven := 100 * price.Seconds()
	var best, gain, bestGain float64
	for i := range r {
		rate := shortWeight*r[i].short.rate() + longWeight*r[i].longRate()
		if gain += (rate*breakEven - 1) * (edges[i+1] - edges[i]); gain > bestGain {
			best, bestGain = edges[i+1], gain
		}
	}
	if price > usualPrice {
		best = max(best, r.tail(price))
	}
	return scale(time.Second, best)
}

// tail serves high prices, at which the episodes that matter are too rare to
// count. It takes the highest level that is commonly exceeded, and adds the mean
// excess over it for each doubling of the price. An excess greater than the level
// itself comes from spikes, which say nothing of the tail in between.
func (r *risk) tail(price time.Duration) float64 {
	var common, excess float64
	for i := range r {
		if chance := r[i].longRate() * commonEvery; chance > 1 {
			common, excess = edges[i+1], 0
		} else {
			excess += chance * (edges[i+1] - edges[i])
		}
	}
	return common + min(excess, common)*math.Log2(float64(price)/float64(usualPrice))
}
