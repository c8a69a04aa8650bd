package timeline

import (
	"math"
	"time"
)

// adaptive aims for the delay that is exceeded as rarely as the price justifies.
type adaptive struct {
	price, delay, at time.Duration
	seen             float64
	counts           [256]float64
}

func newAdaptive(price time.Duration) adaptive {
	return adaptive{price: price, delay: 100 * time.Millisecond}
}

func (a *adaptive) observe(at, need time.Duration) {
	const bin = 4 * time.Millisecond
	dt := min(at-a.at, time.Second).Seconds()
	keep := math.Exp(-dt / 20)
	a.at, a.seen = at, a.seen*keep+dt
	for i := range a.counts {
		a.counts[i] *= keep
	}
	a.counts[min(max(need/bin, 0), 255)]++
	i, sum := 255, 0.0
	for ; i > 0; i-- {
		if sum += a.counts[i]; sum > a.seen/(100*a.price.Seconds()) {
			break
		}
	}
	a.delay = time.Duration(i+1) * bin
}
