package netclient

import (
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
)

// maxExtraLag is how far past MaxDelay a stream can be drawn, with room to spare.
const maxExtraLag = 2 * time.Second

// Every error from a Push is one of these, by [errors.Is].
var (
	// ErrRefused means that nothing of the snapshot or event was kept.
	ErrRefused = errors.New("refused")
	// ErrClockRate is a warning. The snapshot was kept, but the stream's times
	// have never kept pace with the local clock, which is usually a mistake of unit.
	ErrClockRate = errors.New("kept, with a warning")
)

// intake is what a stream keeps in order to judge the stamps that it is pushed.
type intake[S any] struct {
	held  []held[S]
	units unitsCheck
}

// Push takes a snapshot, and notes the moment of its arrival: call it as soon
// as the snapshot is decoded, from any goroutine. It copies the slices.
//
// Snapshots may be reordered, repeated, missing or very late; [Stats] counts
// those, and wild stamps. Push returns [ErrRefused] for one that has an ID twice,
// more than [Config.MaxEntities], a time beyond 146 years, or other entities than a
// full snapshot of the same time. It returns [ErrClockRate] at most once a second.
func (s *Stream[S]) Push(snapshot Snapshot[S]) error {
	c := s.client
	c.lock()
	defer c.mu.Unlock()
	now := c.now()
	if err := s.push(snapshot, now); err != nil {
		c.counts.Refused++
		return fmt.Errorf("netclient: snapshot at %v %w: %w", snapshot.Time, ErrRefused, err)
	}
	if err := s.intake.units.observe(snapshot.Time, now); err != nil && !c.timeline.Trusted() {
		return fmt.Errorf("netclient: snapshot at %v %w: %w", snapshot.Time, ErrClockRate, err)
	}
	return nil
}

func (s *Stream[S]) push(snapshot Snapshot[S], now time.Duration) error {
	if !timeline.ValidTime(snapshot.Time) {
		return errors.New("its time is out of range (is the tick rate positive?)")
	}
	if err := s.check(snapshot); err != nil {
		return err
	}
	c := s.client
	kind := c.arrive(snapshot.Time, now)
	s.expireHeld(now)
	switch kind {
	case timeline.Early:
		s.hold(snapshot, now)
		return nil
	case timeline.Stale:
		s.hold(snapshot, now)
		s.keepOrDrop(snapshot)
		return nil
	}
	added, err := s.keep(snapshot)
	if added && kind == timeline.Repeat && !s.slow() {
		c.timeline.Complete(snapshot.Time, now)
	}
	return err
}

// arrive tells the timeline of a stamp, and the streams of what follows from it. It needs the lock.
func (c *Client) arrive(stamp, now time.Duration) timeline.Kind {
	newest := c.timeline.Newest()
	kind := c.timeline.Arrive(stamp, now)
	c.heardAt = now
	switch kind {
	case timeline.Repeat, timeline.Stale, timeline.Early:
		return kind
	case timeline.Restarted:
		c.events.forget(c.newestAt)
		c.clearStreams()
	}
	if stamp == c.timeline.Newest() {
		c.previous, c.newestAt = newest, now
		c.stampEvents(now)
	}
	if kind != timeline.Fresh {
		c.admitHeld()
	}
	c.restIfIdle(newest)
	if c.config.OnArrival != nil {
		c.config.OnArrival(stamp, now)
	}
	return kind
}

// stampBefore is how far the client's streams had got when a stamp that has just arrived was sent.
func (c *Client) stampBefore(stamp time.Duration) time.Duration {
	newest := c.timeline.Newest()
	if newest == stamp {
		newest = c.previous
	}
	return min(newest, stamp-c.timeline.Interval())
}

// restIfIdle tells the streams if the server has been idle since a stamp, so
// that a walk after a rest is not smeared across it.
func (c *Client) restIfIdle(since time.Duration) {
	if until := c.timeline.IdleUntil(); until > c.idleUntil {
		c.idleUntil = until
		for _, s := range c.streams {
			s.rest(since, until)
		}
	}
}

func (s *Stream[S]) rest(since, until time.Duration) { s.queue.Rest(since, until) }
