package protocol

import (
	"bytes"
	"encoding/binary"
	"math"
)

// An Entity is one entity in a snapshot.
type Entity struct {
	ID uint64
	// Record is the encoded state, then the life and teleport counters. Many snapshots share
	// it, so it never changes.
	Record []byte
}

const (
	counters       = 2             // bytes of a record after the state
	entityOverhead = 12 + counters // the most that an entity takes besides its state
)

// EndRecord makes a record of the encoded state at the end of dst.
func EndRecord(dst []byte, life, teleports uint8) []byte { return append(dst, life, teleports) }

// Fields takes the record apart.
func (e Entity) Fields() (state []byte, life, teleports uint8) {
	n := len(e.Record) - counters
	return e.Record[:n:n], e.Record[n], e.Record[n+1]
}

func (e Entity) size() int { return len(e.Record) - counters + entityOverhead }

// An edit is done to a run of entities on the way from the baseline's list to the new one.
type edit int

const (
	keep edit = iota
	drop
	change
	add
	editBits = 2
)

// nextEdit says what to do first to turn prev into next. At least one has entities.
func nextEdit(prev, next []Entity) edit {
	switch {
	case len(prev) == 0:
		return add
	case len(next) == 0 || prev[0].ID < next[0].ID:
		return drop
	case prev[0].ID > next[0].ID:
		return add
	case len(prev[0].Record) != len(next[0].Record):
		return drop // and then add
	case bytes.Equal(prev[0].Record, next[0].Record):
		return keep
	default:
		return change
	}
}

// nextRun is nextEdit, with the number of times in a row that it applies.
func nextRun(prev, next []Entity) (e edit, n int) {
	for e = nextEdit(prev, next); len(prev)+len(next) > 0 && nextEdit(prev, next) == e; n++ {
		prev, next = e.skip(1, prev, next)
	}
	return e, n
}

func (e edit) skip(n int, prev, next []Entity) (_, _ []Entity) {
	if e != add {
		prev = prev[n:]
	}
	if e != drop {
		next = next[n:]
	}
	return prev, next
}

// appendDelta adds the edits that turn prev into next. Both are sorted by ID.
func appendDelta(dst []byte, prev, next []Entity) []byte {
	var lastAdded uint64
	for len(prev)+len(next) > 0 {
		e, n := nextRun(prev, next)
		if e == keep && n == len(prev) && n == len(next) {
			break // the end keeps the rest
		}
		dst = appendCount(dst, n<<editBits|int(e))
		for i := range n {
			if e == change {
				dst = appendPatch(dst, prev[i].Record, next[i].Record)
			}
			if e == add {
				dst = appendBytes(binary.AppendUvarint(dst, next[i].ID-lastAdded), next[i].Record)
				lastAdded = next[i].ID
			}
		}
		prev, next = e.skip(n, prev, next)
	}
	return append(dst, 0)
}

// delta applies edits to prev, which it leaves as it is.
func (r *reader) delta(prev []Entity) []Entity {
	next := make([]Entity, 0, len(prev)+len(prev)/8)
	var lastAdded uint64
	for {
		run := r.count("a run of entities", (MaxEntities+1)<<editBits-1)
		e, n := edit(run%(1<<editBits)), run>>editBits
		if n == 0 {
			break
		}
		if e != add && n > len(prev) || e != drop && len(next)+n > MaxEntities {
			r.fail("a run of %d entities goes past the baseline, or the limit of %d", n, MaxEntities)
			break
		}
		for i := 0; i < n && r.err == nil; i++ {
			switch e {
			case keep:
				next = append(next, prev[i])
			case change:
				next = append(next, Entity{prev[i].ID, r.patch(prev[i].Record)})
			case add:
				lastAdded += r.uint("an entity's ID", math.MaxUint64-lastAdded)
				// A copy, or one small entity would hold its whole frame in memory for life.
				next = append(next, Entity{lastAdded, bytes.Clone(r.bytes("a record", MaxState+counters))})
			}
		}
		if e != add {
			prev = prev[n:]
		}
	}
	next = append(next, prev...)
	for i, e := range next {
		if len(e.Record) < counters || i > 0 && e.ID <= next[i-1].ID {
			r.fail("entity %d is out of order, or has no counters", e.ID)
			break
		}
	}
	return next
}
