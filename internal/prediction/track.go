package prediction

import "math"

// Never is later than any tick.
const Never = math.MaxInt

// Track is one entity's state at each recent tick.
type Track[S any] struct {
	// State is that of the tick being simulated, or else of the newest.
	State   S
	Present bool
	// Born is the first tick at which the entity exists, and Died the first at which it does not.
	Born, Died int

	past      []S // by tick, in a ring
	basisTick int
	rules     *Rules[S]

	basis    S      // the server's state, from which later ticks are replayed
	change   Change // that basis brings, until a replay has taken it
	replaced S      // what had been predicted for basisTick
	before   S      // State, before a replay
	compare  bool   // before is a prediction of the same path as State

	picture picture[S]
}

// Change is how a server's state follows from the one before.
type Change uint8

// The changes, from the least.
const (
	Moved Change = iota
	Teleported
	Reborn
)

// Reset empties the track, and gives it room for so many ticks, which must be a power of two.
func (t *Track[S]) Reset(rules *Rules[S], ticks int) {
	if t.past == nil {
		t.past = make([]S, ticks)
	}
	*t = Track[S]{rules: rules, past: t.past, Born: Never, Died: Never, basisTick: Never}
}

func (t *Track[S]) at(tick int) *S { return &t.past[tick&(len(t.past)-1)] }

// SetBasis gives the state that the server had at a tick. Each replay through that tick takes it.
func (t *Track[S]) SetBasis(tick int, state *S, change Change) {
	t.basis, t.basisTick, t.change = *state, tick, max(t.change, change)
}

// Begin makes the entity exist from a tick on.
func (t *Track[S]) Begin(tick int, state S) {
	t.State, t.Present, t.Born, t.Died = state, true, tick, Never
}

// End makes the entity gone from a tick on.
func (t *Track[S]) End(tick int) { t.Present, t.Died = false, tick }

// Rewind begins a replay from a tick.
func (t *Track[S]) Rewind(tick int) {
	t.before, t.compare = t.State, t.Present
	t.Present = t.Born <= tick && tick < t.Died
	if t.Born > tick {
		t.Born = Never
	}
	if t.Died > tick {
		t.Died = Never
	}
	if tick == t.basisTick {
		t.takeBasis(t.at(tick))
		t.Save(tick)
	} else {
		t.State = *t.at(tick)
	}
}

// Record keeps the state that a step has left for a tick, or the server's if it has one.
func (t *Track[S]) Record(tick int) {
	if tick == t.basisTick {
		t.takeBasis(&t.State)
	}
	t.Save(tick)
}

// Save is Record for a tick that is not the basis's. Unlike Record, it is inlined.
func (t *Track[S]) Save(tick int) { t.past[tick&(len(t.past)-1)] = t.State }

// takeBasis puts the server's state in place of the one predicted for its tick.
func (t *Track[S]) takeBasis(predicted *S) {
	t.replaced = *predicted
	switch keep := t.rules.Keep; {
	case !t.Present || t.change == Reborn:
		t.replaced = t.basis
		t.Begin(t.basisTick, t.basis)
	case keep != nil && !t.rules.hasNaN(t.replaced):
		t.State = keep(t.basis, t.replaced)
	default:
		t.State = t.basis
	}
	if t.change != Moved {
		t.Snap(t.basisTick)
		t.change, t.compare = Moved, false
	}
}

// Last is the newest state that the entity had: State, unless a replay has undone it.
func (t *Track[S]) Last() S {
	if t.Born == Never {
		return t.before
	}
	return t.State
}

// Settle ends a replay. If that has changed the newest state, it returns what that had been, and otherwise nil.
func (t *Track[S]) Settle(newest int) (was *S) {
	if !t.compare || !t.Present || t.rules.Same(t.before, t.State) {
		return nil
	}
	t.picture.jumped = true
	if t.basisTick != Never && t.basisTick > newest-2*MaxLag {
		t.picture.correction = correction[S]{t.basisTick, t.replaced, *t.at(t.basisTick)}
	}
	return &t.before
}
