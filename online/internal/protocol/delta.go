package protocol

import (
	"bytes"
	"encoding/binary"
	"math"
)

// A Record is one entity in a snapshot.
type Record struct {
	ID uint64
	// Data is the encoded state, then the life and teleport counters. Many snapshots share
	// it, so it never changes.
	Data []byte
}

const (
	counters       = 2             // bytes of a record after the state
	entityOverhead = 12 + counters // the most that an entity takes besides its state
)

// EndRecord makes a record of the encoded state at the end of dst.
func EndRecord(dst []byte, life, teleports uint8) []byte { return append(dst, life, teleports) }

// Fields takes the record apart.
func (e Record) Fields() (state []byte, life, teleports uint8) {
	n := len(e.Data) - counters
	return e.Data[:n:n], e.Data[n], e.Data[n+1]
}

func (e Record) size() int { return len(e.Data) - counters + entityOverhead }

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
// Packed records are kept even if they have changed, for their changes follow the edits.
func nextEdit(prev, next []Record, packed bool) edit {
	switch {
	case len(prev) == 0:
		return add
	case len(next) == 0 || prev[0].ID < next[0].ID:
		return drop
	case prev[0].ID > next[0].ID:
		return add
	case packed && prev[0].numbers() == next[0].numbers():
		return keep
	case packed || len(prev[0].Data) != len(next[0].Data):
		return drop // and then add
	case bytes.Equal(prev[0].Data, next[0].Data):
		return keep
	default:
		return change
	}
}

// nextRun is nextEdit, with the number of times in a row that it applies.
func nextRun(prev, next []Record, packed bool) (e edit, n int) {
	for e = nextEdit(prev, next, packed); len(prev)+len(next) > 0 && nextEdit(prev, next, packed) == e; n++ {
		prev, next = e.skip(1, prev, next)
	}
	return e, n
}

func (e edit) skip(n int, prev, next []Record) (_, _ []Record) {
	if e != add {
		prev = prev[n:]
	}
	if e != drop {
		next = next[n:]
	}
	return prev, next
}

// appendDelta adds the edits that turn prev into next. Both are sorted by ID.
func appendDelta(dst []byte, prev, next []Record, packed bool) []byte {
	var changes *changeList
	if packed {
		changes = newChangeList()
		defer changes.release()
	}
	var lastAdded uint64
	for total := len(next); len(prev)+len(next) > 0; {
		e, n := nextRun(prev, next, packed)
		if e == keep && packed {
			changes.add(total-len(next), prev[:n], next[:n])
		}
		if e == keep && n == len(prev) && n == len(next) {
			break // the end keeps the rest
		}
		dst = appendCount(dst, n<<editBits|int(e))
		for i := range n {
			if e == change {
				dst = appendPatch(dst, prev[i].Data, next[i].Data)
			}
			if e == add {
				dst = appendBytes(binary.AppendUvarint(dst, next[i].ID-lastAdded), next[i].Data)
				lastAdded = next[i].ID
			}
		}
		prev, next = e.skip(n, prev, next)
	}
	if dst = append(dst, 0); packed {
		dst = changes.append(dst)
	}
	return dst
}

// delta applies edits to prev, which it leaves as it is.
func (r *reader) delta(prev []Record, packed bool) []Record {
	next := make([]Record, 0, len(prev)+len(prev)/8)
	var lastAdded uint64
	for {
		run := r.count("a run of entities", (MaxEntities+1)<<editBits-1)
		e, n := edit(run%(1<<editBits)), run>>editBits
		if n == 0 {
			break
		}
		if e == change && packed {
			r.fail("a packed stream has an edit that changes records")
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
				next = append(next, Record{prev[i].ID, r.patch(prev[i].Data)})
			case add:
				lastAdded += r.uint("an entity's ID", math.MaxUint64-lastAdded)
				data := r.bytes("a record", MaxState+counters)
				if packed {
					r.checkPacked(data[:max(0, len(data)-counters)])
				}
				// A copy, or one small entity would hold its whole frame in memory for life.
				next = append(next, Record{lastAdded, bytes.Clone(data)})
			}
		}
		if e != add {
			prev = prev[n:]
		}
	}
	next = append(next, prev...)
	for i, e := range next {
		if len(e.Data) < counters || i > 0 && e.ID <= next[i-1].ID {
			r.fail("entity %d is out of order, or has no counters", e.ID)
			return nil
		}
	}
	if packed {
		r.changes(next)
	}
	return next
}
