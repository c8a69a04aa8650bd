package netclient

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	maxEvents  = 4096
	staleEvent = time.Second
	// eventPatience is how long an event waits for snapshots that do not come.
	eventPatience = 300 * time.Millisecond
	// otherClock is further from the snapshots than any sleep takes an event.
	otherClock = 365 * 24 * time.Hour
)

type eventKey struct {
	time    time.Duration
	id      uint64
	channel int
}

func (a eventKey) compare(b eventKey) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id, b.id), cmp.Compare(a.channel, b.channel))
}

type scheduled struct {
	eventKey
	arrived time.Duration // local time
	fire    func()
}

// schedule orders a client's events of every type, and knows the repeats.
type schedule struct {
	channels int
	waiting  []scheduled // sorted
	fired    []scheduled // sorted; the latest maxEvents
}

// add schedules e unless it is a repeat, and counts in dropped what it has to
// let go. The first to go is an event from before stale, which no frame would fire.
func (s *schedule) add(e scheduled, knownNew bool, stale time.Duration, dropped *int) error {
	if len(s.waiting) == maxEvents && s.waiting[0].time < stale {
		s.pop(stale)
		*dropped++
	}
	i, waiting := slices.BinarySearchFunc(s.waiting, e.eventKey, scheduled.compare)
	j, fired := slices.BinarySearchFunc(s.fired, e.eventKey, scheduled.compare)
	switch {
	case waiting || fired:
		return nil
	case !knownNew && j == 0 && len(s.fired) == maxEvents: // too old to tell from a repeat
		*dropped++
		return nil
	case i == maxEvents:
		return fmt.Errorf("%d earlier events are waiting", maxEvents)
	case len(s.waiting) == maxEvents:
		s.waiting = s.waiting[:maxEvents-1]
		*dropped++
	}
	s.waiting = slices.Insert(s.waiting, i, e)
	return nil
}

// pop takes the first event, if it is due at view.
func (s *schedule) pop(view time.Duration) (scheduled, bool) {
	if len(s.waiting) == 0 || s.waiting[0].time > view {
		return scheduled{}, false
	}
	e := s.waiting[0]
	s.waiting[0] = scheduled{}
	s.waiting = s.waiting[1:]
	i, _ := slices.BinarySearchFunc(s.fired, e.eventKey, scheduled.compare)
	s.fired = slices.Insert(s.fired, i, scheduled{e.eventKey, e.arrived, nil})
	s.fired = s.fired[max(0, len(s.fired)-maxEvents):]
	return e, true
}

// forget drops the events that had arrived by local time t.
func (s *schedule) forget(t time.Duration) {
	old := func(e scheduled) bool { return e.arrived <= t }
	s.waiting, s.fired = slices.DeleteFunc(s.waiting, old), slices.DeleteFunc(s.fired, old)
}
