package autodelay

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
)

const (
	// Ages are counted in bins of ageStep, up to a second. Older ones share the last.
	ageStep = 2 * time.Millisecond
	ageBins = 512
	// planEvery is how often the delay is chosen, and reviewEvery the model.
	planEvery   = 100 * time.Millisecond
	reviewEvery = 500 * time.Millisecond

	// Trouble on a link clusters, so each age counts in a short memory and in a
	// long one, in seconds. The weights add up to less than one, for slowing down
	// as trouble begins saves some of its cost.
	shortMemory, shortWeight = 0.5, 0.35
	longMemory, longWeight   = 60.0, 0.5
	// Above usualPrice, trouble matters that is too rare to have been seen
	// yet, so longWeight grows with the cube root of the price.
	usualPrice = 50 * time.Millisecond
	// softLead is the lead below which an error partly hides within one frame.
	softLead = 25 * time.Millisecond
	// switchGain is the share of the cost that another model must save.
	switchGain = 0.02
	// tie is a difference in cost, in seconds, that is only rounding.
	tie = 1e-6
)

// Link is what an [Advisor] is told in each frame.
type Link struct {
	Now      time.Duration // local time
	Age      time.Duration // of the newest snapshot, beyond the quickest transit
	Lead     time.Duration // how far past that snapshot the frame is drawn
	Interval time.Duration // between snapshots
	Price    time.Duration // the lag that 1% of wrong movement is worth
	MaxGuess time.Duration
	Still    bool // the server is paused or idle, so Age says nothing of the link
}

// Plan is how a stream is best drawn.
type Plan struct {
	Delay time.Duration
	Model motion.Model
	Cost  float64 // in seconds of lag; the less predictable the stream, the more
}

// planner chooses how far back a stream is drawn, and by which model. A delay
// costs its own length in lag. In the frames whose newest snapshot is older than
// the delay, it also costs what the grader says of guessing by the difference.
type planner struct {
	short, long       ages
	planned, reviewed time.Duration
	older             [ageBins]float64 // the share of frames whose age is in each bin or beyond

	plan  Plan
	known bool
}

// ages is a fading histogram.
type ages struct {
	bins  [ageBins]float64
	total float64
}

func (a *ages) add(age time.Duration) {
	a.bins[min(max(age/ageStep, 0), ageBins-1)]++
	a.total++
}

func (a *ages) fade(keep float64) {
	for i, count := range a.bins {
		a.bins[i] = fading(count, keep)
	}
	a.total *= keep
}

// priced returns the rates of a model, or false until guesses have been graded.
type priced func(motion.Model, Link) (rates, bool)

// frame takes a frame, and now and then chooses the plan afresh from among so many models.
func (p *planner) frame(l Link, models int, price priced) {
	p.short.add(l.Age)
	p.long.add(l.Age)
	if l.Now-p.planned < planEvery || l.Interval == 0 {
		return
	}
	p.summarize(min(l.Now-p.planned, 2*planEvery).Seconds(), l.Price)
	p.planned = l.Now
	var r rates
	if r, p.known = price(p.plan.Model, l); !p.known {
		return
	}
	if p.plan.Delay, p.plan.Cost = p.cheapest(r, l); l.Now-p.reviewed < reviewEvery {
		return
	}
	p.reviewed = l.Now
	toBeat := p.plan.Cost * (1 - switchGain)
	for model := range motion.Model(models) {
		r, _ := price(model, l)
		if delay, cost := p.cheapest(r, l); cost < toBeat-tie {
			p.plan, toBeat = Plan{delay, model, cost}, cost
		}
	}
}

// summarize brings p.older up to date, and lets the histograms fade.
func (p *planner) summarize(elapsed float64, price time.Duration) {
	caution := math.Cbrt(max(1, float64(price)/float64(usualPrice)))
	short, long, sum := shortWeight/p.short.total, caution*longWeight/p.long.total, 0.0
	for i := ageBins - 1; i >= 0; i-- {
		sum += short*p.short.bins[i] + long*p.long.bins[i]
		p.older[i] = sum
	}
	p.short.fade(math.Exp(-elapsed / shortMemory))
	p.long.fade(math.Exp(-elapsed / longMemory))
}

// cheapest returns the delay that costs least, and that cost in seconds.
func (p *planner) cheapest(r rates, l Link) (delay time.Duration, least float64) {
	// The cost of a frame rises in steps with its lead.
	type step struct {
		lead int // in bins
		rise float64
	}
	const softSteps = 4
	var steps [softSteps + len(leads)]step
	all := steps[:0]
	for i := range softSteps {
		all = append(all, step{int(softLead/ageStep) * (2*i + 1) / (2 * softSteps), r[0] / softSteps})
	}
	most := r[0]
	for k := 1; k < len(leads) && time.Duration(leads[k-1])*l.Interval < l.MaxGuess; k++ {
		all, most = append(all, step{int(time.Duration(leads[k-1]) * l.Interval / ageStep), r[k] - r[k-1]}), r[k]
	}
	all = append(all, step{int(l.MaxGuess / ageStep), max(0, 100*l.Price.Seconds()-most)}) // beyond it the picture freezes

	least = math.Inf(1)
	for bin := 0; bin < ageBins && float64(bin)*ageStep.Seconds() < least; bin++ {
		cost := float64(bin) * ageStep.Seconds()
		for _, s := range all {
			cost += s.rise * p.older[min(bin+s.lead, ageBins-1)]
		}
		if cost < least {
			delay, least = time.Duration(bin)*ageStep, cost
		}
	}
	return delay, least
}
