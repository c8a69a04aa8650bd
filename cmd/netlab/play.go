package main

import (
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// frame is what the client drew at one moment. Times count from the link's origin.
type frame struct {
	now, view time.Duration
	drawn     bool          // false until there is a view
	newest    time.Duration // the latest stamp received
}

// shown is the server time that the player sees: a view past the newest
// snapshot shows nothing new.
func (f frame) shown() time.Duration { return min(f.view, f.newest) }

// play feeds a client the link's arrivals, each earlier by offset, and hands
// over every frame up to the first one past the last snapshot's sending.
func play(k link, offset time.Duration, fps float64, config netclient.Config, each func(frame)) error {
	arrivals := k.arrivals
	nextArrival := func() time.Duration { return arrivals[0].Sent + arrivals[0].Delay - offset }

	clock := min(nextArrival(), 0)
	config.Now = func() time.Time { return time.Unix(0, 0).Add(clock) }
	client, err := netclient.New(config)
	if err != nil {
		return err
	}
	stream := netclient.NewStream[struct{}](client, nil)

	var f frame
	for n := 0; f.now <= k.snapshots.Span(); n++ {
		f.now = netclient.TickTime(n, fps)
		for ; len(arrivals) > 0 && nextArrival() <= f.now; arrivals = arrivals[1:] {
			clock, f.newest = nextArrival(), max(f.newest, arrivals[0].Sent)
			// The snapshot is sound and is kept. Push may only doubt its unit, if a queue fills from the start.
			_ = stream.Push(netclient.Snapshot[struct{}]{Time: arrivals[0].Sent})
		}
		clock = f.now
		f.view, f.drawn = client.Advance()
		each(f)
	}
	return nil
}
