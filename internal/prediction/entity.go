package prediction

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

// never is later than any tick.
const never = math.MaxInt

// rules are what the entities of one player or group share.
type rules[S any] struct {
	sim    *Simulation
	stream *Stream[S]
	same   func(a, b S) bool
	keep   func(server, predicted S) S // may be nil
}

// hasNaN reports whether a state differs from itself.
func (r *rules[S]) hasNaN(s S) bool {
	if same, ok := equal(s, s); ok {
		return !same
	}
	return !r.same(s, s)
}

// entity is one predicted entity, the player's or a group's: its state at each
// recent tick, and the server's newest, which is the basis for the later ones.
//
// The small fields come first, so that a replay reads few cache lines.
type entity[S any] struct {
	rules      *rules[S]
	past       []S // by tick, in a ring
	born, died int // the first tick at which it exists, and the first at which it does not
	basisTick  int
	checked    int // basisTick, at the end of the last replay

	// Of the basis's snapshot, if there has been one:
	time            time.Duration
	heard           bool
	life, teleports uint8
	change          change // that it brings, until a replay has taken it

	present bool
	compare bool // before is a prediction of the same path as state

	state    S // of the tick being simulated, or else of the newest
	basis    S
	replaced S // what had been predicted for basisTick
	before   S // state, before the replay

	picture  picture[S]
	handover handover
}

// change is how a server's state follows from the one before.
type change uint8

const (
	moved change = iota
	teleported
	reborn
)

// reset makes it an entity that the server has said nothing of, on the predicted timeline.
func (e *entity[S]) reset(rules *rules[S]) {
	if e.past == nil {
		e.past = make([]S, rules.sim.history)
	}
	*e = entity[S]{rules: rules, past: e.past, born: never, died: never, basisTick: never}
	e.handover.finish(true)
}

func (e *entity[S]) at(tick int) *S { return &e.past[tick&(len(e.past)-1)] }

// hear takes the server's state for a tick, unless it has a NaN. Each replay through that tick then uses it.
func (e *entity[S]) hear(r *store.Record[S], at time.Duration, tick int) change {
	if !e.rules.same(r.State, r.State) && e.rules.hasNaN(r.State) { // a NaN in a field that the game compares
		if at != e.time {
			e.rules.sim.drop("the state of entity %d at %v has a NaN, and is left out of prediction", r.ID, at)
		}
		e.time = at
		return moved
	}
	how := moved
	switch {
	case e.heard && r.Life != e.life:
		how = reborn
	case e.heard && r.Teleports != e.teleports:
		how = teleported
	}
	e.heard, e.time = true, at
	e.life, e.teleports = r.Life, r.Teleports
	e.basis, e.basisTick = r.State, tick
	e.change = max(e.change, how)
	return how
}

// begin makes the entity exist from a tick on.
func (e *entity[S]) begin(tick int, state S) {
	e.state, e.present = state, true
	e.born, e.died = tick, never
}

// end makes the entity gone from a tick on.
func (e *entity[S]) end(tick int) { e.present, e.died = false, tick }

// rewind begins a replay from a tick.
func (e *entity[S]) rewind(tick int) {
	e.before, e.compare = e.state, e.present
	e.present = e.born <= tick && tick < e.died
	if e.born > tick {
		e.born = never
	}
	if e.died > tick {
		e.died = never
	}
	if tick == e.basisTick {
		e.takeBasis(e.at(tick))
		*e.at(tick) = e.state
	} else {
		e.state = *e.at(tick)
	}
}

// takeBasis puts the server's state in place of the one predicted for its tick.
func (e *entity[S]) takeBasis(predicted *S) {
	e.replaced = *predicted
	switch keep := e.rules.keep; {
	case !e.present || e.change == reborn:
		e.replaced = e.basis
		e.begin(e.basisTick, e.basis)
	case keep != nil && !e.rules.hasNaN(e.replaced):
		e.state = keep(e.basis, e.replaced)
	default:
		e.state = e.basis
	}
	if e.change != moved {
		e.change, e.compare = moved, false
	}
}

// last is the newest state that the entity had, before a replay that may have undone it.
func (e *entity[S]) last() S {
	if e.born == never {
		return e.before
	}
	return e.state
}

// outcome is what a replay did to the newest states.
type outcome struct {
	corrected bool
	size      float64 // the furthest that an entity with a position moved
	jumped    bool    // the player did, so nothing is eased
}

// settle ends a replay, and tells the picture what it did. With snap, a
// correction is not eased. It reports whether the entity jumped.
func (e *entity[S]) settle(snap bool) (jumped bool) {
	r, p := e.rules, &e.picture
	// A jump that the server had yet to confirm may be what a correction undoes or moves.
	snap = snap || p.since > e.checked
	newBasis := e.heard && e.basisTick != e.checked
	if newBasis {
		e.checked = e.basisTick
	}
	if !e.present {
		return false
	}
	corrected := e.compare && !r.same(e.before, e.state)
	if o := &r.sim.outcome; corrected && (r.stream.Riders == nil || !e.sameWhenSeated()) {
		o.corrected = true
		if position := r.stream.Position; position != nil {
			if size := distance(position.Get(&e.before), position.Get(&e.state)); size > o.size && size <= math.MaxFloat64 {
				o.size = size
			}
		}
	}
	if !e.compare || corrected && snap {
		e.jump()
		return true
	}
	p.replayed = true
	p.corrected = p.corrected || corrected
	if e.checked > r.sim.newest-2*maxLag && (corrected || newBasis) {
		e.keepCorrection(corrected)
	}
	return false
}

// sameWhenSeated reports whether a replay changed only what the entity's carrier decides.
func (e *entity[S]) sameWhenSeated() bool {
	riders := e.rules.stream.Riders
	return e.rules.same(riders.Seated(e.before), riders.Seated(e.state))
}
