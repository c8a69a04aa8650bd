package timeline

import "time"

// Stats are the timeline's figures. The counts survive Reset.
type Stats struct {
	Delay    time.Duration // of the last frame, beyond the base latency
	Target   time.Duration // what the policy asks for, bounded
	Jitter   time.Duration // mean change of transit time between arrivals
	Lateness time.Duration // of the last arrival
	Headroom time.Duration // newest stamp less the view
	Interval time.Duration // between snapshots; 0 until known
	Speed    float64       // of the last frame
	Loss     float64       // recent fraction of snapshots lost

	Arrivals  int
	Lost      int // inferred from gaps in the stamps, a dozen snapshots later
	Late      int // came after the playhead needed it
	Reordered int
	Wild      int
	Skips     int
	Restarts  int

	// Each stall counts once. One that waits for a snapshot is put down to
	// loss until that snapshot comes.
	StallsLost, StallsLate, StallsHitch int
}
