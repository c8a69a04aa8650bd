// Package prediction runs the player, and what they touch, ahead of the server,
// and rolls them back when the server disagrees.
//
// A [Simulation] counts ticks and does the one rollback: it rewinds each entity
// to the server's state, and runs the game's step again for every tick since. A
// [Player] gives it that step, the inputs and the controlled entity. A [Group]
// adds entities and spawns, [Effects] hear what the step announces, and [Targets]
// keep what was on screen for each input.
//
// The ticks follow the server's clock. A schedule says how many each Update runs,
// steered by the lead of inputs at a server that stands in for missing ones, or by
// their surplus at one that waits.
//
// What is drawn never feeds back into that. A cursor moves evenly through the
// ticks, each entity's picture eases its corrections, and a handover fades it
// between the delayed timeline and the predicted one.
//
// It all belongs to the game's goroutine, unless a method says otherwise.
package prediction

import "time"

// StandInRepeat is how long a server's stand-ins repeat the last input, by default.
const StandInRepeat = 200 * time.Millisecond

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
