package playback

import (
	"slices"
	"time"
)

// track is the history of one ID.
type track[S any] struct {
	id       ID
	entries  []entry[S] // in time order
	revision int        // changes when a ring that was filled from the track is out of date
	index    int        // in the queue's list, as a hint
	control  control[S]
	turns    turns
}

// entry is what is known of an ID at one time. One that is neither listed nor
// removed notes that a full snapshot left the ID out.
type entry[S any] struct {
	time                time.Duration
	listed, removed     bool
	life, sentTeleports uint8
	ack                 uint32
	state               S

	// These follow from the entries before.
	born      time.Duration // when this life began
	teleports uint8         // those that the server counted, and those that the game's rule found
	gone      bool
}

// upTo counts the entries at or before t.
func (k *track[S]) upTo(t time.Duration) int {
	low, high := 0, len(k.entries)
	// The playhead is nearly always among the last few.
	for near := max(0, high-2*ahead); high > near; high-- {
		if k.entries[high-1].time <= t {
			return high
		}
	}
	for low < high {
		if middle := (low + high) / 2; k.entries[middle].time <= t {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// at returns the entry that holds at t, or nil if the entity is not there.
func (k *track[S]) at(t time.Duration) *entry[S] {
	if n := k.upTo(t); n > 0 && !k.entries[n-1].gone {
		return &k.entries[n-1]
	}
	return nil
}

func (k *track[S]) alive() bool { return k.at(never) != nil }

// newest is the time of the last entry.
func (k *track[S]) newest() time.Duration {
	if len(k.entries) == 0 {
		return -never
	}
	return k.entries[len(k.entries)-1].time
}

// record returns one of the track's entries as it stands at time t.
func (k *track[S]) record(e *entry[S], t time.Duration) Record[S] {
	return Record[S]{k.id, t, e.life, e.teleports, e.ack, e.state}
}

// open returns the index of the entry for time t, which it adds if there is none.
func (k *track[S]) open(t time.Duration) int {
	n := k.upTo(t)
	switch {
	case n > 0 && k.entries[n-1].time == t:
		return n - 1
	case n == len(k.entries):
		k.entries = append(k.entries, entry[S]{time: t})
	default:
		k.entries = slices.Insert(k.entries, n, entry[S]{time: t})
	}
	return n
}

// link works out lives and teleports, from entry i on.
//
// An ID that is both listed and removed is gone, unless the removal means its
// old life: its Life has changed, or it outlived the same removal just before.
func (k *track[S]) link(i int, teleported func(from, to S) bool) {
	for ; i < len(k.entries); i++ {
		e := &k.entries[i]
		e.born, e.teleports, e.gone = e.time, e.sentTeleports, !e.listed || e.removed
		if i == 0 || k.entries[i-1].gone || !e.listed {
			continue
		}
		before := &k.entries[i-1]
		e.gone = e.removed && e.life == before.life && !before.removed
		if e.life == before.life {
			e.born = before.born
			e.teleports += before.teleports - before.sentTeleports
			if teleported != nil && teleported(before.state, e.state) {
				e.teleports++
			}
		}
	}
}

// makeRoom drops the entries that hold at none of the stamps, once the list is full.
func (k *track[S]) makeRoom(stamps stamps) {
	if len(k.entries) < cap(k.entries) {
		return
	}
	kept := 0
	for i := range k.entries {
		for len(stamps) > 0 && stamps[0].time < k.entries[i].time {
			stamps = stamps[1:]
		}
		if i == len(k.entries)-1 || len(stamps) > 0 && stamps[0].time < k.entries[i+1].time {
			k.entries[kept] = k.entries[i]
			kept++
		}
	}
	clear(k.entries[kept:])
	// Spare room spreads the cost of this pass over many snapshots.
	k.entries = slices.Grow(k.entries[:kept], kept/2+1)
}
