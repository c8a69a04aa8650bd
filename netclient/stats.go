package netclient

import "time"

// Stats are a client's figures. Counts survive a reset.
type Stats struct {
	Delay    time.Duration // how old the last frame's picture was, beyond the link's base latency
	Target   time.Duration // the delay that the policy asks for
	Headroom time.Duration // how far the newest snapshot was ahead of the playhead
	Speed    float64       // of the playhead in the last frame; 1 is normal
	Entities int           // at the playhead, in all streams

	// These need a stream whose position the library can read. Distances are in the game's units.
	Guessed        float64 // the fraction of the recent picture that was drawn past the newest snapshot
	GuessError     float64 // the mean distance by which recent guesses were wrong
	CorrectionSize float64 // the distance by which the last correction moved a prediction

	Interval time.Duration // between snapshots; 0 until known
	Jitter   time.Duration // mean change of transit time from one snapshot to the next
	Lateness time.Duration // of the last snapshot, beyond the base latency
	Loss     float64       // the fraction of recent snapshots that were lost

	Snapshots  int // received; a packet pushed to several streams counts once
	Lost       int // inferred from gaps in the stamps
	Late       int // came after the playhead needed them
	Reordered  int // came after a later one
	Duplicates int // snapshots that a stream already had
	Wild       int // had a stamp too far off to believe
	Refused    int // snapshots and events that Push would not take
	Dropped    int // snapshots too old to use, or thinned out of a full queue
	Skips      int // times the playhead leapt forward
	Restarts   int // times the server's clock was found to have begun again

	// Each time the picture stood still counts once, under its cause.
	StallsLost  int // a snapshot was lost
	StallsLate  int // a snapshot was late
	StallsHitch int // the game's own frame was long

	EventsDropped int // see [Events]
	PendingInputs int // not yet acknowledged, in all predictors
	Corrections   int // predictions that the server disagreed with
	Resyncs       int // times a predictor gave up its history
}

// Stats returns the current figures.
func (c *Client) Stats() Stats {
	c.lock()
	defer c.mu.Unlock()
	s, t := c.counts, c.timeline.Stats()
	s.Delay, s.Target, s.Headroom, s.Speed = t.Delay, t.Target, t.Headroom, t.Speed
	s.Interval, s.Jitter, s.Lateness, s.Loss = t.Interval, t.Jitter, t.Lateness, t.Loss
	s.Snapshots, s.Lost, s.Late, s.Reordered = t.Arrivals, t.Lost, t.Late, t.Reordered
	s.Wild, s.Skips, s.Restarts = t.Wild, t.Skips, t.Restarts
	s.StallsLost, s.StallsLate, s.StallsHitch = t.StallsLost, t.StallsLate, t.StallsHitch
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
