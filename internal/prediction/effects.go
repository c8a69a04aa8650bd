package prediction

import (
	"slices"
	"time"
)

const (
	// maxEffects is how many effects of one type a tick may announce.
	maxEffects = 64
	// effectSlip is how far a correction may move an effect in time, and leave it the same effect.
	effectSlip = 300 * time.Millisecond
)

// effectLog is Effects of any type.
type effectLog interface {
	// rewind takes back the effects after a tick, until the replay announces them again.
	rewind(tick int)
	// doubt opens the effects of the ticks just acknowledged, for the server's state was not the predicted one.
	doubt()
	clear()
}

// Effects passes on what a step announces, once however often the step is run.
//
// It keeps the effects that it has played. A rollback opens those that it goes
// back over, and each announcement claims the nearest open one that matches.
// One that claims none is new, and one that stays open has been undone.
type Effects[E any] struct {
	sim        *Simulation
	match      func(a, b E) bool
	play, undo func(E) // undo may be nil

	played []effect[E]
	due    outbox[effectNotice[E]]
	swept  int // the newest tick, when played was last looked over

	countedTick, count int // of announcements, in this run of a tick
}

type effect[E any] struct {
	value  E
	tick   int
	reach  int // how many ticks it may move
	status effectStatus
	// moved says that a new tick has claimed it. It is not doubted again, or
	// under steady corrections it would stand for each of its successors.
	moved bool
}

type effectStatus uint8

const (
	announced effectStatus = iota // the prediction has it
	doubted                       // open: the server may have had it, or be yet to
	takenBack                     // open: it has not happened, or not yet
)

type effectNotice[E any] struct {
	value  E
	undone bool
}

// NewEffects adds a type of effect to a simulation.
func NewEffects[E any](sim *Simulation, match func(a, b E) bool, play, undo func(E)) *Effects[E] {
	e := &Effects[E]{sim: sim, match: match, play: play, undo: undo}
	sim.effects = append(sim.effects, e)
	sim.notices = append(sim.notices, e.notify)
	return e
}

// Emit announces an effect of the tick that is being simulated. Outside a step it plays at once.
func (e *Effects[E]) Emit(value E) {
	sim := e.sim
	switch {
	case !sim.stepping:
		e.play(value)
	case sim.retracting:
		e.retract(value)
	case e.admit():
		if open := e.nearestOpen(value); open != nil {
			open.moved = open.moved || !sim.replaying
			open.tick, open.status = sim.at, announced
		} else {
			e.add(value)
		}
	}
}

// admit counts an announcement against the limit of its tick.
func (e *Effects[E]) admit() bool {
	if e.countedTick != e.sim.at {
		e.countedTick, e.count = e.sim.at, 0
	}
	if e.count++; e.count > maxEffects && !e.sim.replaying {
		e.sim.drop("an effect was dropped: a tick may announce %d of one type", maxEffects)
	}
	return e.count <= maxEffects
}

// nearestOpen returns the open effect that matches value and is within reach of this tick, or nil.
func (e *Effects[E]) nearestOpen(value E) (found *effect[E]) {
	least := never
	for i := range e.played {
		p := &e.played[i]
		if d := ticksApart(p.tick, e.sim.at); p.status != announced && d <= p.reach && d < least && e.match(p.value, value) {
			found, least = p, d
		}
	}
	return found
}

func ticksApart(a, b int) int { return max(a-b, b-a) }

// add plays a new effect. One that repeats, such as a footstep, reaches only
// half way to its neighbours, so that it is not taken for them.
func (e *Effects[E]) add(value E) {
	slip := e.sim.ticksIn(effectSlip)
	added := effect[E]{value: value, tick: e.sim.at, reach: slip}
	for i := range e.played {
		p := &e.played[i]
		if d := ticksApart(p.tick, added.tick); d > 0 && d < 2*slip && e.match(p.value, value) {
			p.reach = min(p.reach, d/2)
			added.reach = min(added.reach, d/2)
		}
	}
	e.played = append(e.played, added)
	e.due.put(effectNotice[E]{value: value})
}

// retract takes back the latest effect that matches value, of those just acknowledged.
func (e *Effects[E]) retract(value E) {
	for i := range slices.Backward(e.played) {
		if p := &e.played[i]; e.justAcknowledged(p) && p.status != takenBack && e.match(p.value, value) {
			p.status = takenBack
			return
		}
	}
}

func (e *Effects[E]) rewind(tick int) {
	e.countedTick = never
	for i := range e.played {
		if p := &e.played[i]; p.tick > tick {
			p.status = takenBack
		}
	}
}

func (e *Effects[E]) doubt() {
	for i := range e.played {
		if p := &e.played[i]; e.justAcknowledged(p) && p.status == announced && !p.moved {
			p.status = doubted
		}
	}
}

func (e *Effects[E]) justAcknowledged(p *effect[E]) bool {
	return p.tick > e.sim.lastBase && p.tick <= e.sim.base
}

func (e *Effects[E]) clear() { e.played = e.played[:0] }

// notify plays the new effects, and undoes those that can no longer be claimed.
func (e *Effects[E]) notify() {
	if sim := e.sim; e.swept != sim.newest {
		e.swept = sim.newest
		forgotten := sim.newest - sim.backlog - 2*sim.ticksIn(effectSlip)
		e.played = slices.DeleteFunc(e.played, func(p effect[E]) bool {
			undone := p.status == takenBack && p.tick+p.reach < sim.newest
			if undone && e.undo != nil {
				e.due.put(effectNotice[E]{p.value, true})
			}
			return undone || p.tick < forgotten
		})
	}
	for notice, ok := e.due.take(); ok; notice, ok = e.due.take() {
		if notice.undone {
			e.undo(notice.value)
		} else {
			e.play(notice.value)
		}
	}
}
