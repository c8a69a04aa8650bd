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
	fired    []eventKey  // sorted; the latest maxEvents
}

// add schedules e unless it is a repeat, and counts in dropped what it has to let go.
func (s *schedule) add(e scheduled, dropped *int) error {
	i, waiting := slices.BinarySearchFunc(s.waiting, e.eventKey, scheduled.compare)
	j, fired := slices.BinarySearchFunc(s.fired, e.eventKey, eventKey.compare)
	switch {
	case waiting || fired:
		return nil
	case j == 0 && len(s.fired) == maxEvents: // too old to tell from a repeat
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
	i, _ := slices.BinarySearchFunc(s.fired, e.eventKey, eventKey.compare)
	s.fired = slices.Insert(s.fired, i, e.eventKey)
	s.fired = s.fired[max(0, len(s.fired)-maxEvents):]
	return e, true
}

// keepOnly forgets the events whose time is not kept.
func (s *schedule) keepOnly(keep func(time.Duration) bool) {
	s.waiting = slices.DeleteFunc(s.waiting, func(e scheduled) bool { return !keep(e.time) })
	s.fired = slices.DeleteFunc(s.fired, func(k eventKey) bool { return !keep(k.time) })
}
