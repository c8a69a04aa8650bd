package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/autodelay"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/timeline"
)

// frame is where the playhead stood at the last Advance.
type frame struct {
	now       time.Duration // local time, by the frame clock
	gap       time.Duration // since the frame before
	view      time.Duration
	eventsDue time.Duration // the server time up to which events fire
	epoch     int
	playing   bool
}

// Advance starts a frame: it moves the playhead to now minus the delay, fires
// the events that are due, and returns that server time, or false until there is
// one. The render system does the same, so it is only for a program that draws nothing.
func (c *Client) Advance() (view time.Duration, ok bool) {
	c.advance()
	view, ok = c.frame.view, c.frame.playing
	c.fireEvents()
	return view, ok
}

func (c *Client) advance() {
	if link, ordinary, guessers := c.movePlayhead(); c.frame.playing {
		c.steer(guessers, link, ordinary)
	}
}

// movePlayhead starts a frame. It returns the link, the delay that it needs without guessing, and the streams.
func (c *Client) movePlayhead() (link autodelay.Link, ordinary time.Duration, guessers []guesser) {
	c.lock()
	defer c.mu.Unlock()
	newest := c.timeline.Newest()
	f := c.timeline.Advance(c.now())
	if f.Admitted {
		c.previous = newest
		c.admitHeld()
	}
	c.restIfIdle(newest)
	c.frame = frame{
		now: f.Now, gap: f.Now - c.frame.now,
		view: f.View, eventsDue: c.eventsDue(f), epoch: c.epoch, playing: f.Playing,
	}
	if !f.Playing {
		return link, 0, nil
	}
	outlook := c.timeline.Outlook(f.Now)
	for _, s := range c.streams {
		s.advance(playback.Cue{
			Now: f.Now, Playhead: f.View, Extrapolation: c.config.Extrapolation,
			Latest: c.timeline.Newest(), Interval: outlook.Interval, Still: outlook.Still,
		})
	}
	return autodelay.Link{
		Now: f.Now, Age: outlook.Present - c.timeline.Newest(), Interval: outlook.Interval,
		Price: c.config.Price, MaxGuess: motion.MaxGuess(c.config.MaxGuess), Still: outlook.Still,
	}, outlook.Delay, c.guessers
}

// Playback is how packages systems and online drive the client. A game has no
// use for it, and what it returns is not part of the API.
func (c *Client) Playback() timeline.Playback { return driver{c} }

// driver keeps the methods of [timeline.Playback] out of the client's API.
type driver struct{ client *Client }

func (d driver) Advance()         { d.client.advance() }
func (d driver) FireEvents()      { d.client.fireEvents() }
func (d driver) BeginConnection() { d.client.reset(true) }

func (d driver) ChangeScene() {
	d.client.lock()
	defer d.client.mu.Unlock()
	d.client.clearStreams()
}
