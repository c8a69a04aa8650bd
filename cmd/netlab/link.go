package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const maxSnapshots = 1_000_000

// link is the fate of each snapshot of one stream.
type link struct {
	origin    time.Duration // the first send time, from which the others count
	snapshots netsim.Trace
	arrivals  []netsim.Probe // the snapshots that arrive, in the order that they do
}

// gameRate is the send rate at which to judge s for a game. Unless -rate is given,
// it is 0, for the recording's own rows, if they are a game's snapshots or could be:
// resampling those would only repeat some losses and skip others. A ping's rate is no game's.
func (l *lab) gameRate(s source) float64 {
	const slowestGame, tolerance = 10, 1.02
	if l.rate != 0 || s.Trace == nil || s.format == pingOutput {
		return cmp.Or(l.rate, defaultRate)
	}
	switch rate := rateOf(s.Trace); {
	case s.format == gameLog:
	case rate*tolerance < slowestGame || rate > tolerance*defaultRate:
		return defaultRate
	case rate*tolerance < defaultRate:
		warn(s.name, fmt.Sprintf("Its rows, %.1f a second, were taken for your game's snapshots. If they are not, give the game's rate, as in -rate %d.", rate, defaultRate))
	}
	return 0
}

// send streams snapshots over s. A rate of 0 takes a recording's rows for them.
func (l *lab) send(s source, rate float64) (link, error) {
	snapshots := slices.Clone(s.Trace)
	var err error
	switch {
	case s.Trace == nil:
		snapshots, err = simulate(s.Profile, l.seed, l.duration, cmp.Or(rate, defaultRate))
	case rate > 0:
		snapshots, err = resample(s.Trace, rate)
	}
	if err != nil {
		return link{}, fmt.Errorf("%s: %w", s.name, err)
	}

	k := link{origin: snapshots[0].Sent, snapshots: snapshots}
	for i := range snapshots {
		snapshots[i].Sent -= k.origin
	}
	if k.arrivals = arrivalsOf(snapshots); len(k.arrivals) == 0 {
		return link{}, fmt.Errorf("%s: every snapshot is lost at this rate", s.name)
	}
	return k, nil
}

// arrivalsOf lists the probes that arrive, in the order that they do.
func arrivalsOf(trace netsim.Trace) []netsim.Probe {
	arrivals := slices.DeleteFunc(slices.Clone(trace), isLost)
	slices.SortStableFunc(arrivals, func(a, b netsim.Probe) int { return cmp.Compare(a.Sent+a.Delay, b.Sent+b.Delay) })
	return arrivals
}

// schedule lays out the snapshots of a span, all lost so far.
func schedule(span time.Duration, rate float64) (netsim.Trace, error) {
	if n := span.Seconds() * rate; n < 1 || n >= maxSnapshots {
		return nil, fmt.Errorf("%v at %v a second is %d snapshots, want 2 to %d", span, rate, int(n)+1, maxSnapshots)
	}
	var snapshots netsim.Trace
	for n := 0; netclient.TickTime(n, rate) <= span; n++ {
		snapshots = append(snapshots, netsim.Probe{Sent: netclient.TickTime(n, rate), Lost: true})
	}
	return snapshots, nil
}

// resample gives each snapshot the fate of the latest probe sent no later.
func resample(probes netsim.Trace, rate float64) (netsim.Trace, error) {
	snapshots, err := schedule(probes.Span(), rate)
	start := probes[0].Sent
	for i := range snapshots {
		sent := start + snapshots[i].Sent
		for len(probes) > 1 && probes[1].Sent <= sent {
			probes = probes[1:]
		}
		snapshots[i] = netsim.Probe{Sent: sent, Delay: probes[0].Delay, Lost: probes[0].Lost}
	}
	return snapshots, err
}

func simulate(p netsim.Profile, seed uint64, span time.Duration, rate float64) (netsim.Trace, error) {
	snapshots, err := schedule(span, rate)
	if err != nil {
		return nil, err
	}
	wire, err := netsim.NewLink[*netsim.Probe](p, seed)
	if err != nil {
		return nil, err
	}
	receive := func(now time.Duration) {
		for at, s := range wire.Receive(now) {
			s.Delay, s.Lost = at-s.Sent, false
		}
	}
	for i, s := range snapshots {
		receive(s.Sent)
		wire.Send(s.Sent, &snapshots[i])
	}
	receive(math.MaxInt64)
	return snapshots, nil
}

// extraDelays lists each arrival's delay beyond the smallest, in rising order.
func (k link) extraDelays() []time.Duration {
	floor, extra := k.snapshots.Floor(), make([]time.Duration, len(k.arrivals))
	for i, a := range k.arrivals {
		extra[i] = a.Delay - floor
	}
	slices.Sort(extra)
	return extra
}

func rateOf(t netsim.Trace) float64 { return float64(len(t)-1) / t.Span().Seconds() }
