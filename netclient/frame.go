package netclient

import (
	"time"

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
	c.lock()
	defer c.mu.Unlock()
	newest := c.timeline.Newest()
	f := c.timeline.Advance(c.now())
	if f.Admitted {
		c.previous = newest
		c.admitHeld()
	}
	c.restIfIdle(c.timeline.Newest())
	c.frame = frame{
		now: f.Now, gap: f.Now - c.frame.now,
		view: f.View, eventsDue: c.eventsDue(f), epoch: c.epoch, playing: f.Playing,
	}
	for _, s := range c.streams {
		s.advance(c.frame)
	}
	c.steer()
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
