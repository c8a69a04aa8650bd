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

// untimed is an event that waits for a snapshot to give it a time.
type untimed struct {
	arrived time.Duration // local time
	fire    func(id uint64, t time.Duration)
}

// schedule orders a client's events of every type, and knows the repeats.
type schedule struct {
	channels int
	waiting  []scheduled // sorted
	fired    []scheduled // sorted; the latest maxEvents
	untimed  []untimed   // in order of arrival
	stamped  uint64      // counts the untimed events, and so numbers them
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

// stamp schedules for server time t the untimed events that had arrived by a
// local time. They share channel 0, so that they fire in the order of arrival.
func (s *schedule) stamp(arrivedBy, t, stale time.Duration, dropped *int) {
	for len(s.untimed) > 0 && s.untimed[0].arrived <= arrivedBy {
		e := s.untimed[0]
		s.untimed[0] = untimed{}
		s.untimed = s.untimed[1:]
		s.stamped++
		key := eventKey{time: t, id: s.stamped}
		if s.add(scheduled{key, e.arrived, func() { e.fire(key.id, t) }}, true, stale, dropped) != nil {
			*dropped++
		}
	}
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
	s.untimed = slices.DeleteFunc(s.untimed, func(e untimed) bool { return e.arrived <= t })
}
