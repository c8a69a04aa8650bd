package netclient

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
)

var errNoFire = errors.New("NewEvents was given no function to fire it with")

// Event is something that happened once on the server, such as a shot.
type Event[E any] struct {
	// ID tells apart, and orders, events of the same Time. Two with the same
	// ID and Time are one event, repeated.
	ID uint64
	// Time is on the snapshots' clock.
	Time  time.Duration
	Value E
}

// Events fires the events of one type on the delayed timeline: once each, in
// time order across all of a client's Events, on the first frame whose
// playhead has reached them. One that arrives late fires on the next frame.
// While the picture is a guess, an event waits for a snapshot of its time; if
// snapshots have stopped, for at most 300 ms.
//
// An event is dropped, and counted in [Stats], if the game ran no frame for a
// second after it fell due, as in a hidden tab: nobody wants half a minute of
// explosions at once. So facts that last belong in a state. A client keeps
// 4,096 waiting events, and remembers as many fired ones to know repeats by.
type Events[E any] struct {
	client  *Client
	channel int
	fire    func(Event[E])
}

// NewEvents adds a kind of event to c. The render system calls fire, with no
// lock held, after it has spawned the frame's new IDs and before it despawns
// anything, or replaces one life with the next.
func NewEvents[E any](c *Client, fire func(Event[E])) *Events[E] {
	c.lock()
	defer c.mu.Unlock()
	c.events.channels++
	return &Events[E]{c, c.events.channels, fire}
}

// Push schedules an event, from any goroutine. When the queue is full, a stale
// event gives way, or else the one furthest in the future; Push returns
// [ErrRefused] if that is this one.
func (e *Events[E]) Push(event Event[E]) error {
	c := e.client
	c.lock()
	defer c.mu.Unlock()
	var err error
	switch {
	case e.fire == nil:
		err = errNoFire
	case !timeline.ValidTime(event.Time):
		err = errors.New("its time is out of range")
	case !c.timeline.Empty() && (event.Time-c.timeline.Newest()).Abs() > otherClock:
		err = fmt.Errorf("it is not on the clock of the snapshots, which are at %v", c.timeline.Newest())
	default:
		key := eventKey{event.Time, event.ID, e.channel}
		err = c.events.add(scheduled{key, c.now(), func() { e.fire(event) }}, c.timeline.Trusted(), c.staleBefore(), &c.counts.EventsDropped)
	}
	if err != nil {
		c.counts.Refused++
		return fmt.Errorf("netclient: event %d at %v %w: %w", event.ID, event.Time, ErrRefused, err)
	}
	return nil
}

// PushUntimed schedules an event from a server that gives it no time or ID. It
// fires when the playhead reaches the next snapshot to arrive, and so with what
// that snapshot spawns, and in the order of arrival. Its Time is that snapshot's
// or, if none comes in 300 ms, the newest one's. Repeats cannot be told apart.
//
// It is safe from any goroutine. It returns [ErrRefused] if 4,096 such events are
// waiting for a snapshot.
func (e *Events[E]) PushUntimed(value E) error {
	c := e.client
	c.lock()
	defer c.mu.Unlock()
	var err error
	switch s := &c.events; {
	case e.fire == nil:
		err = errNoFire
	case len(s.untimed) == maxEvents:
		err = fmt.Errorf("%d others are waiting for a snapshot", maxEvents)
	default:
		s.untimed = append(s.untimed, untimed{c.now(), func(id uint64, t time.Duration) { e.fire(Event[E]{id, t, value}) }})
		return nil
	}
	c.counts.Refused++
	return fmt.Errorf("netclient: untimed event %w: %w", ErrRefused, err)
}

// stampEvents gives the time of the newest snapshot to the untimed events that
// had arrived by a local time. It needs the lock.
func (c *Client) stampEvents(arrivedBy time.Duration) {
	var stamp time.Duration
	if !c.timeline.Empty() {
		stamp = c.timeline.Newest()
	}
	c.events.stamp(arrivedBy, stamp, c.staleBefore(), &c.counts.EventsDropped)
}

// staleBefore is the server time before which no frame would fire an event.
func (c *Client) staleBefore() time.Duration {
	return c.timeline.Newest() - c.config.MaxDelay - maxExtraLag
}

// fireEvents fires the events that are due.
func (c *Client) fireEvents() {
	for range maxEvents { // a handler may push more
		fire := c.nextEvent()
		if fire == nil {
			return
		}
		fire()
	}
}

func (c *Client) nextEvent() func() {
	c.lock()
	defer c.mu.Unlock()
	for f := &c.frame; f.epoch == c.epoch; {
		event, ok := c.events.pop(f.eventsDue)
		if !ok {
			break
		}
		overdue := min(f.gap, f.now-event.arrived, f.eventsDue-event.time)
		if overdue <= staleEvent && (!f.playing || !c.timeline.Straggler(event.time, event.arrived)) {
			return event.fire
		}
		c.counts.EventsDropped++
	}
	return nil
}

// eventsDue returns the server time up to which a frame fires events. That is
// its view, unless snapshots have stopped: an event that has happened then
// waits only so long for them.
func (c *Client) eventsDue(f timeline.Frame) time.Duration {
	c.stampEvents(f.Now - eventPatience)
	due := f.Settled
	if !f.Playing {
		due = math.MinInt64
	} else if f.Starved < eventPatience {
		return due
	}
	for _, e := range c.events.waiting {
		happened := !f.Playing || e.time <= f.View || c.timeline.Reached(e.time, e.arrived)
		if happened && f.Now-e.arrived >= eventPatience {
			due = max(due, e.time)
		}
	}
	return due
}
