package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/autodelay"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/timeline"
)

// guesser is a stream, as it bears on guessing. Its methods belong to the game's goroutine.
type guesser interface {
	// Unguessable reports whether the stream would stutter in a view past its newest snapshot.
	Unguessable() bool
	// Advise returns false if the stream has no position.
	Advise(link autodelay.Link) (autodelay.Advice, bool)
	Steer(model motion.Model, fieldsLag time.Duration)
}

// steer lets the streams that have a position choose the next frame's delay, and
// how they are guessed. It runs the game's functions, and so takes the lock only at its end.
func (c *Client) steer(guessers []guesser, link autodelay.Link, ordinary time.Duration) {
	unguessable := 0
	for _, g := range guessers {
		if g.Unguessable() {
			unguessable, link.MaxGuess = unguessable+1, 0
		}
	}
	var all autodelay.Agreement
	for _, g := range guessers {
		if advice, ok := g.Advise(link); ok {
			all.Add(advice)
		}
	}

	// Guessing is no reason to be further back than a stream that cannot guess.
	override := timeline.Override{On: all.Graded && all.Delay < ordinary, Delay: all.Delay}
	if all.Streams > 0 && !link.Still {
		override.Overrun = link.MaxGuess
	}
	c.lock()
	c.timeline.SetOverride(override)
	target := c.timeline.Target()
	c.counts.Guessed, c.counts.GuessError = all.Guessed, all.GuessError()
	if c.counts.NoPosition = 0; all.Streams > 0 {
		c.counts.NoPosition = unguessable
	}
	c.mu.Unlock()

	// The fields beside a position stay at the ordinary delay, where their samples have come.
	var fieldsLag time.Duration
	if link.MaxGuess > 0 {
		fieldsLag = max(0, ordinary-target)
	}
	for _, g := range guessers {
		g.Steer(all.Model, fieldsLag)
	}
}
