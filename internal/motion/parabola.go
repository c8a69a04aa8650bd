package motion

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// parabola is a fit by least squares, in which older points weigh less. The
// result is a weighted sum of the places. The weights depend only on the times,
// which the entities of a stream share, so they are kept from one run to the next.
type parabola struct {
	memory           float64 // the weight of a point against the next
	count            int
	ages             [components.Capacity]time.Duration // before the last point
	velocity, square [components.Capacity]float64
}

// through returns the coefficients at the last point of a run of three or more.
func (p *parabola) through(s run, memory float64) (velocity, square Vec) {
	last := &s[len(s)-1]
	same := p.count == len(s) && p.memory == memory
	for i := range s {
		age := last.time - s[i].time
		same = same && p.ages[i] == age
		p.ages[i] = age
	}
	if !same {
		p.count, p.memory = len(s), memory
		p.weigh()
	}
	for i := range len(s) - 1 {
		place := s[i].place.sub(last.place)
		velocity = velocity.add(place.scale(p.velocity[i]))
		square = square.add(place.scale(p.square[i]))
	}
	return velocity, square
}

func (p *parabola) weigh() {
	var sums [5]float64 // of the weighted powers of time
	for i, w := p.count-1, 1.0; i >= 0; i, w = i-1, times(w, p.memory) {
		for k, power := 0, w; k < len(sums); k, power = k+1, times(power, -seconds(p.ages[i])) {
			sums[k] += power
		}
	}
	// Taking out the constant term leaves two normal equations.
	mean1, mean2 := sums[1]/sums[0], sums[2]/sums[0]
	a := sums[2] - times(sums[1], mean1)
	b := sums[3] - times(sums[1], mean2)
	c := sums[4] - times(sums[2], mean2)
	determinant := times(a, c) - times(b, b)
	for i, w := p.count-1, 1.0; i >= 0; i, w = i-1, times(w, p.memory) {
		t := -seconds(p.ages[i])
		first, second := times(w, t-mean1), times(w, times(t, t)-mean2)
		if p.square[i] = 0; determinant > 0 {
			p.square[i] = (times(second, a) - times(first, b)) / determinant
		}
		p.velocity[i] = (first - times(p.square[i], b)) / a
	}
}
