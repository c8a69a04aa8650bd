package motion

import "time"

// Detail is a [Log] as a client sends it. All zero is no log.
//
//	byte 0      the number of entries ever added, modulo 30
//	byte 1      how many entries are sent; plus 128 if they are not complete, and 64 if [Borrowed]
//	bytes 2, 3  the earlier model, and the later
//	bytes 4, 5  the first stamp of the later model, if they differ
//	bytes 6-95  a ring of 30 entries, each its stamp and its view time
//
// A time is the low 12 bits of its count of ticks, and bytes are little-endian.
// An entry never moves, so one more snapshot changes four bytes.
type Detail = [detailHeader + 3*LogEntries]byte

const (
	detailHeader = 6
	incomplete   = 128
	borrowed     = 64

	timeBits = 12
	timeMask = 1<<timeBits - 1
	// reach is how far a time may be from the one that supplies its high bits.
	reach = TickLength << (timeBits - 1)
)

func lowBits(t time.Duration) uint32 { return uint32(Tick(t)/TickLength) & timeMask } //nolint:gosec // the high bits are meant to go

// nearest returns the time with these low bits that is nearest to another.
func nearest(bits uint32, to time.Duration) time.Duration {
	from := Tick(to) - reach
	return from + time.Duration((bits-lowBits(from))&timeMask)*TickLength
}

// entryBytes returns the bytes of the entry that is back from the newest.
func entryBytes(d *Detail, back int) []byte {
	return d[detailHeader+3*((int(d[0])+LogEntries-1-back)%LogEntries):]
}

// Encode returns the log of the picture at a view time.
func (l *Log) Encode(view time.Duration) (d Detail) {
	d[0], d[2], d[3] = byte(l.added%LogEntries), byte(l.earlier), byte(l.model)
	if l.earlier != l.model {
		d[4], d[5] = byte(lowBits(l.modelSince)), byte(lowBits(l.modelSince)>>8)
	}
	sent, later := 0, view
	for ; sent < l.count; sent++ {
		e := l.entries[l.count-1-sent]
		if Tick(later)-e.At >= reach || (Tick(e.Stamp)-e.At).Abs() >= reach {
			break
		}
		bits, b := lowBits(e.Stamp)|lowBits(e.At)<<timeBits, entryBytes(&d, sent)
		b[0], b[1], b[2], later = byte(bits), byte(bits>>8), byte(bits>>16), e.At
	}
	kept := *l
	kept.Drop(l.count - sent)
	if d[1] = byte(sent); !kept.Complete(view) || l.earlier != l.model && (view-l.modelSince).Abs() >= reach-TickLength {
		d[1] += incomplete
	}
	return d
}

// Decode reads the log of a view time, or returns false if no client could
// have written it. Its stamps are rounded down to ticks.
func Decode(d *Detail, view time.Duration) (l Log, ok bool) {
	l = Log{count: int(d[1] % borrowed), earlier: Model(d[2]), model: Model(d[3])}
	if d[0] >= LogEntries || l.count > LogEntries {
		return Log{}, false
	}
	l.modelSince = nearest(uint32(d[4])|uint32(d[5])<<8, view)
	if d[1] >= incomplete {
		l.Doubt(view)
	}
	later := view
	for back := range l.count {
		b := entryBytes(d, back)
		bits := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16
		at := nearest(bits>>timeBits, later)
		if at > later {
			return Log{}, false
		}
		l.entries[l.count-1-back], later = Entry{nearest(bits&timeMask, at), at}, at
	}
	return l, true
}

// Extend makes one stream's detail true of another stream too. A stream that has
// none borrows the other's. If each has one, and they would not draw alike, it becomes incomplete.
func Extend(d *Detail, other Detail, view time.Duration) {
	switch {
	case other == Detail{} || other == *d:
	case *d == Detail{}:
		*d = other
		d[1] |= borrowed
	default:
		a, _ := Decode(d, view)
		b, _ := Decode(&other, view)
		if !a.drawsLike(&b, view) {
			d[1] |= incomplete
		}
	}
}

// Borrowed reports whether a detail tells only of other streams, and its own was drawn straight.
func Borrowed(d *Detail) bool { return d[1]&borrowed != 0 }
