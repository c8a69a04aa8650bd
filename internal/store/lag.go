package store

import (
	"slices"
	"time"
)

const (
	// slowestGap separates what is sent slowly from what is only sent now and
	// then, which waiting would not make smooth.
	slowestGap = time.Second
	// entityWarp is how much the speed of one entity may differ from its stream's.
	entityWarp = 0.04
	// missMemory is how long an entity stays far enough back for a turn that it missed.
	missMemory = 10 * time.Second
)

// Lag keeps something far enough behind a playhead to have a sample on each
// side, as when it is sent less often than the client's packets.
type Lag struct {
	behind   time.Duration
	playhead time.Duration // in the last frame
	view     time.Duration // likewise
	started  bool
}

// Follow returns the time to draw in a frame, which is at most limit.
func (l *Lag) Follow(playhead, elapsed, target, limit time.Duration, warp float64) time.Duration {
	if l.started {
		step := time.Duration(float64(playhead-l.playhead) * warp)
		l.behind += max(-step, min(target-l.behind, step))
		// Time spent waiting at the limit is kept as lag, if more is wanted.
		l.behind = max(l.behind, min(l.playhead-l.view, target))
		if playhead == l.playhead { // the packets have stopped: play out what is left
			l.behind = max(0, l.behind-elapsed)
		}
	}
	l.playhead, l.started = playhead, true
	l.view = min(playhead-l.behind, limit)
	return l.view
}

// gaps learns how far the client's packets get ahead of a stream, or of one
// entity in a sparse stream, before its next turn comes. For one that is in every packet, that is zero.
type gaps struct {
	recent           [5]time.Duration // the latest first
	seen             int
	missed, missedAt time.Duration // a single long gap, and when it ended
}

func (g *gaps) observe(gap, at time.Duration) {
	gap = worthWaiting(gap)
	if at-g.missedAt > missMemory {
		g.missed = 0
	}
	if last := g.recent[0]; last > max(g.recent[1], gap) && last >= g.missed {
		g.missed, g.missedAt = last, at
	}
	copy(g.recent[1:], g.recent[:])
	g.recent[0], g.seen = gap, min(g.seen+1, len(g.recent))
}

// usual is the median gap, which a lost snapshot or two do not move.
func (g *gaps) usual() time.Duration {
	recent := g.recent
	slices.Sort(recent[:g.seen])
	return recent[max(g.seen-1, 0)/2]
}

// longest is the gap to be ready for. A run of long gaps is a rate, and ends
// when the gaps shorten. A single one is a lost piece, which is likely to happen again.
func (g *gaps) longest() time.Duration { return max(g.recent[0], g.missed) }

func worthWaiting(gap time.Duration) time.Duration {
	if gap < 0 || gap > slowestGap {
		return 0
	}
	return gap
}
