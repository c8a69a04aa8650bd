package netclient

import (
	"slices"
	"time"
)

// holdFor is how long a held snapshot outlasts sound ones that contradict it.
const holdFor = 10 * time.Second

// held is a snapshot whose stamp does not fit the server's clock. It may prove
// to be one of the first after a leap or a restart, and the only full one.
type held[S any] struct {
	Snapshot[S]
	arrived time.Duration // local time
}

// hold copies a snapshot. Of a flood, it keeps the first and the latest.
func (s *Stream[S]) hold(snapshot Snapshot[S], now time.Duration) {
	in := &s.intake
	if most := s.client.config.MaxQueued; len(in.held) == most {
		in.held = slices.Delete(in.held, most/2, most/2+1)
	}
	snapshot.Entities, snapshot.Removed = slices.Clone(snapshot.Entities), slices.Clone(snapshot.Removed)
	in.held = append(in.held, held[S]{snapshot, now})
}

func (s *Stream[S]) expireHeld(now time.Duration) {
	if in := &s.intake; len(in.held) > 0 && now-in.held[0].arrived > holdFor {
		in.held = slices.DeleteFunc(in.held, func(h held[S]) bool { return s.client.newestAt-h.arrived > holdFor })
	}
}

func (s *Stream[S]) forgetHeld() { s.intake.held = nil }

func (c *Client) admitHeld() {
	for _, s := range c.streams {
		s.admitHeld()
	}
}

// admitHeld queues the held snapshots that the timeline has come to believe.
func (s *Stream[S]) admitHeld() {
	s.intake.held = slices.DeleteFunc(s.intake.held, func(h held[S]) bool {
		believed := s.client.timeline.Believes(h.Time, h.arrived)
		if believed {
			s.keepOrDrop(h.Snapshot)
		}
		return believed
	})
}

// keepOrDrop is like keep, but counts an error where there is no caller to return it to.
func (s *Stream[S]) keepOrDrop(snapshot Snapshot[S]) {
	if _, err := s.keep(snapshot); err != nil {
		s.client.counts.Dropped++
	}
}
