// Package prediction has the parts of a predictor that know nothing of streams.
//
// A [Schedule] says how many ticks each of the game's Updates runs, so that the
// client keeps the right distance ahead of the server; [Lead] and [Surplus]
// measure that distance. A [Track] is one entity's state at each recent tick. A
// [Cursor] moves evenly through the ticks for drawing, and a [Handover] fades an
// entity between the delayed picture and the predicted one.
package prediction

import "time"

// StandInRepeat is how long a server's stand-ins repeat the last input, by default.
const StandInRepeat = 200 * time.Millisecond

// Hitch is the longest pause between two Updates that a game loop makes up for.
// Ebitengine drops the ticks of a longer one.
func Hitch(tick time.Duration) time.Duration { return max(100*time.Millisecond, 5*tick) }

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
