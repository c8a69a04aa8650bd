package netclient

import (
	"slices"
	"time"
)

const (
	// slowestGap separates a slow stream from one that only speaks now and then,
	// which waiting would not make smooth.
	slowestGap = time.Second
	// paceWarp is how much a stream's speed may differ from the playhead's, as a divisor: 2%.
	paceWarp = 50
)

// pace keeps a stream that is sent less often than the client's others far
// enough behind the playhead to have a snapshot on each side. For a stream that
// is in every packet, it does nothing.
type pace struct {
	gaps     [5]time.Duration // a median of five ignores a lost snapshot or two
	seen     int
	target   time.Duration
	behind   time.Duration
	playhead time.Duration // at the last frame
	drawn    time.Duration
	started  bool
}

// observe notes how far the other streams had got ahead of this one when its next snapshot came.
func (p *pace) observe(ahead time.Duration) {
	if ahead < 0 || ahead > slowestGap {
		ahead = 0
	}
	p.gaps[p.seen%len(p.gaps)] = ahead
	p.seen++
	gaps, n := p.gaps, min(p.seen, len(p.gaps))
	slices.Sort(gaps[:n])
	p.target = gaps[(n-1)/2]
}

// view returns the stream's time for a frame, which is at most limit.
func (p *pace) view(playhead, limit time.Duration) time.Duration {
	if p.started {
		step := (playhead - p.playhead) / paceWarp
		p.behind += max(-step, min(p.target-p.behind, step))
		// Time that the stream has spent starved is kept as lag, if it wants more.
		p.behind = max(p.behind, min(p.playhead-p.drawn, p.target))
	}
	p.playhead, p.drawn, p.started = playhead, min(playhead-p.behind, limit), true
	return p.drawn
}
