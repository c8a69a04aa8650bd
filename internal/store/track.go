package store

import "time"

// track is the history of one ID: a list of entries in time order.
//
// The list is linked, and a new entry takes the memory of the oldest. One
// snapshot's entries therefore stay side by side, and a pass over thousands of
// tracks reads memory in order. With a slice for each track it costs three times as much.
type track[S any] struct {
	id          ID
	first, last *entry[S]
	found       *entry[S] // by the last search, where the next one starts
	length      int
	revision    int // the queue's version when rings filled from the track became out of date
	index       int // in the queue's list, as a hint
	control     control
	gaps        gaps // between its samples, in a sparse stream
}

// entry is what is known of an ID at one time. One that is neither listed nor
// removed notes that a full snapshot left the ID out.
type entry[S any] struct {
	before, after *entry[S]

	time                time.Duration
	ack, received       uint32
	life, sentTeleports uint8
	listed, removed     bool

	// These follow from the entries before.
	gone      bool
	teleports uint8         // those that the server counted, and those that the game's rule found
	born      time.Duration // when this life began

	state S
}

// upTo returns the last entry at or before t, or nil.
func (k *track[S]) upTo(t time.Duration) *entry[S] {
	if k.last == nil || k.last.time <= t {
		return k.last
	}
	e := k.found
	if e == nil {
		e = k.last
	}
	for e.after != nil && e.after.time <= t {
		e = e.after
	}
	for e != nil && e.time > t {
		e = e.before
	}
	k.found = e
	return e
}

// after returns the first entry later than t, or nil.
func (k *track[S]) after(t time.Duration) *entry[S] {
	if e := k.upTo(t); e != nil {
		return e.after
	}
	return k.first
}

// at returns the entry that holds at t, or nil if the entity is not there.
func (k *track[S]) at(t time.Duration) *entry[S] {
	if e := k.upTo(t); e != nil && !e.gone {
		return e
	}
	return nil
}

func (k *track[S]) alive() bool { return k.last != nil && !k.last.gone }

// newest is the time of the last entry.
func (k *track[S]) newest() time.Duration {
	if k.last == nil {
		return -never
	}
	return k.last.time
}

func (k *track[S]) record(e *entry[S]) Record[S] {
	return Record[S]{k.id, e.life, e.teleports, e.ack, e.received, e.state}
}

// open returns the entry for time t, which it adds if there is none.
func (k *track[S]) open(t time.Duration, spare *spareEntries[S]) *entry[S] {
	before := k.upTo(t)
	if before != nil && before.time == t {
		return before
	}
	e, after := spare.take(), k.first
	if before != nil {
		after = before.after
	}
	e.time = t
	k.join(before, e)
	k.join(e, after)
	k.length++
	return e
}

func (k *track[S]) drop(e *entry[S], spare *spareEntries[S]) {
	if k.found == e {
		k.found = e.after
	}
	k.join(e.before, e.after)
	k.length--
	spare.give(e)
}

func (k *track[S]) clear(spare *spareEntries[S]) {
	for k.first != nil {
		k.drop(k.first, spare)
	}
}

// join makes neighbours of two entries. Nil stands for an end of the list.
func (k *track[S]) join(before, after *entry[S]) {
	if before == nil {
		k.first = after
	} else {
		before.after = after
	}
	if after == nil {
		k.last = before
	} else {
		after.before = before
	}
}

// derive works out an entry's life and teleports from the entry before.
//
// An ID that is both listed and removed is gone, unless the removal means its
// old life: its Life has changed, or it outlived the same removal just before.
func (e *entry[S]) derive(teleported func(from, to S) bool) {
	e.born, e.teleports, e.gone = e.time, e.sentTeleports, !e.listed || e.removed
	before := e.before
	if before == nil || before.gone || !e.listed {
		return
	}
	e.gone = e.removed && e.life == before.life && !before.removed
	if e.life == before.life {
		e.born = before.born
		e.teleports += before.teleports - before.sentTeleports
		if teleported != nil && teleported(before.state, e.state) {
			e.teleports++
		}
	}
}

// spareEntries are dropped entries, so that a steady stream allocates nothing.
type spareEntries[S any] struct {
	top   *entry[S]
	count int
}

func (s *spareEntries[S]) give(e *entry[S]) {
	*e, s.top = entry[S]{after: s.top}, e
	s.count++
}

func (s *spareEntries[S]) take() *entry[S] {
	e := s.top
	if e == nil {
		return new(entry[S])
	}
	s.top, e.after = e.after, nil
	s.count--
	return e
}
