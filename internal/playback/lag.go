package playback

import (
	"slices"
	"time"
)

const (
	// slowestGap separates what is sent slowly from what is only sent now and
	// then, which waiting would not make smooth.
	slowestGap = time.Second
	// How much the speed of a slow stream, or of one entity, may differ from the playhead's.
	streamWarp, entityWarp = 0.02, 0.04
	// missMemory is how long an entity stays far enough back for a turn that it missed.
	missMemory = 10 * time.Second
)

// lag keeps something that is sent less often than the client's packets far
// enough behind the playhead to have a sample on each side.
type lag struct {
	behind   time.Duration
	playhead time.Duration // in the last frame
	view     time.Duration // likewise
	started  bool
}

// follow returns the time to draw in a frame, which is at most limit.
func (l *lag) follow(playhead, elapsed, target, limit time.Duration, warp float64) time.Duration {
	if l.started {
		step := time.Duration(float64(playhead-l.playhead) * warp)
		l.behind += max(-step, min(target-l.behind, step))
		// Time spent waiting at the limit is kept as lag, if more is wanted.
		l.behind = max(l.behind, min(l.playhead-l.view, target))
		if playhead == l.playhead { // the packets have stopped: play out what is left
			l.behind = max(0, l.behind-elapsed)
		}
	}
	l.playhead, l.view, l.started = playhead, min(playhead-l.behind, limit), true
	return l.view
}

// streamGaps learns how far the client's other streams get ahead of this one
// before its next snapshot comes. For a stream in every packet, that is zero.
type streamGaps struct {
	recent [5]time.Duration // a median of five ignores a lost snapshot or two
	seen   int
	usual  time.Duration
}

func (g *streamGaps) observe(gap time.Duration) {
	g.recent[g.seen%len(g.recent)] = worthWaiting(gap)
	g.seen++
	recent, n := g.recent, min(g.seen, len(g.recent))
	slices.Sort(recent[:n])
	g.usual = recent[(n-1)/2]
}

// turns learns how far a sparse stream gets ahead of one entity between its
// turns. A run of long gaps is a rate, and ends when the gaps shorten. A single
// one is a lost piece, which is likely to happen again.
type turns struct {
	last, beforeLast time.Duration
	missed, missedAt time.Duration
}

func (t *turns) observe(gap, at time.Duration) {
	gap = worthWaiting(gap)
	if at-t.missedAt > missMemory {
		t.missed = 0
	}
	if t.last > max(t.beforeLast, gap) && t.last >= t.missed {
		t.missed, t.missedAt = t.last, at
	}
	t.beforeLast, t.last = t.last, gap
}

func (t *turns) longest() time.Duration { return max(t.last, t.missed) }

func worthWaiting(gap time.Duration) time.Duration {
	if gap < 0 || gap > slowestGap {
		return 0
	}
	return gap
}
