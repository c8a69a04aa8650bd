package autodelay

import (
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

const (
	// slots is how many entities of a stream are graded at once.
	slots = 8
	// gradeSpacing bounds the work: with n slots taken, each is graded at most once in n times this.
	gradeSpacing = 16 * time.Millisecond
	// slotTerm is how long an entity is graded before a more telling one may take
	// its slot, and how long an empty slot keeps its grades.
	slotTerm = 1500 * time.Millisecond
	// searchLimit is how many entities are looked at to fill one slot.
	searchLimit = 64
)

// slot grades one entity at a time. Its grades outlast the entity, so that short lives add up.
type slot[S any] struct {
	grades
	taken  bool
	life   store.Life
	trail  trail[S]
	read   time.Duration // the time of the last snapshot read
	graded time.Duration // and of the last sample graded
}

// Grade grades the snapshots that have come, up to the newest. It runs the game's functions.
func (a *Advisor[S]) Grade(newest, interval time.Duration) {
	if newest == a.newest {
		return
	}
	a.newest = newest
	var spacing time.Duration
	for i := range a.slots {
		s := &a.slots[i]
		if life, ok := a.queue.Remote(s.life.ID); !s.taken || !ok || life != s.life {
			a.refill(s)
		}
		if s.taken {
			spacing += gradeSpacing
		}
	}
	for i := range a.slots {
		if s := &a.slots[i]; s.taken {
			a.follow(s, interval, spacing)
		}
	}
	if (newest - a.rotated).Abs() >= slotTerm {
		a.rotate()
	}
}

// follow grades the new samples of a slot's entity.
func (a *Advisor[S]) follow(s *slot[S], interval, spacing time.Duration) {
	a.samples = a.queue.AppendSamples(a.samples[:0], s.life, s.read)
	for i := range a.samples {
		sample := &a.samples[i]
		if s.read = sample.Time; s.trail.count == 0 {
			s.graded = sample.Time
		}
		if s.trail.extend(a.sampler, sample) && interval > 0 && sample.Time-s.graded >= spacing {
			a.grade(s, interval)
		}
	}
}

// refill finds another entity for a slot that has none.
func (a *Advisor[S]) refill(s *slot[S]) {
	s.taken = false
	if life, ok := a.candidate(); ok {
		a.assign(s, life)
	} else if (a.newest - s.read).Abs() > slotTerm {
		s.grades = grades{}
	}
}

// rotate replaces the graded entity whose guesses were best, if it can by the
// one that was drawn most wrongly. So the least predictable entities stay.
func (a *Advisor[S]) rotate() {
	life, ok := a.queue.Remote(a.worst.id)
	if a.worst.travel == 0 || !ok || a.isGraded(life.ID) {
		life, ok = a.candidate()
	}
	a.rotated, a.worst.travel = a.newest, 0
	if !ok {
		return
	}
	best, model := &a.slots[0], a.planner.plan.Model
	for i := range a.slots {
		if a.slots[i].meanError(model) < best.meanError(model) {
			best = &a.slots[i]
		}
	}
	best.grades = grades{}
	a.assign(best, life)
}

func (a *Advisor[S]) assign(s *slot[S], life store.Life) {
	s.taken, s.life = true, life
	s.read = a.newest - 1
	s.trail.count, s.trail.speed = 0, 0
}

func (a *Advisor[S]) isGraded(id store.ID) bool {
	for i := range a.slots {
		if a.slots[i].taken && a.slots[i].life.ID == id {
			return true
		}
	}
	return false
}

// candidate returns the next entity that has no slot. It prefers one that has lately moved.
func (a *Advisor[S]) candidate() (found store.Life, ok bool) {
	for tried, entities := 0, 1; tried < min(entities, searchLimit); tried++ {
		a.searched++
		life, remote, of := a.queue.Nth(a.searched)
		if entities = of; !remote || a.isGraded(life.ID) {
			continue
		}
		found, ok = life, true
		a.samples = a.queue.AppendSamples(a.samples[:0], life, a.newest-longestGap)
		if n := len(a.samples); n > 1 && a.sampler.Distance(&a.samples[n-2].State, &a.samples[n-1].State) > 0 {
			break
		}
	}
	return found, ok
}
