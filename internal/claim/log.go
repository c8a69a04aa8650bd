// Package claim is how a client tells a server what it drew. A picture depends
// on the recent snapshots, on the frames in which they replaced a guess, and on
// a few settings. A [Log] records those, and a [Detail] carries them.
package claim

import (
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
)

const (
	// Entries holds a ring's worth of history, a burst, and the snapshots that come during a fade.
	Entries = 29
	// It holds a fade of fadeSnapshots after a burst of fewer than burstSnapshots.
	fadeSnapshots, burstSnapshots = 13, 9
	// A wrong guess may fade over fadeLeads times as long as it ran.
	fadeLeads = 5

	never = -time.Duration(math.MaxInt64) // is before any server time
)

// fades are the lengths that a claim can give to a frame's corrections.
var fades = [...]time.Duration{
	0, 60 * time.Millisecond, 120 * time.Millisecond, 200 * time.Millisecond,
	280 * time.Millisecond, 370 * time.Millisecond, LongestFade,
}

// LongestFade is the most time for which a wrong guess shows.
const LongestFade = 500 * time.Millisecond

// Entry says that the rings were given their samples of one snapshot.
type Entry struct {
	Stamp time.Duration
	Model motion.Model // by which the rings were guessed on from then
	// Fade is not zero if that replaced a guess which had been drawn up to the time At.
	At, Fade  time.Duration
	SameFrame bool // it came with the entry before, whose correction covers both
}

// Log is what a stream's rings have lately been given, and how the last frame
// drew them. Given the same again, a sampler draws the same.
type Log struct {
	Model     motion.Model
	Ahead     bool
	FieldsLag time.Duration
	Setups    Setups

	entries [Entries]Entry // in the order of their coming
	count   int
	added   int

	forgotten time.Duration // the entries do not tell all of the samples up to this time
	doubted   time.Duration // or of the corrections, until this view time
}

// NewLog returns an empty log.
func NewLog() Log { return Log{forgotten: never, doubted: never} }

// Entries returns the entries, oldest first.
func (l *Log) Entries() []Entry { return l.entries[:l.count] }

// Lacks reports whether a snapshot is yet to be added.
func (l *Log) Lacks(stamp time.Duration) bool {
	for i := l.count - 1; i >= 0; i-- {
		if l.entries[i].Stamp == stamp {
			return false
		}
	}
	return l.count < Entries || stamp > l.entries[0].Stamp
}

// Add notes a snapshot.
func (l *Log) Add(e Entry) {
	if l.count == Entries {
		l.Drop(1)
	}
	l.entries[l.count] = e
	l.count++
	l.added++
}

// Drop forgets the n oldest entries.
func (l *Log) Drop(n int) {
	for _, e := range l.entries[:n] {
		l.Forget(e.Stamp)
		l.doubted = max(l.doubted, e.end())
	}
	l.count = copy(l.entries[:], l.entries[n:l.count])
}

// Forget notes that some ring's samples, up to a server time, are not what the entries tell.
func (l *Log) Forget(upTo time.Duration) { l.forgotten = max(l.forgotten, upTo) }

// Doubt notes that some entity has a correction, until a view time, that the entries do not tell of.
func (l *Log) Doubt(until time.Duration) { l.doubted = max(l.doubted, until) }

// DoubtCorrections notes that those of the entries may not be as they tell.
func (l *Log) DoubtCorrections() {
	for _, e := range l.Entries() {
		l.Doubt(e.end())
	}
}

// end is the view time by which nothing is left of an entry's corrections.
func (e *Entry) end() time.Duration {
	if e.Fade == 0 {
		return never
	}
	return e.At + e.Fade
}

// Fade returns how long the correction of a guess may last, given how far it
// ran and the time between snapshots. That is no longer than the log has room
// for, unless the guess was so long that its burst will overflow the log anyway.
func Fade(lead, interval time.Duration) time.Duration {
	room := fadeSnapshots * interval
	if lead > burstSnapshots*interval {
		room = LongestFade
	}
	i := 1
	for i+1 < len(fades) && fades[i] < fadeLeads*lead && fades[i+1] <= room {
		i++
	}
	return fades[i]
}

// Settled counts the oldest entries, those before the first whose corrections still show at a view time.
func (l *Log) Settled(view time.Duration) int {
	if i := slices.IndexFunc(l.Entries(), func(e Entry) bool { return e.end() > view }); i >= 0 {
		return i
	}
	return l.count
}

// Complete reports whether the entries are enough to draw a view time exactly.
func (l *Log) Complete(view time.Duration) bool {
	if view < l.doubted {
		return false
	}
	if l.forgotten == never {
		return true
	}
	// The oldest correction that still shows needs a whole ring behind it.
	settled, behind := l.Settled(view), 0
	if settled < l.count {
		view = l.entries[settled].At
	}
	for _, e := range l.entries[:settled] {
		if e.Stamp > l.forgotten && e.Stamp <= view {
			behind++
		}
	}
	return behind >= components.Capacity
}
