package timeline

import "time"

// playhead follows a goal by changing speed.
type playhead struct {
	now, at, wanted, floor time.Duration
	frame                  time.Duration
	started, floored       bool
}

func (p *playhead) view() time.Duration {
	if p.floored {
		return max(p.at, p.floor)
	}
	return p.at
}

func (p *playhead) advance(now, goal, limit time.Duration, stats *Stats) (starved bool) {
	if !p.started {
		p.now, p.at, p.wanted, p.started, stats.Speed = now, min(goal, limit), goal, true, 1
		return false
	}
	dt := now - p.now
	if p.frame > 0 && dt > max(3*p.frame, 50*time.Millisecond) {
		stats.StallsHitch++
	}
	next := p.at + dt
	if min(goal, limit)-next > 250*time.Millisecond {
		next = min(goal, limit)
		stats.Skips++
	}
	next += min(max(goal-next, -dt/21), dt/21)
	stats.Speed = float64(min(next, limit)-p.at) / float64(dt)
	p.now, p.frame, p.wanted, p.at = now, dt, next, min(next, limit)
	return next > limit
}
