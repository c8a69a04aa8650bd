package netclient

import (
	"fmt"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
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
	epoch    int           // counts the times that the streams were cleared
	streams  []stream
	events   schedule
	counts   Stats // the figures that the timeline does not keep

	guessers []guesser // the same streams
	straight bool      // the game has switched positions off

	previous  time.Duration // the stamp that was newest before the newest
	newestAt  time.Duration // when the newest came
	heardAt   time.Duration // when any snapshot last came
	idleUntil time.Duration // as the streams were last told
	ticks     int64         // counted by NextTickTime
}

// stream is a Stream of any state. Its methods need the client's lock.
type stream interface {
	advance(f playback.Cue)
	clear()
	admitHeld()
	forgetHeld()
	rest(since, until time.Duration)
	entities() int
	slow() bool
	span() playback.Span
	followPositions()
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
		SilentWhenIdle: config.SilentWhenIdle,
	})
	c.timeline.SetPolicy(config.Policy)
	c.idleUntil = c.timeline.IdleUntil()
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
func (c *Client) Reset() { c.reset(false) }

func (c *Client) reset(trusted bool) {
	c.lock()
	defer c.mu.Unlock()
	c.timeline.Reset(trusted)
	c.events.forget(c.now())
	c.clearStreams()
	for _, s := range c.streams {
		s.forgetHeld()
	}
	c.ticks = 0
}

// clearStreams forgets every entity.
func (c *Client) clearStreams() {
	c.epoch++
	c.idleUntil = c.timeline.IdleUntil()
	for _, s := range c.streams {
		s.clear()
	}
}

// now reads the local clock, which is not let run backwards. It needs the lock.
func (c *Client) now() time.Duration {
	c.latest = max(c.latest, c.config.Now().Sub(c.start))
	return c.latest
}
