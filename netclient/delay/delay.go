// Package delay holds the classic rules for how far in the past to draw:
// [Fixed], [Spread] and [Average]. A game selects one, or a [Policy] of its
// own, in place of the client's adaptive default.
//
// None is told the tick rate: a setting in intervals uses the interval
// measured from the stamps, and 50 ms until the second snapshot has come.
//
// A policy serves one client, so senders with a client each have a delay each.
// The client calls it one call at a time, but on whichever goroutine pushes.
// The figures of a Spread or an Average may be read from any goroutine.
package delay

import (
	"cmp"
	"time"
)

// Arrival describes one snapshot as it reached the client.
type Arrival struct {
	Stamp    time.Duration // server time of the snapshot
	At       time.Duration // local time of its arrival
	Lateness time.Duration // At - Stamp, less the link's base latency
	Interval time.Duration // measured time between snapshots; 0 until known
}

// Policy chooses the delay. Its methods must not call the client.
type Policy interface {
	// Observe is called once for each new snapshot, in order of arrival.
	Observe(Arrival)
	// Delay is how far to draw behind a snapshot that came with no lateness.
	// The client bounds it, and eases towards it.
	Delay() time.Duration
	// Reset is called when earlier stamps no longer compare with those to come.
	Reset()
}

const (
	// assumedInterval stands in until one is measured: 20 Hz is the slowest common rate.
	assumedInterval = 50 * time.Millisecond
	// maxIntervals bounds every setting in intervals, which keeps products from overflowing.
	maxIntervals = 1000
)

// intervalOr is the measured interval, if there is one yet.
func intervalOr(measured time.Duration) time.Duration { return cmp.Or(measured, assumedInterval) }

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
