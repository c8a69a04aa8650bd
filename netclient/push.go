package netclient

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/scene"
	"github.com/netlerp/netlerp/internal/timeline"
)

const (
	// maxSuspects is how many wild stamps have their snapshots wait to be proved right.
	maxSuspects = 4
	// maxExtraLag is how far past MaxDelay a stream can be drawn, with room to spare.
	maxExtraLag = 2 * time.Second
)

// Push takes a snapshot, and notes the moment of its arrival: call it as soon
// as the snapshot is decoded, from any goroutine. It copies the slices.
//
// Snapshots may be reordered, repeated or missing; [Stats] counts those, and
// wild stamps. Push returns an error, and keeps nothing of the snapshot, if it
// has an ID twice, more than [Config.MaxEntities], a time beyond 146 years, or
// other entities than a full snapshot of the same time. While the times have
// never kept pace with the local clock, it keeps the snapshots but returns an
// error once a second.
func (s *Stream[S]) Push(snapshot Snapshot[S]) error {
	c := s.client
	c.lock()
	defer c.mu.Unlock()
	if err := s.push(snapshot); err != nil {
		c.counts.Refused++
		return fmt.Errorf("netclient: snapshot at %v refused: %w", snapshot.Time, err)
	}
	if err := s.units.observe(snapshot.Time, c.now()); err != nil {
		return fmt.Errorf("netclient: snapshot at %v: %w", snapshot.Time, err)
	}
	return nil
}

func (s *Stream[S]) push(snapshot Snapshot[S]) error {
	u, err := s.copyOf(snapshot)
	if err != nil {
		return err
	}
	c := s.client
	others := c.timeline.Newest()
	if others == u.Time { // the same packet, by way of another stream
		others = c.previous
	}
	verdict := c.arrive(u.Time)
	if verdict == timeline.Suspect {
		s.suspect(u)
		return nil
	}
	if newest := s.newest(); newest != -scene.Never && u.Time > newest {
		s.pace.observe(min(others, u.Time-c.timeline.Stats().Interval) - newest)
	}
	added, err := s.enqueue(u)
	if added && verdict == timeline.Repeat && s.pace.target == 0 {
		c.timeline.Complete(u.Time, c.now())
	}
	return err
}

func (s *Stream[S]) copyOf(snapshot Snapshot[S]) (scene.Update[S], error) {
	if !scene.ValidTime(snapshot.Time) {
		return scene.Update[S]{}, errors.New("its time is out of range (is the tick rate positive?)")
	}
	if n := max(len(snapshot.Entities), len(snapshot.Removed)); n > s.queue.MaxEntities {
		return scene.Update[S]{}, fmt.Errorf("it has %d entities, and Config.MaxEntities is %d", n, s.queue.MaxEntities)
	}
	u := s.queue.Blank()
	u.Time, u.Partial = snapshot.Time, snapshot.Partial
	u.Entities = slices.Grow(u.Entities, len(snapshot.Entities))[:len(snapshot.Entities)]
	for i := range u.Entities {
		u.Entities[i] = scene.Entity[S](snapshot.Entities[i])
	}
	u.Removed = append(u.Removed, snapshot.Removed...)
	slices.Sort(u.Removed)
	return u, scene.Sort(u.Entities)
}

func (s *Stream[S]) enqueue(u scene.Update[S]) (added bool, err error) {
	c := s.client
	switch err := s.queue.Put(u); {
	case errors.Is(err, scene.ErrDuplicate):
		c.counts.Duplicates++
		return false, nil
	case errors.Is(err, scene.ErrTooLate):
		c.counts.Dropped++
		return false, nil
	case err != nil:
		return false, err
	}
	if len(s.queue.Scenes()) > c.config.MaxQueued {
		s.queue.Shed(s.newest() - c.config.MaxDelay - maxExtraLag)
		c.counts.Dropped++
	}
	return true, nil
}

// suspect sets aside a snapshot with a wild stamp.
func (s *Stream[S]) suspect(u scene.Update[S]) {
	for i, earlier := range s.suspects {
		if earlier.Time == u.Time && u.Partial {
			if joined := earlier.Join(u); joined.Size() <= s.queue.MaxEntities {
				s.suspects[i] = joined
			}
			return
		}
	}
	s.suspects = append(s.suspects[max(0, len(s.suspects)+1-maxSuspects):], u)
}

// admitSuspects takes in the snapshots that turn out to have been the first
// after a leap of the server's clock. One of them may be the only full one.
func (s *Stream[S]) admitSuspects(stamp time.Duration) {
	for _, u := range s.suspects {
		if !sameEra(u.Time, stamp) {
			continue
		}
		if _, err := s.enqueue(u); err != nil {
			s.client.counts.Dropped++
		}
	}
	s.suspects = nil
}
