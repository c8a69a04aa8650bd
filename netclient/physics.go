package netclient

import "github.com/netlerp/netlerp/internal/motion"

// Physics tells the library how the entities of a stream move in the game's
// level. Either function may be nil. Declare it once, and give the same value to
// the clients' [Stream.SetPhysics] and to the server's compensator.
//
// Both functions must depend only on their arguments and on the level, and
// must change neither. They are called on the game's goroutine, with no lock held.
// On a map that wraps, Slide may be asked for a place beyond the edge.
type Physics[S any] struct {
	// Slide moves a body from a free place towards another, as far as the level
	// lets it go. It returns to, with its position set to where the body ends up.
	// No curve, guess or correction is then drawn inside a solid.
	Slide func(from, to S) S
	// Step returns the state one tick later, had the last input stayed as it was.
	// It becomes one more way to guess, and is used while its guesses are the best.
	Step func(S) S
	// Rate is the ticks in a second, for Step. The default is 60.
	Rate float64
}

// SetPhysics tells a stream about the level. The picture uses it if the stream
// has a position too; see [SetPosition]. Call it on the game's goroutine, and
// again if the level is replaced.
func (s *Stream[S]) SetPhysics(physics Physics[S]) {
	s.shared.Slide = physics.Slide
	s.player.SetPhysics(motion.Physics[S](physics))
}
