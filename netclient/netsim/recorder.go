package netsim

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/lab/gaps"
)

const (
	maxArrivals = 100_000
	// clockJump is a step in both the stamp and the delay that no network
	// explains: the server restarted, or a machine slept.
	clockJump = 2 * time.Second
)

// Recorder keeps the timing of what a client receives, so that a player's
// stutter can be replayed. It holds the newest 100,000 arrivals, within six
// hours. The zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	mu       sync.Mutex
	arrivals []Probe // a ring, once it is full
	count    int
	shift    time.Duration // added to stamps, to join them up across jumps
}

// Record notes that the snapshot with this stamp arrived at a time on the
// client's clock. It fits netclient.Config.OnArrival.
func (r *Recorder) Record(stamp, at time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := Probe{Sent: stamp + r.shift, Delay: at - stamp - r.shift}
	if r.count > 0 {
		last := r.arrivals[(r.count-1)%maxArrivals]
		if jump := p.Delay - last.Delay; jump.Abs() > clockJump && (p.Sent-last.Sent).Abs() > clockJump {
			r.shift += jump
			p = Probe{Sent: p.Sent + jump, Delay: last.Delay}
		}
	}
	if r.count < maxArrivals {
		r.arrivals = append(r.arrivals, p)
	} else {
		r.arrivals[r.count%maxArrivals] = p
	}
	r.count++
}

// Trace returns what has been recorded so far. The offset between the two clocks
// is unknown, so delays count from the smallest. A gap in the stamps of a whole
// number of intervals is taken for lost snapshots. Where the stamps jumped by
// over 2 s, as when a server restarts, they are joined up.
func (r *Recorder) Trace() Trace {
	r.mu.Lock()
	arrived := Trace(slices.Clone(r.arrivals))
	r.mu.Unlock()

	slices.SortStableFunc(arrived, func(a, b Probe) int { return cmp.Compare(a.Sent, b.Sent) })
	for arrived.Span() > maxSpan {
		arrived = arrived[1:]
	}
	sent := make([]time.Duration, len(arrived))
	for i, p := range arrived {
		sent[i] = p.Sent
	}
	floor := arrived.Floor()
	var trace Trace
	for i, p := range arrived {
		if i > 0 {
			for _, at := range gaps.Missing(sent, i, maxProbes-len(trace)-len(arrived[i:])) {
				trace = append(trace, Probe{Sent: at, Lost: true})
			}
		}
		trace = append(trace, Probe{Sent: p.Sent, Delay: p.Delay - floor})
	}
	return trace
}
