package prediction

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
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

// unusable reports whether a state has a NaN in a field that the game compares.
func (r *rules[S]) unusable(s *S) bool { return !r.same(*s, *s) && r.hasNaN(*s) }

// entity is one predicted entity, the player's or a group's: its state at each
// recent tick, and the server's newest, which is the basis for the later ones.
type entity[S any] struct {
	state      S // of the tick being simulated, or else of the newest
	present    bool
	born, died int // the first tick at which it exists, and the first at which it does not
	past       []S // by tick, in a ring
	rules      *rules[S]

	basis     S
	basisTick int
	checked   int    // basisTick, at the end of the last replay
	change    change // that basis brings, until a replay has taken it

	// Of the basis's snapshot, if there has been one:
	heard           bool
	time            time.Duration
	life, teleports uint8

	// During a replay:
	replaced S    // what had been predicted for basisTick
	before   S    // state, as it was
	compare  bool // before is a prediction of the same path as state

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
func (e *entity[S]) hear(r *playback.Record[S], at time.Duration, tick int) change {
	if e.rules.unusable(&r.State) {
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
		e.save(tick)
	} else {
		e.state = *e.at(tick)
	}
}

// record keeps the state that a step has left for a tick, or the server's if it has one.
func (e *entity[S]) record(tick int) {
	if tick == e.basisTick {
		e.takeBasis(&e.state)
	}
	e.save(tick)
}

// save is record for a tick that is not the basis's. Unlike record, it is inlined.
func (e *entity[S]) save(tick int) { e.past[tick&(len(e.past)-1)] = e.state }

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
	// A jump that the server had yet to confirm may be what a correction undoes or moves.
	jumpInDoubt := e.picture.since > e.checked
	newBasis := e.basisTick != never && e.basisTick != e.checked
	if newBasis {
		e.checked = e.basisTick
	}
	if !e.present {
		return false
	}
	corrected := e.compare && !e.rules.same(e.before, e.state)
	if corrected && !e.sameWhenSeated() {
		o := &e.rules.sim.outcome
		o.corrected = true
		o.size = max(o.size, e.rules.stream.apart(&e.before, &e.state))
	}
	if !e.compare || corrected && (jumpInDoubt || snap) {
		e.jump()
		return true
	}
	e.noteReplay(corrected, newBasis)
	return false
}

// sameWhenSeated reports whether a replay changed only what the entity's carrier decides.
func (e *entity[S]) sameWhenSeated() bool {
	riders := e.rules.stream.Riders
	return riders != nil && e.rules.same(riders.Seated(e.before), riders.Seated(e.state))
}
