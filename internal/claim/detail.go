package claim

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
)

// Detail is a [Log] as a client sends it. All zero is a client that draws no curves or guesses.
//
//	byte 0      [version]
//	byte 1      the number of entries ever added, modulo 29
//	byte 2      how many entries are sent
//	byte 3      how many of the newest are not yet settled
//	byte 4      the model; plus 8 for Ahead, and 16 if the entries are not complete
//	byte 5      the [Setups]
//	bytes 6, 7  the fields' lag, in [LagGrain]s
//	bytes 8-94  a ring of 29 entries
//
// An entry has, from its low bits up, 10 of its stamp and 8 of At, both counted
// in [motion.Grain]s, 3 of its model, and 3 of its fade, where 7 is SameFrame.
// Bytes are little-endian. An entry never moves, so one more snapshot changes few bytes.
type Detail = [96]byte

// version must change with anything that changes what a sampler draws, for then
// a peer of another version cannot redraw the picture. The details that had no
// version began with a byte under 30, and their servers refuse any other.
const version = 32

const (
	// LagGrain is the precision of [Log.FieldsLag].
	LagGrain = 50 * time.Microsecond
	// LongestLag is the most that it can be.
	LongestLag = 3 * time.Second

	header            = 8
	ahead, incomplete = 8, 16
	stampBits, atBits = 10, 8
	sameFrame         = 7
	// reach is how far a stamp may be from that of the next entry, which supplies its high bits.
	reach = motion.Grain << (stampBits - 1)
)

// Setups is a set of the ways in which a client's streams are set up. A server
// cannot tell which stream a claim is of, but its own way must be among them.
type Setups uint8

// Setup returns the set that holds one way.
func Setup[S any](rules *motion.Rules[S]) Setups {
	if rules.Position == nil {
		return Straight
	}
	setup := Setups(2)
	if rules.Physics.Slide != nil {
		setup <<= 1
	}
	if rules.Physics.Step != nil {
		setup <<= 2
	}
	return setup
}

// Straight is the set-up of a stream with no position.
const Straight Setups = 1

// lowBits returns some of the bits of a time's count of grains.
func lowBits(t time.Duration, bits int) uint32 {
	return uint32(motion.Round(t)/motion.Grain) & (1<<bits - 1)
}

// latest returns the latest time, up to a limit, that has these low bits.
func latest(low uint32, bits int, limit time.Duration) time.Duration {
	return motion.Round(limit) - time.Duration((lowBits(limit, bits)-low)&(1<<bits-1))*motion.Grain
}

// entryBytes returns the bytes of the entry that is so many back from the newest.
func entryBytes(d *Detail, back int) []byte {
	return d[header+3*((int(d[1])+Entries-1-back)%Entries):]
}

// Encode returns the detail of the picture at a view time.
func (l Log) Encode(view time.Duration) (d Detail) {
	d[0], d[1] = version, byte(l.added%Entries)
	sent, later := 0, view
	for ; sent < l.count; sent++ {
		e := &l.entries[l.count-1-sent]
		if (e.Stamp - later).Abs() >= reach-motion.Grain {
			break
		}
		fade := slices.Index(fades[:], e.Fade)
		if e.SameFrame {
			fade = sameFrame
		}
		bits := lowBits(e.Stamp, stampBits) | lowBits(e.At, atBits)<<stampBits | uint32(e.Model)<<18 | uint32(fade)<<21
		b := entryBytes(&d, sent)
		b[0], b[1], b[2] = byte(bits), byte(bits>>8), byte(bits>>16)
		later = e.Stamp
	}
	l.Drop(l.count - sent)
	d[2], d[3] = byte(sent), byte(sent-l.Settled(view))
	d[4], d[5] = byte(l.Model), byte(l.Setups)
	if l.Ahead {
		d[4] |= ahead
	}
	if !l.Complete(view) {
		d[4] |= incomplete
	}
	binary.LittleEndian.PutUint16(d[6:], uint16(l.FieldsLag/LagGrain))
	return d
}

// Decode reads the log of a view time, or returns false if no client of this
// version could have written it. Its stamps are rounded down to grains.
func Decode(d *Detail, view time.Duration) (l Log, ok bool) {
	if d[0] != version || d[1] >= Entries || d[2] > Entries || d[3] > d[2] {
		return l, false
	}
	l = NewLog()
	l.count, l.Setups = int(d[2]), Setups(d[5])
	l.Model, l.Ahead = motion.Model(d[4]%ahead), d[4]&ahead != 0
	l.FieldsLag = time.Duration(binary.LittleEndian.Uint16(d[6:])) * LagGrain
	if d[4]&incomplete != 0 {
		l.Doubt(view + 1)
	}
	later := view
	for back := range l.count {
		b, e := entryBytes(d, back), &l.entries[l.count-1-back]
		bits := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16
		e.Stamp = latest(bits, stampBits, later+reach)
		later = e.Stamp
		e.Model = motion.Model(bits >> 18 % 8)
		switch fade := bits >> 21; {
		case back >= int(d[3]) || fade == 0:
		case fade == sameFrame:
			e.SameFrame = true
		default:
			e.At, e.Fade = latest(bits>>stampBits, atBits, view+motion.Grain), fades[fade]
		}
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
		d[5] |= byte(Straight)
	default:
		a, _ := Decode(d, view)
		b, _ := Decode(&other, view)
		if b.Setups = a.Setups; a != b {
			d[4] |= incomplete
		}
		d[5] |= other[5]
	}
}
