package motion

import (
	"math"
	"time"

	"github.com/netlerp/netlerp/components"
)

const (
	// Grain is the precision of the time at which a correction starts, which a claim must carry.
	Grain = 2 * time.Millisecond
	// QuickFade is the shortest time over which a wrong guess is taken back.
	QuickFade = 35 * time.Millisecond
	// landingFade bounds a correction in a level. Without the game's step a guess
	// may fall too slowly, and an entity that has landed must not float down.
	landingFade = 200 * time.Millisecond
	// A correction fades over QuickFade plus fadeRatio times as long as the
	// entity takes to travel that far, so that it changes the speed very little.
	fadeRatio = 14
	// These are misses, in seconds of the entity's travel: one that is too small
	// to see, and needs no correction, and one that only bad data can cause.
	unseenTravel, wildTravel = 0.0005, 30
)

// Round rounds a time down to a whole number of grains.
func Round(t time.Duration) time.Duration { return t - (t%Grain+Grain)%Grain }

// correction is an offset that fades evenly. It must end, where a half-life
// would not, for the picture to depend on recent snapshots alone.
type correction struct {
	end  time.Duration // by [Moment.Clock]
	rate Vec           // the offset is this times the seconds left
}

// corrections are those of one entity, oldest first.
type corrections struct {
	count int
	list  [8]correction
}

func (c *corrections) add(now time.Duration, offset Vec, fade time.Duration) {
	kept := 0
	for i := range c.list[:c.count] {
		if c.list[i].end > now {
			c.list[kept] = c.list[i]
			kept++
		}
	}
	if kept == len(c.list) {
		kept = copy(c.list[:], c.list[1:])
	}
	one := &c.list[kept]
	one.end, one.rate = now+fade, offset.scale(1/seconds(fade))
	c.count = kept + 1
}

// offset is what is left of them all.
func (c *corrections) offset(now time.Duration) (sum Vec) {
	for i := range c.list[:c.count] {
		if one := &c.list[i]; one.end > now {
			sum = sum.add(one.rate.scale(seconds(one.end - now)))
		}
	}
	return sum
}

// hurry fades quickly all that is left along the axes on which an entity has hit something.
func (c *corrections) hurry(now time.Duration, alongX, alongY bool) {
	var hurried Vec
	for i := range c.list[:c.count] {
		one := &c.list[i]
		if one.end <= now+QuickFade {
			continue
		}
		left := one.rate.scale(seconds(one.end - now))
		if alongX {
			one.rate.X, hurried.X = 0, hurried.X+left.X
		}
		if alongY {
			one.rate.Y, hurried.Y = 0, hurried.Y+left.Y
		}
	}
	if hurried != (Vec{}) {
		c.add(now, hurried, QuickFade)
	}
}

// hit reports whether an entity has run into a floor or a wall, from its velocities
// before and after: it has stopped along one axis, and has not turned that speed into the other.
func hit(before, after, otherBefore, otherAfter float64) bool {
	return after == 0 && before != 0 && math.Abs(otherAfter)-math.Abs(otherBefore) < times(0.9, math.Abs(before))
}

// Miss is how far new samples moved an entity from where it was guessed to be.
type Miss struct {
	Guessed  bool    // there was a guess
	Distance float64 // in the game's units
	Travel   float64 // the seconds that the entity takes to go that far
}

// correct replaces a piece that ran past the newest sample, and keeps the entity
// from jumping: the difference, at about where it was last drawn, becomes a
// correction. It does nothing, and reports false, if no guess has been drawn.
func (s *Sampler[S]) correct(e *Memory[S], ring *components.InterpolationBuffer[S], m *Moment) bool {
	p, at := &e.piece, m.CorrectAt
	if at <= p.origin || m.Fade == 0 {
		return false
	}
	guessed := s.place(p, at)
	began, teleports, pace := p.began, p.teleports, p.pace
	longest := m.Fade
	switch {
	case p.stepped:
	case p.lone: // it has just appeared, and stood still for want of a second sample
		longest = QuickFade
	case s.Physics.Slide != nil:
		longest = min(longest, landingFade)
	}
	s.fit(p, ring, at, true, m)

	offset := s.wayBetween(p, s.place(p, at), guessed)
	miss := Miss{Guessed: true, Distance: offset.length()}
	if miss.Distance != 0 {
		miss.Travel = miss.Distance / math.Sqrt(max(pace.dot(pace), p.pace.dot(p.pace)))
	}
	if p.teleports != teleports || p.began > began || !(miss.Travel < wildTravel) {
		e.corrections.count = 0 // there is no easing across a teleport, or from a wild position
		return true
	}
	now := at + m.Waited
	if s.Miss = miss; miss.Travel > unseenTravel {
		e.corrections.add(now, offset, min(longest, QuickFade+time.Duration(miss.Travel*(fadeRatio*1e9))))
	}
	// Without the level, only a quick return gets an entity out of a floor.
	alongX, alongY := hit(pace.X, p.pace.X, pace.Y, p.pace.Y), hit(pace.Y, p.pace.Y, pace.X, p.pace.X)
	if s.Physics.Slide == nil && (alongX || alongY) {
		e.corrections.hurry(now, alongX, alongY)
	}
	return true
}
