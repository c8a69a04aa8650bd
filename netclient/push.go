package netclient

import (
	"errors"
	"fmt"
	"slices"
	"time"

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
	if !timeline.ValidTime(snapshot.Time) {
		return errors.New("its time is out of range (is the tick rate positive?)")
	}
	if err := s.check(snapshot); err != nil {
		return err
	}
	c := s.client
	verdict := c.arrive(snapshot.Time)
	if verdict == timeline.Suspect {
		s.suspect(snapshot)
		return nil
	}
	added, err := s.keep(snapshot)
	if added && verdict == timeline.Repeat && !s.slow() {
		c.timeline.Complete(snapshot.Time, c.now())
	}
	return err
}

// suspect sets aside a snapshot with a wild stamp.
func (s *Stream[S]) suspect(snapshot Snapshot[S]) {
	for i := range s.suspects {
		if earlier := &s.suspects[i]; earlier.Time == snapshot.Time && snapshot.Partial {
			joined := *earlier
			joined.Entities, joined.Removed = append(joined.Entities, snapshot.Entities...), append(joined.Removed, snapshot.Removed...)
			if s.check(joined) == nil {
				*earlier = joined
			}
			return
		}
	}
	snapshot.Entities, snapshot.Removed = slices.Clone(snapshot.Entities), slices.Clone(snapshot.Removed)
	s.suspects = append(s.suspects[max(0, len(s.suspects)+1-maxSuspects):], snapshot)
}

// admitSuspects takes in the snapshots that turn out to have been the first
// after a leap of the server's clock. One of them may be the only full one.
func (s *Stream[S]) admitSuspects(stamp time.Duration) {
	for _, u := range s.suspects {
		if !sameEra(u.Time, stamp) {
			continue
		}
		if _, err := s.keep(u); err != nil {
			s.client.counts.Dropped++
		}
	}
	s.suspects = nil
}
