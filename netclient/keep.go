package netclient

import (
	"slices"

	"github.com/netlerp/netlerp/internal/store"
)

// check reports what is wrong with a snapshot's lists. It keeps nothing.
func (s *Stream[S]) check(snapshot Snapshot[S]) error {
	return s.queue.Check(len(snapshot.Entities), len(snapshot.Removed), func(i int) ID { return snapshot.Entities[i].ID })
}

// keep queues a snapshot that has passed check, and reports whether it brought news.
func (s *Stream[S]) keep(snapshot Snapshot[S]) (added bool, err error) {
	c, p := s.client, &s.scratch
	p.Time, p.Partial, p.Previous = snapshot.Time, snapshot.Partial, c.stampBefore(snapshot.Time)
	p.Records, p.Removed = slices.Grow(p.Records[:0], len(snapshot.Entities))[:len(snapshot.Entities)], snapshot.Removed
	for i := range p.Records {
		p.Records[i] = store.Record[S](snapshot.Entities[i])
	}

	outcome, err := s.queue.Put(*p)
	switch {
	case err != nil:
		return false, err
	case outcome == store.Duplicate:
		c.counts.Duplicates++
	case outcome != store.Added:
		c.counts.Dropped++
	}
	return outcome == store.Added || outcome == store.Thinned, nil
}

// slow reports whether the stream is sent less often than the client's others.
func (s *Stream[S]) slow() bool { return s.queue.Slow() }
