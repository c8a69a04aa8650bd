package timeline

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// remembered stamps cover staleAfter at 256 snapshots a second.
	remembered = 256
	// context is the number of gaps on each side that a gap is compared with.
	context = 12
	// lossRatio lies between uneven stamps (50 ms after 33) and one lost snapshot.
	lossRatio = 1.7
	// lossMemory is the number of snapshots that the loss fraction averages over.
	lossMemory = 200
)

// history holds the latest stamps in order, and reads the send interval and
// the losses from the gaps between them.
type history struct {
	entries  [remembered]entry
	n        int
	interval time.Duration // mean of the recent gaps that hide no loss
	loss     float64
	sent     float64 // snapshots behind loss, up to lossMemory
}

// entry is a stamp, and what is known of the gap that follows it.
type entry struct {
	stamp   time.Duration
	lost    int
	judged  bool // lost has been worked out
	stalled bool // the playhead waited here
	blamed  bool // and that stall still counts as a loss
}

func (h *history) empty() bool { return h.n == 0 }

func (h *history) newest() time.Duration { return h.entries[max(h.n-1, 0)].stamp }

func (h *history) search(stamp time.Duration) (int, bool) {
	return slices.BinarySearchFunc(h.entries[:h.n], stamp, func(e entry, s time.Duration) int { return cmp.Compare(e.stamp, s) })
}

func (h *history) has(stamp time.Duration) bool {
	_, found := h.search(stamp)
	return found
}

// before is the stamp that precedes the given one: from there on, the picture needs it.
func (h *history) before(stamp time.Duration) time.Duration {
	if i, _ := h.search(stamp); i > 0 {
		return h.entries[i-1].stamp
	}
	return stamp
}

// stall notes that the playhead waits at the newest stamp, and reports whether that is news.
func (h *history) stall() bool {
	e := &h.entries[h.n-1]
	if e.stalled {
		return false
	}
	e.stalled, e.blamed = true, true
	return true
}

// add takes a new stamp, and corrects the counts of losses and stalls.
func (h *history) add(stamp time.Duration, stats *Stats) {
	if h.n == remembered {
		h.n = copy(h.entries[:], h.entries[1:])
	}
	i, _ := h.search(stamp)
	h.n = len(slices.Insert(h.entries[:h.n], i, entry{stamp: stamp}))
	usual := h.usualGap(h.n-1-context, h.n-1)
	h.measureInterval(usual)
	if i > 0 {
		h.fill(i, usual, stats)
	}
	if old := h.n - 2 - context; old >= 0 && !h.entries[old].judged {
		h.judge(old, usual, stats)
	}
}

// fill takes back what was blamed on the absence of entry i.
func (h *history) fill(i int, usual time.Duration, stats *Stats) {
	before, e := &h.entries[i-1], &h.entries[i]
	if before.blamed && missing(h.gap(i-1), usual) == 0 {
		before.blamed = false
		stats.StallsLost--
		stats.StallsLate++
	}
	if e.judged = before.judged; before.lost > 0 {
		rest := before.lost - 1
		before.lost = min(rest, missing(h.gap(i-1), usual))
		e.lost = rest - before.lost
		stats.Lost--
		h.loss = max(0, h.loss-1/h.sent)
	}
}

// judge counts the snapshots lost after entry i. The gap must stand out from
// those on both sides, or it is a change of send rate.
func (h *history) judge(i int, usualAfter time.Duration, stats *Stats) {
	e := &h.entries[i]
	e.judged, e.lost = true, missing(h.gap(i), max(h.usualGap(i-context, i), usualAfter))
	stats.Lost += e.lost
	sent := float64(e.lost + 1)
	h.sent = min(h.sent+sent, lossMemory)
	h.loss += (float64(e.lost)/sent - h.loss) * min(1, sent/h.sent)
}

func (h *history) gap(i int) time.Duration { return h.entries[i+1].stamp - h.entries[i].stamp }

// usualGap is the least that three gaps in a row all fit within, between two
// entries. Neither losses nor short patterns of uneven stamps move it.
func (h *history) usualGap(from, to int) time.Duration {
	from = max(from, 0)
	if to <= from {
		return 0
	}
	usual := time.Duration(math.MaxInt64)
	for i := from; i == from || i+2 < to; i++ {
		usual = min(usual, max(h.gap(i), h.gap(min(i+1, to-1)), h.gap(min(i+2, to-1))))
	}
	return usual
}

func (h *history) measureInterval(usual time.Duration) {
	var sum, count time.Duration
	for i := max(0, h.n-1-context); i < h.n-1; i++ {
		if missing(h.gap(i), usual) == 0 {
			sum, count = sum+h.gap(i), count+1
		}
	}
	h.interval = sum / max(count, 1)
}

// missing is the number of snapshots that a gap hides.
func missing(gap, usual time.Duration) int {
	ratio := float64(gap) / float64(usual)
	if ratio < lossRatio {
		return 0
	}
	return int(math.Round(min(ratio, math.MaxInt32))) - 1
}
