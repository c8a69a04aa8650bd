package netclient

import (
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
	"github.com/netlerp/netlerp/netclient/delay"
)

// Client is one sender's timeline, shared by all of its streams and events.
type Client struct {
	config Config
	start  time.Time
	frame  frame // belongs to the game's goroutine

	mu       sync.Mutex
	timeline *timeline.Timeline
	latest   time.Duration // the last reading of the local clock
	previous time.Duration // the stamp that was newest before the newest
	epoch    int           // counts the times that the timeline began again
	streams  []stream
	events   schedule
	counts   Stats // the figures that the timeline does not keep
}

// frame is where the playhead stood at the last Advance.
type frame struct {
	now, view time.Duration
	epoch     int
	playing   bool
}

// stream is a Stream of any state. Its methods need the client's lock.
type stream interface {
	advance(f frame)
	collect()
	clear()
	admitSuspects(stamp time.Duration)
	entities() int
}

// New returns a client, or an error that names what is wrong with the config.
func New(config Config) (*Client, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	c := &Client{config: config, start: config.Now()}
	c.timeline = timeline.New(timeline.Config{
		Price: config.Price, MinDelay: config.MinDelay, MaxDelay: config.MaxDelay, Overrun: config.Extrapolation,
	})
	c.timeline.SetPolicy(config.Policy)
	return c, nil
}

// SetPolicy changes how the delay is chosen, in play; nil selects the adaptive
// policy. The client calls the policy under its lock, so give it to one client only.
func (c *Client) SetPolicy(p delay.Policy) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timeline.SetPolicy(p)
}

// Reset forgets the connection, for a reconnect. Every entity is despawned at
// the next frame and waiting events are dropped. Local entities stay local.
func (c *Client) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timeline.Reset()
	c.beginAgain()
	c.events.keepOnly(func(time.Duration) bool { return false })
}

// Advance starts a frame: it moves the playhead to now minus the delay, and
// collects. It returns the server time to draw, or false until there is one.
// The render system calls it; a game that has one need not.
func (c *Client) Advance() (view time.Duration, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frame = frame{now: c.now(), epoch: c.epoch}
	c.frame.view, c.frame.playing = c.timeline.Advance(c.frame.now)
	for _, s := range c.streams {
		s.advance(c.frame)
		s.collect()
	}
	return c.frame.view, c.frame.playing
}

// Collect hands what has arrived to the game's goroutine, and leaves the
// playhead alone. The network system calls it; a game need not.
func (c *Client) Collect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.streams {
		s.collect()
	}
}

// now reads the local clock, which is not let run backwards. It needs the lock.
func (c *Client) now() time.Duration {
	c.latest = max(c.latest, c.config.Now().Sub(c.start))
	return c.latest
}

// arrive tells the timeline of a stamp, and reports whether it is believed. It needs the lock.
func (c *Client) arrive(stamp time.Duration) bool {
	now, newest := c.now(), c.timeline.Newest()
	verdict := c.timeline.Arrive(stamp, now)
	switch verdict {
	case timeline.Suspect:
		return false
	case timeline.Repeat:
		return true
	case timeline.Restarted:
		c.beginAgain()
		c.events.keepOnly(func(t time.Duration) bool { return sameEra(t, stamp) })
	}
	if verdict != timeline.Fresh {
		for _, s := range c.streams {
			s.admitSuspects(stamp)
		}
	}
	if c.timeline.Newest() != newest {
		c.previous = newest
	}
	if c.config.OnArrival != nil {
		c.config.OnArrival(stamp, now)
	}
	return true
}

func (c *Client) beginAgain() {
	c.epoch++
	for _, s := range c.streams {
		s.clear()
	}
}

// sameEra reports whether t belongs with a stamp that has just confirmed a
// leap of the server's clock. Confirming takes a few snapshots.
func sameEra(t, stamp time.Duration) bool { return (t - stamp).Abs() <= 2*time.Second }
