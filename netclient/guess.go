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
}

// steer lets the streams that have a position choose the next frame's delay.
// The one that wants the most has its way. It needs the lock.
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
	var guessed, distance float64
	var guesses int
	for _, s := range c.streams {
		advice, ok := s.advise(link)
		if !ok {
			continue
		}
		if override.Overrun = link.MaxGuess; advice.Graded {
			override.On, override.Delay = true, max(override.Delay, advice.Delay)
		}
		guessed, guesses, distance = max(guessed, advice.Guessed), guesses+advice.Guesses, distance+advice.GuessError*float64(advice.Guesses)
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

// overrun is how far past its newest snapshot the stream may be drawn.
func (s *Stream[S]) overrun() time.Duration {
	if s.picture.active() {
		return motion.MaxGuess(s.client.config.MaxGuess)
	}
	return s.client.config.Extrapolation
}
