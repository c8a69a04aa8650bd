package netclient

import (
	"fmt"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
	"github.com/netlerp/netlerp/netclient/delay"
)

// Client is one sender's timeline, shared by all of its streams and events.
// The zero value is a client with the default [Config]. It must not be copied.
type Client struct {
	frame frame // belongs to the game's goroutine

	mu       sync.Mutex
	config   Config // fixed once there is a timeline
	start    time.Time
	timeline *timeline.Timeline
	latest   time.Duration // the last reading of the local clock
	previous time.Duration // the stamp that was newest before the newest
	epoch    int           // counts the times that the timeline began again
	era      era
	streams  []stream
	events   schedule
	counts   Stats // the figures that the timeline does not keep
}

// frame is where the playhead stood at the last Advance.
type frame struct {
	now     time.Duration // local time, by the frame clock
	view    time.Duration
	gap     time.Duration // since the frame before
	pace    float64       // of the server's clock: 1 is normal, and 0 paused
	epoch   int
	playing bool
}

// stream is a Stream of any state. Its methods need the client's lock.
type stream interface {
	advance(f frame)
	clear()
	admitSuspects(stamp time.Duration)
	entities() int
}

// New returns a client, or an error that names what is wrong with the config.
func New(config Config) (*Client, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("netclient: %w", err)
	}
	c := &Client{}
	c.setUp(config)
	return c, nil
}

func (c *Client) setUp(config Config) {
	config = config.withDefaults()
	c.config, c.start = config, config.Now()
	c.timeline = timeline.New(timeline.Config{
		Price: config.Price, MinDelay: config.MinDelay, MaxDelay: config.MaxDelay, Overrun: config.Extrapolation,
	})
	c.timeline.SetPolicy(config.Policy)
}

// lock takes the client's lock, and sets up a zero client.
func (c *Client) lock() {
	if c == nil {
		panic("netclient: the Client is nil; use New, or new(netclient.Client)")
	}
	c.mu.Lock()
	if c.timeline == nil {
		c.setUp(Config{})
	}
}

// SetPolicy changes how the delay is chosen, in play; nil selects the adaptive
// policy. The client calls the policy under its lock, so give it to one client only.
func (c *Client) SetPolicy(p delay.Policy) {
	c.lock()
	defer c.mu.Unlock()
	c.timeline.SetPolicy(p)
}

// Reset forgets the connection, for a reconnect. Every entity is despawned at
// the next frame and waiting events are dropped. Local entities stay local.
func (c *Client) Reset() {
	c.lock()
	defer c.mu.Unlock()
	c.timeline.Reset()
	c.beginAgain(c.now())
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

// Playback is how package systems drives the client. A game has no use for it.
func (c *Client) Playback() timeline.Playback { return frameSteps{c} }

// frameSteps offers the two halves of Advance, between which the render system spawns.
type frameSteps struct{ client *Client }

func (p frameSteps) Advance()    { p.client.advance() }
func (p frameSteps) FireEvents() { p.client.fireEvents() }

func (p frameSteps) BeginConnection() { p.client.Reset() }

func (p frameSteps) ChangeScene() {
	p.client.lock()
	defer p.client.mu.Unlock()
	p.client.clearStreams()
}

func (c *Client) advance() {
	c.lock()
	defer c.mu.Unlock()
	now := c.now()
	c.frame = frame{now: now, gap: now - c.frame.now, pace: c.timeline.Pace(), epoch: c.epoch}
	c.frame.view, c.frame.playing = c.timeline.Advance(c.frame.now)
	for _, s := range c.streams {
		s.advance(c.frame)
	}
}

// now reads the local clock, which is not let run backwards. It needs the lock.
func (c *Client) now() time.Duration {
	c.latest = max(c.latest, c.config.Now().Sub(c.start))
	return c.latest
}

// arrive tells the timeline of a stamp. It needs the lock.
func (c *Client) arrive(stamp time.Duration) timeline.Verdict {
	now, newest := c.now(), c.timeline.Newest()
	verdict := c.timeline.Arrive(stamp, now)
	switch verdict {
	case timeline.Suspect, timeline.Repeat:
		return verdict
	case timeline.Restarted:
		c.beginAgain(c.era.heardAt)
	}
	if verdict != timeline.Fresh {
		for _, s := range c.streams {
			s.admitSuspects(stamp)
		}
	}
	if stamp == c.timeline.Newest() {
		c.previous = newest
		c.era.hear(stamp, now)
	}
	if c.config.OnArrival != nil {
		c.config.OnArrival(stamp, now)
	}
	return verdict
}

// stampBefore is how far the client's streams had got when a stamp that has just arrived was sent.
func (c *Client) stampBefore(stamp time.Duration) time.Duration {
	newest := c.timeline.Newest()
	if newest == stamp {
		newest = c.previous
	}
	return min(newest, stamp-c.timeline.Stats().Interval)
}

// beginAgain forgets every snapshot, and the events that had arrived by local time ended.
func (c *Client) beginAgain(ended time.Duration) {
	c.era.leave(c.now())
	c.events.forget(ended)
	c.clearStreams()
}

func (c *Client) clearStreams() {
	c.epoch++
	for _, s := range c.streams {
		s.clear()
	}
}
