package motion

const (
	// A calm is no luck once it has lasted shortestCalm seconds, and calmRatio times the usual.
	shortestCalm = 2.5
	calmRatio    = 8
)

// calm notices when an entity that used to be erratic has stopped being so,
// which fading grades alone would take a minute to.
type calm struct {
	length  float64 // the seconds of movement since a guess was last visibly wrong
	usual   float64 // the fading mean of length
	watched float64 // the seconds behind usual
}

// tooLong takes some seconds of movement, and reports whether the calm has just become too long for luck.
func (c *calm) tooLong(wrong bool, movement float64) bool {
	if c.length += movement; wrong {
		c.length = 0
	}
	if c.length > max(shortestCalm, calmRatio*c.usual) {
		c.usual = c.length
		return true
	}
	// The calm under way must not raise the bar as fast as it nears it.
	if c.watched = min(c.watched+movement, gradeMemory); c.watched > 0 {
		c.usual += (min(c.length, c.usual+shortestCalm/calmRatio) - c.usual) * min(movement/c.watched, 1)
	}
	return false
}
