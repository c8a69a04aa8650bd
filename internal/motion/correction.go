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
	// A correction fades over QuickFade plus fadeRatio times as long as the
	// entity takes to travel that far, so that it changes the speed very little.
	fadeRatio = 14
	// wildTravel is a miss, in seconds of the entity's travel, that only bad data can cause.
	wildTravel = 30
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
	kept := c.list[:0]
	for _, one := range c.list[:c.count] {
		if one.end > now {
			kept = append(kept, one)
		}
	}
	if c.count = len(kept); c.count == len(c.list) {
		c.count = copy(c.list[:], c.list[1:])
	}
	c.list[c.count] = correction{now + fade, offset.scale(1 / seconds(fade))}
	c.count++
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
	left := c.offset(now)
	for i := range c.list[:c.count] {
		if alongX {
			c.list[i].rate.X, hurried.X = 0, left.X
		}
		if alongY {
			c.list[i].rate.Y, hurried.Y = 0, left.Y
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
// from jumping: the difference, where it was last drawn, becomes a correction.
func (s *Sampler[S]) correct(e *Memory[S], ring *components.InterpolationBuffer[S], m *Moment) {
	p, at := &e.piece, Round(e.time)
	if at <= p.origin || m.Fade == 0 {
		e.refit = true
		return
	}
	s.place(p, at)
	s.guessed = s.body
	began, teleports, pace := p.began, p.teleports, p.pace
	longest := m.Fade
	if p.lone && !p.stepped { // it has just appeared, and stood still for want of a second sample
		longest = QuickFade
	}

	ahead := *m
	ahead.Ahead = true
	s.fit(p, ring, at, &ahead)
	s.place(p, at)
	e.refit = false

	offset := s.way(&s.body, &s.guessed)
	miss := Miss{Guessed: true, Distance: offset.length()}
	if miss.Distance != 0 {
		miss.Travel = miss.Distance / math.Sqrt(max(pace.dot(pace), p.pace.dot(p.pace)))
	}
	if p.teleports != teleports || p.began > began || !(miss.Travel < wildTravel) {
		e.corrections.count = 0 // there is no easing across a teleport, or from a wild position
		return
	}
	now := at + e.waited
	if miss.Distance != 0 {
		e.corrections.add(now, offset, min(longest, QuickFade+time.Duration(miss.Travel*fadeRatio*1e9)))
	}
	if s.Physics.Slide == nil {
		e.corrections.hurry(now, hit(pace.X, p.pace.X, pace.Y, p.pace.Y), hit(pace.Y, p.pace.Y, pace.X, p.pace.X))
	}
	s.Miss = miss
}
