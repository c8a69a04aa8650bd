package motion

import "time"

const (
	// Slots is how many entities of a stream are graded at once.
	Slots = 8
	// gradeSpacing bounds the work: with n slots taken, each is graded at most once in n times this.
	gradeSpacing = 8 * time.Millisecond
	// worstShare is the weight of the least predictable entity, against the mean of all those graded.
	worstShare = 0.4
)

// Grader grades the guesses of a few entities, on behalf of their stream. A
// slot's grades outlast its entity, so that short lives add up. The zero value is empty.
type Grader struct {
	slots [Slots]grades
	taken [Slots]bool
}

// Assign gives a slot to another entity.
func (gr *Grader) Assign(slot int) {
	g := &gr.slots[slot]
	gr.taken[slot], g.count, g.speed = true, 0, 0
}

// Release forgets a slot's grades.
func (gr *Grader) Release(slot int) { gr.taken[slot], gr.slots[slot] = false, grades{} }

// Observe takes the next sample of the entity in a slot.
func (gr *Grader) Observe(slot int, s Sample, interval time.Duration) {
	g, spacing := &gr.slots[slot], time.Duration(0)
	for _, taken := range gr.taken {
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

// MostPredictable returns the slot whose entity says least against guessing.
func (gr *Grader) MostPredictable(m Model) (slot int) {
	least := 0.0
	for i := range gr.slots {
		g, off := &gr.slots[i], 0.0
		if t := &g.byLead[1]; g.believed() {
			off = t.off[int(m)%guessModels] / t.movement
		}
		if i == 0 || off < least {
			slot, least = i, off
		}
	}
	return slot
}

// rates returns those of the stream, or false if nothing has been graded enough.
func (gr *Grader) rates(guess Guess, interval, price time.Duration) (r rates, ok bool) {
	var sum, worst rates
	n := 0.0
	for i := range gr.slots {
		if g := &gr.slots[i]; g.believed() {
			n++
			for k, rate := range g.rates(guess, interval, price) {
				sum[k], worst[k] = sum[k]+rate, max(worst[k], rate)
			}
		}
	}
	for k := range r {
		r[k] = worstShare*worst[k] + (1-worstShare)*sum[k]/max(n, 1)
	}
	return r, n > 0
}
