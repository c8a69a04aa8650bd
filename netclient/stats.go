package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/timeline"
)

// Stats are a client's figures. Counts survive a reset. Durations are on the
// server's clock, but for Silence.
type Stats struct {
	Delay    time.Duration // how old the last frame's picture was, beyond the link's base latency
	Target   time.Duration // the delay that the policy asks for
	Headroom time.Duration // how far the newest snapshot was ahead of the playhead
	Speed    float64       // of the playhead in the last frame; 1 keeps up with the server
	Pace     float64       // of the server's clock: 1 is normal, 0.5 slow motion and 0 paused
	Entities int           // at the playhead, in all streams

	// These need [SetPosition]. Distances are in the game's units.
	Guessed        float64 // the fraction of the recent picture that was drawn past the newest snapshot
	GuessError     float64 // the mean distance by which recent guesses were wrong
	NoPosition     int     `json:",omitzero"` // streams that blend but lack one; while there is any, nothing is guessed
	CorrectionSize float64 // the distance by which the last correction moved a prediction

	Interval time.Duration // between snapshots; 0 until known
	Jitter   time.Duration // mean change of transit time from one snapshot to the next
	Lateness time.Duration // of the last snapshot, beyond the base latency
	Loss     float64       // the fraction of recent snapshots that were lost
	Silence  time.Duration // since the last snapshot came; 0 before the first

	Snapshots  int // received; a packet pushed to several streams counts once
	Lost       int // inferred from gaps in the stamps
	Late       int // came after the playhead needed them, or would have without guessing
	Reordered  int // came after a later one
	Duplicates int // snapshots that a stream already had
	Wild       int // had a stamp too far off to set the clock by
	Refused    int // snapshots and events that Push would not take
	Dropped    int // snapshots too old or thinned out of a full queue; states, spawns, effects and presses that a predictor gave up; riders with no carrier
	Skips      int // times the playhead leapt forward
	Restarts   int // times the server's clock was found to have begun again

	// Each time the picture stood still counts once, under its cause.
	StallsLost  int // a snapshot was lost
	StallsLate  int // a snapshot was late
	StallsHitch int // the game's own frame was long, or the game froze

	EventsDropped int // see [Events]
	PendingInputs int // not yet acknowledged, in all predictors
	Corrections   int // predictions that the server disagreed with
	Resyncs       int // times a predictor gave up its history
}

// Stats returns the current figures.
func (c *Client) Stats() Stats {
	c.lock()
	defer c.mu.Unlock()
	s, t := c.counts, c.timeline
	if f := t.Frame(); f.Playing {
		s.Delay, s.Headroom, s.Speed = f.Delay, t.Newest()-f.View, f.Speed
	}
	if !t.Empty() {
		s.Silence = c.now() - c.heardAt
	}
	s.Target, s.Pace = t.Target(), t.Pace()
	s.Interval, s.Jitter, s.Lateness, s.Loss = t.Interval(), t.Jitter(), t.Lateness(), t.Loss()
	s.Snapshots, s.Lost, s.Late = t.Count(timeline.Arrivals), t.Count(timeline.Lost), t.Count(timeline.Late)
	s.Reordered, s.Wild = t.Count(timeline.Reordered), t.Count(timeline.Wild)
	s.Skips, s.Restarts = t.Count(timeline.Skips), t.Count(timeline.Restarts)
	s.StallsLost, s.StallsLate = t.Count(timeline.StallsLost), t.Count(timeline.StallsLate)
	s.StallsHitch = t.Count(timeline.StallsHitch)
	for _, stream := range c.streams {
		s.Entities += stream.entities()
	}
	return s
}

// count changes the figures under the lock.
func (c *Client) count(change func(*Stats)) {
	c.lock()
	defer c.mu.Unlock()
	change(&c.counts)
}
