package motion

import "time"

const (
	// Seats is how many entities of a stream are graded at once.
	Seats = 8
	// gradeSpacing bounds the work: with n seats taken, each is graded at most once in n times this.
	gradeSpacing = 8 * time.Millisecond
	// worstShare is the weight of the least predictable entity, against the mean of the panel.
	worstShare = 0.4
)

// Panel grades the guesses of a few entities, on behalf of their stream. A
// seat's grades outlast its entity, so that short lives add up. The zero value is empty.
type Panel struct {
	seats [Seats]grades
	taken [Seats]bool
}

// Seat gives a seat to another entity.
func (p *Panel) Seat(seat int) {
	g := &p.seats[seat]
	p.taken[seat], g.count, g.speed = true, 0, 0
}

// Vacate forgets a seat's grades.
func (p *Panel) Vacate(seat int) { p.taken[seat], p.seats[seat] = false, grades{} }

// Observe takes the next sample of the entity in a seat.
func (p *Panel) Observe(seat int, s Sample, interval time.Duration) {
	g, spacing := &p.seats[seat], time.Duration(0)
	for _, taken := range p.taken {
		if taken {
			spacing += gradeSpacing
		}
	}
	if g.count == 0 {
		g.graded = s.Time
	}
	if g.observe(s) && interval > 0 && s.Time-g.graded >= spacing {
		g.grade(interval)
	}
}

// Dullest returns the seat whose entity says least against guessing.
func (p *Panel) Dullest(m Model) (seat int) {
	least := 0.0
	for i := range p.seats {
		g, off := &p.seats[i], 0.0
		if t := &g.byLead[1]; g.believed() {
			off = t.off[int(m)%guessModels] / t.movement
		}
		if i == 0 || off < least {
			seat, least = i, off
		}
	}
	return seat
}

// rates returns those of the whole panel, or false if nothing has been graded enough.
func (p *Panel) rates(model int, interval, price time.Duration) (r rates, ok bool) {
	var sum, worst rates
	n := 0.0
	for i := range p.seats {
		if g := &p.seats[i]; g.believed() {
			n++
			for k, rate := range g.rates(model, interval, price) {
				sum[k], worst[k] = sum[k]+rate, max(worst[k], rate)
			}
		}
	}
	for k := range r {
		r[k] = worstShare*worst[k] + (1-worstShare)*sum[k]/max(n, 1)
	}
	return r, n > 0
}
