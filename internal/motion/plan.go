package motion

import (
	"math"
	"time"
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
	// The view slows down while it is brakeLead into a guess that costs more than brakeRate.
	brakeLead = 3 * time.Millisecond
	brakeRate = 0.05
	// switchGain is the share of the cost that another model must save.
	switchGain = 0.02
)

// Link is what a planner is told in each frame.
type Link struct {
	Now      time.Duration // local time
	Age      time.Duration // of the newest snapshot, beyond the quickest transit
	Lead     time.Duration // how far past that snapshot the frame is drawn
	Interval time.Duration // between snapshots
	Price    time.Duration // the lag that 1% of wrong movement is worth
	MaxGuess time.Duration
	Still    bool // the server is paused, so Age says nothing of the link
}

// Plan is how a stream is best drawn.
type Plan struct {
	Delay time.Duration
	Guess Guess
	Cost  float64 // in seconds of lag; the less predictable the stream, the more
}

// Planner chooses how far back a stream is drawn, and by which model. A delay
// costs its own length in lag. In the frames whose newest snapshot is older than
// the delay, it also costs what the grader says of guessing by the difference.
// The zero value is ready to use.
type Planner struct {
	Grader Grader

	short, long       ages
	planned, reviewed time.Duration
	older             [ageBins]float64 // the share of frames whose age is in each bin or beyond

	plan  Plan
	rates rates // of its guess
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

// Plan takes a frame, and returns what to aim for, or false until guesses have been graded.
func (p *Planner) Plan(l Link) (plan Plan, ok bool) {
	if l.Still {
		return p.plan, p.known
	}
	p.short.add(l.Age)
	p.long.add(l.Age)
	if l.Now-p.planned >= planEvery && l.Interval > 0 {
		p.summarize(seconds(min(l.Now-p.planned, 2*planEvery)), l.Price)
		p.planned = l.Now
		if p.rates, p.known = p.Grader.rates(p.plan.Guess, l.Interval, l.Price); p.known {
			p.choose(l)
		}
	}
	// While a costly guess runs on, slowing down shortens it for nothing.
	if plan = p.plan; l.Lead > brakeLead && p.rates[leadIndex(l.Lead, l.Interval)] > brakeRate {
		plan.Delay = max(plan.Delay, l.Age)
	}
	return plan, p.known
}

func leadIndex(lead, interval time.Duration) (k int) {
	for k < len(leads)-1 && lead > time.Duration(leads[k])*interval {
		k++
	}
	return k
}

// summarize brings p.older up to date, and lets the histograms fade.
func (p *Planner) summarize(elapsed float64, price time.Duration) {
	caution := math.Cbrt(max(1, float64(price)/float64(usualPrice)))
	short, long, sum := shortWeight/p.short.total, caution*longWeight/p.long.total, 0.0
	for i := ageBins - 1; i >= 0; i-- {
		sum += short*p.short.bins[i] + long*p.long.bins[i]
		p.older[i] = sum
	}
	p.short.fade(math.Exp(-elapsed / shortMemory))
	p.long.fade(math.Exp(-elapsed / longMemory))
}

func (p *Planner) choose(l Link) {
	if p.plan.Delay, p.plan.Cost = p.cheapest(p.rates, l); l.Now-p.reviewed < reviewEvery {
		return
	}
	p.reviewed = l.Now
	toBeat := p.plan.Cost * (1 - switchGain)
	for guess := range Guess(guessModels) {
		rates, _ := p.Grader.rates(guess, l.Interval, l.Price)
		if delay, cost := p.cheapest(rates, l); cost < toBeat {
			p.plan, p.rates, toBeat = Plan{delay, guess, cost}, rates, cost
		}
	}
}

// cheapest returns the delay that costs least, and that cost in seconds.
func (p *Planner) cheapest(r rates, l Link) (delay time.Duration, least float64) {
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
	all = append(all, step{int(l.MaxGuess / ageStep), max(0, 100*seconds(l.Price)-most)}) // beyond it the picture freezes

	least = math.Inf(1)
	for bin := 0; bin < ageBins && float64(bin)*seconds(ageStep) < least; bin++ {
		cost := float64(bin) * seconds(ageStep)
		for _, s := range all {
			cost += s.rise * p.older[min(bin+s.lead, ageBins-1)]
		}
		if cost < least {
			delay, least = time.Duration(bin)*ageStep, cost
		}
	}
	return delay, least
}
