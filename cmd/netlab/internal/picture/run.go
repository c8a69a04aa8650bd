// Package picture scores what a player would see of moving entities over a link:
// as netlerp draws them, and as simpler methods would.
package picture

import (
	"sort"
	"time"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// Run is one scene sent over one link. Its times count from the first snapshot,
// and the link's smallest delay has been taken off, so a frame's time is also the
// present on the server's clock.
type Run struct {
	Tracks   []movement.Track
	Sent     []time.Duration // the time of every snapshot, rising
	Arrivals []netsim.Probe  // the snapshots that arrive, in the order that they do
	From     time.Duration   // frames up to this time are not scored
	FPS      float64
	Price    float64 // ms of lag that 1% of hitch or jolt is worth
	Seed     uint64  // of the time that Updates take
}

// frames lists the times at which frames are shown.
func (r Run) frames() (times []time.Duration) {
	for n := 0; netclient.TickTime(n, r.FPS) <= r.Sent[len(r.Sent)-1]; n++ {
		times = append(times, netclient.TickTime(n, r.FPS))
	}
	return times
}

// snapshot is the true state of every entity at one time.
type snapshot struct {
	at     time.Duration
	states []movement.State
}

func (r Run) snapshot(at time.Duration) snapshot {
	s := snapshot{at, make([]movement.State, len(r.Tracks))}
	for i, track := range r.Tracks {
		s.states[i] = track.At(at)
	}
	return s
}

// history is snapshots in order of time.
type history []snapshot

// history is every snapshot that is sent.
func (r Run) history() history {
	h := make(history, len(r.Sent))
	for i, at := range r.Sent {
		h[i] = r.snapshot(at)
	}
	return h
}

// after is the index of the first snapshot later than at.
func (h history) after(at time.Duration) int {
	return sort.Search(len(h), func(i int) bool { return h[i].at > at })
}

// pair is two snapshots that give a straight path for each entity.
type pair struct{ from, to snapshot }

// around returns the snapshots on each side of a time, or the nearest two.
func (h history) around(at time.Duration) pair {
	i := min(h.after(at), len(h)-1)
	return pair{h[max(i-1, 0)], h[i]}
}

// at returns an entity's state on the pair's path, which goes on for overrun past its end.
func (p pair) at(entity int, at, overrun time.Duration) movement.State {
	from, to := p.from.states[entity], p.to.states[entity]
	if p.from.at == p.to.at || at >= p.to.at && from.Teleports != to.Teleports {
		return to
	}
	return movement.Blend(from, to, float64(min(at, p.to.at+overrun)-p.from.at)/float64(p.to.at-p.from.at))
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
