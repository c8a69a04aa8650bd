package motion_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/testkit"
)

const (
	ms       = time.Millisecond
	interval = time.Second / 30
)

// steadyLog has n snapshots from a start, each taken in 10 ms after its time. It returns the view time then.
func steadyLog(start time.Duration, n int) (l motion.Log, view time.Duration) {
	for i := range n {
		stamp := start + time.Duration(i)*interval
		view = stamp + 10*ms
		l.Add(stamp, motion.Tick(view))
	}
	return l, view
}

func TestADetailDecodesToItsLogAtAnyTime(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		l, view := steadyLog(time.Duration(rapid.Int64Range(-1<<61, 1<<61).Draw(t, "start")), rapid.IntRange(1, 100).Draw(t, "snapshots"))
		l.SetModel(motion.Model(rapid.Byte().Draw(t, "model")))
		l.Add(view+interval, motion.Tick(view))
		detail := l.Encode(view)
		got, ok := motion.Decode(&detail, view)
		same := func(a, b motion.Entry) bool {
			return a.At == b.At && a.Stamp == motion.Tick(b.Stamp) && got.Model(a.Stamp) == l.Model(b.Stamp)
		}
		if !ok || !slices.EqualFunc(got.Entries(), l.Entries(), same) || !got.Complete(view) {
			t.Fatalf("%v decodes to %v", l, got)
		}
	})
}

func TestOneMoreSnapshotChangesFourBytes(t *testing.T) {
	for n := motion.LogEntries; n < 3*motion.LogEntries; n++ {
		earlier, view := steadyLog(time.Hour, n)
		later, _ := steadyLog(time.Hour, n+1)
		before, after, changed := earlier.Encode(view), later.Encode(view+interval), 0
		for i := range before {
			if before[i] != after[i] {
				changed++
			}
		}
		testkit.Near(t, "the bytes changed", float64(changed), 3, 1)
	}
}

func TestALogSaysWhenItIsNotEnough(t *testing.T) {
	complete := func(l motion.Log, view time.Duration) bool {
		detail := l.Encode(view)
		decoded, ok := motion.Decode(&detail, view)
		return ok && decoded.Complete(view)
	}
	l, view := steadyLog(0, 50)
	testkit.Equal(t, "complete", complete(l, view), true)
	testkit.Equal(t, "complete beyond the range of its times", complete(l, view+5*time.Second), false)

	doubted := l
	doubted.Doubt(view)
	testkit.Equal(t, "complete when doubted", complete(doubted, view), false)
	testkit.Equal(t, "complete once that has faded", complete(doubted, view+time.Second), true)

	for i := range 25 {
		l.Add(view+time.Duration(i+1)*interval, motion.Tick(view+ms))
	}
	testkit.Equal(t, "complete after a burst", complete(l, view+2*ms), false)
}
