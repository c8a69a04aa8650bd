package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/timeline"
)

// adviser is a stream, as it bears on guessing. Its methods need the client's lock.
type adviser interface {
	// needsSnapshots reports whether the stream would stutter in a view past its newest snapshot.
	needsSnapshots() bool
	// advise returns false if the stream has no position.
	advise(link motion.Link) (playback.Advice, bool)
	setGuess(g motion.Guess, interval time.Duration)
}

// steer lets the streams that have a position choose the next frame's delay.
// The one that wants the most has its way. The least predictable chooses how all
// of them guess, so that the [View] of one holds for the rest. It needs the lock.
func (c *Client) steer() {
	if !c.frame.playing {
		return
	}
	outlook := c.timeline.Outlook(c.frame.now)
	link := motion.Link{
		Now: c.frame.now, Age: outlook.Present - c.timeline.Newest(), Interval: outlook.Interval,
		Still: outlook.Still, Price: c.config.Price, MaxGuess: motion.MaxGuess(c.config.MaxGuess),
	}
	if slices.ContainsFunc(c.streams, stream.needsSnapshots) {
		link.MaxGuess = 0
	}
	var override timeline.Override
	var guessed, distance, worstCost float64
	var guesses int
	for _, s := range c.streams {
		advice, ok := s.advise(link)
		if !ok {
			continue
		}
		if override.Overrun = link.MaxGuess; advice.Graded {
			override.On, override.Delay = true, max(override.Delay, advice.Plan.Delay)
			if advice.Plan.Cost >= worstCost {
				c.guess, worstCost = advice.Plan.Guess, advice.Plan.Cost
			}
		}
		guessed, guesses, distance = max(guessed, advice.Guessed), guesses+advice.Guesses, distance+advice.GuessError*float64(advice.Guesses)
	}
	for _, s := range c.streams {
		s.setGuess(c.guess, link.Interval)
	}
	if outlook.Still {
		override.Overrun = 0
	}
	// Guessing is no reason to be further back than a stream that cannot guess.
	override.On = override.On && override.Delay < outlook.Delay
	c.timeline.SetOverride(override)
	c.counts.Guessed, c.counts.GuessError = guessed, distance/float64(max(guesses, 1))
}

func (s *Stream[S]) needsSnapshots() bool {
	return s.picture.blends && !s.picture.active() && s.queue.Started()
}

func (s *Stream[S]) advise(link motion.Link) (playback.Advice, bool) {
	if !s.picture.active() {
		return playback.Advice{}, false
	}
	return s.queue.Advise(link, s.client.timeline.Newest()), true
}

func (s *Stream[S]) setGuess(g motion.Guess, interval time.Duration) {
	if s.picture.active() {
		s.queue.SetGuess(g, interval)
	}
}

// overrun is how far past its newest snapshot the stream may be drawn.
func (s *Stream[S]) overrun() time.Duration {
	if s.picture.active() {
		return motion.MaxGuess(s.client.config.MaxGuess)
	}
	return s.client.config.Extrapolation
}
