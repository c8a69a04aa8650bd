package autodelay

const (
	// A streak is no luck once it has lasted shortestStreak seconds, and streakRatio times the usual.
	shortestStreak = 2.5
	streakRatio    = 8
)

// streak is a run of good guesses. It shows that an erratic entity has become
// predictable, which fading grades alone would take a minute to show.
type streak struct {
	length  float64 // the seconds of movement since a guess was last visibly wrong
	usual   float64 // the fading mean of length
	watched float64 // the seconds behind usual
}

// tooLong takes some seconds of movement, and reports whether the streak has just become too long for luck.
func (s *streak) tooLong(wrong bool, movement float64) bool {
	if s.length += movement; wrong {
		s.length = 0
	}
	if s.length > max(shortestStreak, streakRatio*s.usual) {
		s.usual = s.length
		return true
	}
	// The streak under way must not raise the bar as fast as it nears it.
	if s.watched = min(s.watched+movement, gradeMemory); s.watched > 0 {
		s.usual += (min(s.length, s.usual+shortestStreak/streakRatio) - s.usual) * min(movement/s.watched, 1)
	}
	return false
}
