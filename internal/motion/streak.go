package motion

const (
	// A streak is no luck once it has lasted shortestStreak seconds, and streakRatio times the usual.
	shortestStreak = 2.5
	streakRatio    = 8
)

// streak is a run of good guesses. It shows when an erratic entity has become predictable,
// which fading grades alone would take a minute to.
type streak struct {
	length  float64 // the seconds of movement since a guess was last visibly wrong
	usual   float64 // the fading mean of length
	watched float64 // the seconds behind usual
}

// tooLong takes some seconds of movement, and reports whether the streak has just become too long for luck.
func (c *streak) tooLong(wrong bool, movement float64) bool {
	if c.length += movement; wrong {
		c.length = 0
	}
	if c.length > max(shortestStreak, streakRatio*c.usual) {
		c.usual = c.length
		return true
	}
	// The streak under way must not raise the bar as fast as it nears it.
	if c.watched = min(c.watched+movement, gradeMemory); c.watched > 0 {
		c.usual += (min(c.length, c.usual+shortestStreak/streakRatio) - c.usual) * min(movement/c.watched, 1)
	}
	return false
}
