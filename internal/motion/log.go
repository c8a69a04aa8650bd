package motion

import "time"

const (
	// TickLength is the precision of the times in a [Log].
	TickLength = 2 * time.Millisecond
	// LogEntries holds a guess's history, the snapshots that come during a fade, and a burst.
	LogEntries = 30
	// fadeSnapshots is how many snapshots a fade may last, for a log to hold them all.
	fadeSnapshots = 16
)

// Tick rounds a time down to a whole number of ticks.
func Tick(t time.Duration) time.Duration { return t - (t%TickLength+TickLength)%TickLength }

// Entry says that the paths of a stream were given their samples of one
// snapshot, and the [Tick] of the view time that they had last been drawn at.
type Entry struct{ Stamp, At time.Duration }

// Log records what a stream's paths have lately been given. Given the same
// again, a new path draws the same. The zero value is empty.
type Log struct {
	entries [LogEntries]Entry // oldest first
	count   int
	added   int

	dropped       bool          // some entry has been
	newestDropped time.Duration // the latest stamp of those
	doubted       bool
	doubtEnds     time.Duration

	earlier, model Model
	modelSince     time.Duration // the first stamp that has model, if the two differ
}

// Clear forgets all but the model.
func (l *Log) Clear() { *l = Log{earlier: l.model, model: l.model} }

// Entries returns the entries, oldest first.
func (l *Log) Entries() []Entry { return l.entries[:l.count] }

// Add notes a snapshot, unless it has been noted. at never decreases.
func (l *Log) Add(stamp, at time.Duration) {
	for i := l.count - 1; i >= 0; i-- {
		if l.entries[i].Stamp == stamp {
			return
		}
	}
	if l.count == LogEntries {
		l.Drop(1)
	}
	l.entries[l.count] = Entry{stamp, at}
	l.count++
	l.added++
	if l.earlier != l.model && l.earlierIsOver(at) {
		l.earlier = l.model
	}
}

// earlierIsOver reports whether no correction of a guess by the earlier model
// can still show, or the log has no sample of it left.
func (l *Log) earlierIsOver(view time.Duration) bool {
	later := 0
	for _, e := range l.Entries() {
		if e.Stamp >= l.modelSince {
			if later++; max(e.Stamp, e.At)+l.fade() < view {
				return true
			}
		}
	}
	return later == l.count
}

// Drop forgets the n oldest entries.
func (l *Log) Drop(n int) {
	for _, e := range l.entries[:n] {
		if !l.dropped || e.Stamp > l.newestDropped {
			l.dropped, l.newestDropped = true, e.Stamp
		}
	}
	l.count = copy(l.entries[:], l.entries[n:l.count])
}

// Doubt notes that, at a view time, some path was given what the entries do not tell of.
func (l *Log) Doubt(at time.Duration) {
	if !l.doubted || at+longestFade > l.doubtEnds {
		l.doubted, l.doubtEnds = true, at+longestFade
	}
}

// SetGuess is SetModel with the longest fade that the log has room for, given the time between snapshots.
func (l *Log) SetGuess(g Guess, interval time.Duration) {
	fade, spacing := len(fades)-1, min(interval, l.spacing())
	for fade > 0 && fades[fade] > fadeSnapshots*spacing {
		fade--
	}
	l.SetModel(Model(fade*guessModels) + Model(g)) //nolint:gosec // there are 256 models
}

// SetModel chooses the model of the snapshots to come. It does nothing while
// the last change can still be seen, since a log has room for two models.
func (l *Log) SetModel(m Model) {
	switch {
	case l.count == 0:
		l.earlier, l.model = m, m
	case l.earlier == l.model:
		l.model, l.modelSince = m, -forever
		for _, e := range l.Entries() {
			l.modelSince = max(l.modelSince, Tick(e.Stamp)+TickLength)
		}
	}
}

// Model returns the model of a snapshot's samples.
func (l *Log) Model(stamp time.Duration) Model {
	if stamp < l.modelSince {
		return l.earlier
	}
	return l.model
}

// spacing is the mean gap between the stamps, or 0 until there are enough to tell.
func (l *Log) spacing() time.Duration {
	if l.count < history {
		return 0
	}
	first, last := forever, -forever
	for _, e := range l.Entries() {
		first, last = min(first, e.Stamp), max(last, e.Stamp)
	}
	return (last - first) / time.Duration(l.count-1)
}

// fade is the longest that a correction can last.
func (l *Log) fade() time.Duration { return max(l.earlier.fade(), l.model.fade()) }

// Faded counts the oldest entries, those whose corrections are over by a view time.
func (l *Log) Faded(view time.Duration) (n int) {
	for n < l.count && l.entries[n].At+l.fade() <= view {
		n++
	}
	return n
}

// Complete reports whether the entries are enough to draw a view time exactly.
func (l *Log) Complete(view time.Duration) bool {
	if l.doubted && view < l.doubtEnds {
		return false
	}
	if !l.dropped {
		return true
	}
	// The oldest correction that still shows needs a whole history behind it.
	faded, behind := l.Faded(view), 0
	if faded < l.count {
		view = l.entries[faded].At
	}
	for _, e := range l.entries[:faded] {
		if e.Stamp > l.newestDropped && e.Stamp <= view {
			behind++
		}
	}
	return behind >= history
}

// drawsLike reports whether the log can stand in for another at a view time.
func (l *Log) drawsLike(other *Log, view time.Duration) bool {
	faded := l.Faded(view)
	if l.count != other.count || faded != other.Faded(view) || !other.Complete(view) {
		return false
	}
	for i, e := range l.Entries() {
		if o := other.entries[i]; e.Stamp != o.Stamp || i >= faded && e.At != o.At || l.Model(e.Stamp) != other.Model(e.Stamp) {
			return false
		}
	}
	return true
}
