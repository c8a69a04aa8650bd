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
	// neighbours is the number of gaps on each side that a gap is compared with.
	neighbours = 12
	// lossRatio lies between uneven stamps (50 ms after 33) and one lost snapshot.
	lossRatio = 1.7
	// lossMemory is the number of snapshots that the loss fraction averages over.
	lossMemory = 200
	// idleRatio times the usual gap is more than one lost snapshot, and
	// idleGap stands in for that until the usual gap is known.
	idleRatio, idleGap = 2.5, 400 * time.Millisecond
	// assumedInterval stands in for the usual gap: 20 Hz is the slowest common rate.
	assumedInterval = 50 * time.Millisecond
)

// history holds the latest stamps in order, and reads the send interval and
// the losses from the gaps between them.
type history struct {
	entries  [remembered]entry
	n        int
	first    time.Duration // the stamp that came first
	usual    time.Duration // the longest gap that is routine; 0 until known
	interval time.Duration // mean of the recent gaps that hide no loss
	loss     float64
	sent     float64 // snapshots behind loss, up to lossMemory
}

// entry is an arrival, and what is known of the gap that follows it.
type entry struct {
	arrival
	lost   int
	idle   time.Duration // the part of it in which the server had nothing to say
	judged bool          // lost has been worked out
	blamed bool          // the playhead stalled here, and that still counts as a loss
}

func (h *history) empty() bool { return h.n == 0 }

// last is the arrival of the newest stamp.
func (h *history) last() arrival { return h.entries[max(h.n-1, 0)].arrival }

func (h *history) search(stamp time.Duration) (int, bool) {
	return slices.BinarySearchFunc(h.entries[:h.n], stamp, func(e entry, s time.Duration) int { return cmp.Compare(e.stamp, s) })
}

func (h *history) find(stamp time.Duration) (arrival, bool) {
	if i, found := h.search(stamp); found {
		return h.entries[i].arrival, true
	}
	return arrival{}, false
}

// lacks reports whether a stamp lies in a gap that hides a loss.
func (h *history) lacks(stamp time.Duration) bool {
	i, found := h.search(stamp)
	return !found && i > 0 && i < h.n && missing(h.gap(i-1), h.usual) > 0
}

// idleBy reports whether a server that is silent when idle has been so, if it sent nothing before stamp.
func (h *history) idleBy(stamp time.Duration) bool {
	return stamp-h.last().stamp > cmp.Or(scale(h.usual, idleRatio), idleGap)
}

// markIdle leaves only a usual gap between the newest stamp and the next one,
// and returns the server time at which that gap begins.
func (h *history) markIdle(next time.Duration) time.Duration {
	until, last := next-cmp.Or(h.usual, assumedInterval), &h.entries[h.n-1]
	last.idle = until - last.stamp
	return until
}

// blameLoss counts a stall at the newest stamp as a loss, until the next snapshot proves to be late.
func (h *history) blameLoss(n *counts) {
	h.entries[h.n-1].blamed = true
	n[StallsLost]++
}

// blameLateness recounts the stall at e, if there was one.
func (e *entry) blameLateness(n *counts) {
	if e.blamed {
		e.blamed = false
		n[StallsLost]--
		n[StallsLate]++
	}
}

// add takes a new stamp, and corrects the counts of losses and stalls. It
// returns the server time from which the picture needs that snapshot.
func (h *history) add(a arrival, n *counts) (neededFrom time.Duration) {
	switch h.n {
	case 0:
		h.first = a.stamp
	case remembered:
		h.n = copy(h.entries[:], h.entries[1:])
	}
	i, _ := h.search(a.stamp)
	h.n = len(slices.Insert(h.entries[:h.n], i, entry{arrival: a}))
	if before := &h.entries[max(i-1, 0)]; i > 0 && i < h.n-1 && before.idle > 0 { // it was not idle for so long
		before.idle = max(0, a.stamp-before.stamp-h.usual)
		h.entries[i].idle = max(0, h.gap(i)-h.usual)
	}
	h.usual = h.usualGap(h.n-1-neighbours, h.n-1)
	h.measureInterval()
	neededFrom = a.stamp
	if i > 0 {
		h.fill(i, n)
		neededFrom -= h.gap(i-1) / time.Duration(1+missing(h.gap(i-1), h.usual))
	}
	if old := h.n - 2 - neighbours; old >= 0 && !h.entries[old].judged {
		h.judge(old, n)
	}
	return neededFrom
}

// fill takes back what was blamed on the absence of entry i.
func (h *history) fill(i int, n *counts) {
	before, e := &h.entries[i-1], &h.entries[i]
	if missing(h.gap(i-1), h.usual) == 0 {
		before.blameLateness(n)
	}
	if e.judged = before.judged; before.lost > 0 {
		rest := before.lost - 1
		before.lost = min(rest, missing(h.gap(i-1), h.usual))
		e.lost = rest - before.lost
		n[Lost]--
		h.loss = max(0, h.loss-1/h.sent)
	}
}

// judge counts the snapshots lost after entry i. The gap must stand out from
// those on both sides, or it is a change of send rate.
func (h *history) judge(i int, n *counts) {
	e := &h.entries[i]
	e.judged, e.lost = true, missing(h.gap(i), max(h.usualGap(i-neighbours, i), h.usual))
	if n[Lost] += e.lost; e.lost == 0 {
		e.blameLateness(n)
	}
	sent := float64(e.lost + 1)
	h.sent = min(h.sent+sent, lossMemory)
	h.loss += (float64(e.lost)/sent - h.loss) * min(1, sent/h.sent)
}

func (h *history) gap(i int) time.Duration {
	return h.entries[i+1].stamp - h.entries[i].stamp - h.entries[i].idle
}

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

func (h *history) measureInterval() {
	var sum, count time.Duration
	for i := max(0, h.n-1-neighbours); i < h.n-1; i++ {
		if missing(h.gap(i), h.usual) == 0 {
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
