package timeline

// Counter names one of the timeline's counts. They survive Reset, and
// netclient.Stats says what each means.
type Counter int

// The counters.
const (
	Arrivals Counter = iota
	Lost
	Late
	Reordered
	Wild
	Skips
	Restarts
	StallsLost
	StallsLate
	StallsHitch
	counters
)

type counts [counters]int

// Count reads a counter.
func (t *Timeline) Count(c Counter) int { return t.counts[c] }
