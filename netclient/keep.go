package netclient

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/internal/scene"
)

// check reports what is wrong with a snapshot's lists. It changes nothing.
func (s *Stream[S]) check(snapshot Snapshot[S]) error {
	if n := max(len(snapshot.Entities), len(snapshot.Removed)); n > s.queue.MaxEntities {
		return fmt.Errorf("it has %d entities, and Config.MaxEntities is %d", n, s.queue.MaxEntities)
	}
	u, err := s.copyOf(snapshot)
	s.queue.Discard(u)
	return err
}

func (s *Stream[S]) copyOf(snapshot Snapshot[S]) (scene.Update[S], error) {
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

// keep queues a snapshot that has passed check, and reports whether it brought news.
func (s *Stream[S]) keep(snapshot Snapshot[S]) (added bool, err error) {
	c := s.client
	u, _ := s.copyOf(snapshot)
	if newest := s.newest(); newest != -scene.Never && u.Time > newest {
		s.pace.observe(c.stampBefore(u.Time) - newest)
	}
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

// slow reports whether the stream is sent less often than the client's others.
func (s *Stream[S]) slow() bool { return s.pace.target > 0 }
