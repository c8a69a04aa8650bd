package motion

import (
	"math"
	"time"
)

const (
	// longestFade is the most time for which a wrong guess shows.
	longestFade = 500 * time.Millisecond
	// fadeAtRest is the most that is left of one along an axis on which the entity has stopped.
	fadeAtRest = 200 * time.Millisecond
	// maxCorrections is more than a [Log] can account for.
	maxCorrections = LogEntries - history + 2
	// A correction fades over shortestFade, in seconds, plus fadeRatio times as long
	// as the entity takes to travel that far, so that it changes the speed very little.
	shortestFade = 0.035
	fadeRatio    = 14
)

// correction is an offset that fades evenly. It must end, where a half-life
// would not, for the picture to depend on recent snapshots alone.
type correction struct {
	start, end time.Duration
	rate       Vec // the offset is this times the seconds left
}

// corrections are those of one entity, oldest first.
type corrections struct {
	count int
	list  [maxCorrections]correction
}

// add takes an offset that the entity would travel in so many seconds.
func (c *corrections) add(start time.Duration, offset Vec, travel float64, longest time.Duration) {
	if c.count == len(c.list) {
		c.count = copy(c.list[:], c.list[1:])
	}
	fade := longest
	if wanted := shortestFade + fadeRatio*travel; wanted < seconds(longest) {
		fade = time.Duration(wanted * 1e9)
	}
	c.list[c.count] = correction{start, start + fade, offset.scale(1 / seconds(fade))}
	c.count++
}

// hasten shortens those that lie along an axis on which the entity's last step
// was none. It is then in a floor or a wall, where a slow return shows.
func (c *corrections) hasten(t time.Duration, step Vec) {
	for i := range c.count {
		one := &c.list[i]
		along := step.X
		if math.Abs(one.rate.Y) > math.Abs(one.rate.X) {
			along = step.Y
		}
		if left := one.end - t; along == 0 && left > fadeAtRest {
			one.end, one.rate = t+fadeAtRest, one.rate.scale(float64(left)/float64(fadeAtRest))
		}
	}
}

// keepBetween keeps those that started from since up to t, and are still fading then.
func (c *corrections) keepBetween(since, t time.Duration) {
	kept := c.list[:0]
	for _, one := range c.list[:c.count] {
		if one.start >= since && one.start < t && one.end > t {
			kept = append(kept, one)
		}
	}
	c.count = len(kept)
}

// sum makes a line the total of those that started from since on, and ends it where the first of them ends.
func (c *corrections) sum(l *line, since time.Duration) {
	var offset, rate Vec
	for i := range c.list[:c.count] {
		if one := &c.list[i]; one.start >= since && one.end > l.from {
			offset, rate, l.until = offset.add(one.rate.scale(seconds(one.end-l.from))), rate.sub(one.rate), min(l.until, one.end)
		}
	}
	l.offset, l.rate = offset, rate
}

// line is an offset that changes evenly between two times.
type line struct {
	from, until  time.Duration
	offset, rate Vec
}

func (l *line) at(t time.Duration) Vec { return l.offset.add(l.rate.scale(seconds(t - l.from))) }
