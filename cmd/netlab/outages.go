package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/netlerp/netlerp/netclient/netsim"
)

// outage is a stretch of a recording in which nothing arrived. Its ends count
// from the first send time.
type outage struct{ from, to time.Duration }

// shortestOutage is far more than any delay could hide, and more than a few
// losses in a sparse recording.
func shortestOutage(trace netsim.Trace) time.Duration {
	return max(5*time.Second, 5*medianInterval(trace))
}

// findOutages goes by arrivals, so it also finds one that delayed its packets
// and lost none, as over TCP.
func findOutages(trace netsim.Trace) (outages []outage) {
	origin, floor, long := trace[0].Sent, trace.Floor(), shortestOutage(trace)
	var lastArrival, newestSent time.Duration
	for _, p := range arrivalsOf(trace) {
		arrival := min(p.Sent-origin+p.Delay-floor, trace.Span())
		if arrival-lastArrival >= long {
			outages = append(outages, outage{newestSent, arrival})
		}
		lastArrival, newestSent = arrival, max(newestSent, p.Sent-origin)
	}
	if trace.Span()-lastArrival >= long {
		outages = append(outages, outage{newestSent, trace.Span()})
	}
	return outages
}

// sendBetweenOutages is send, over a recording whose outages are cut out.
func (l *lab) sendBetweenOutages(s source, rate float64) (link, error) {
	if len(s.outages) > 0 {
		s.Trace = s.rest
	}
	return l.send(s, rate)
}

// cutOutOutages finds the outages, and joins up the remaining parts. If too
// little remains, the outages count as part of the link.
func (s *source) cutOutOutages() {
	if s.outages = findOutages(s.Trace); len(s.outages) == 0 {
		return
	}
	var rest netsim.Trace
	var shift time.Duration
	outages, origin, interval := s.outages, s.Trace[0].Sent, medianInterval(s.Trace)
	for _, p := range s.Trace {
		at := p.Sent - origin
		for len(outages) > 0 && at > outages[0].to {
			if outages = outages[1:]; len(rest) > 0 {
				shift = p.Sent - rest[len(rest)-1].Sent - interval
			}
		}
		if inOutage := len(outages) > 0 && (at > outages[0].from || outages[0].from == 0); !inOutage {
			p.Sent -= shift
			rest = append(rest, p)
		}
	}
	s.rest = rest
	if rest.Span() < time.Second {
		warn(s.name, fmt.Sprintf("Under a second is left to score beside %s, so nothing was cut out.", nameOutages(s.outages)))
		s.outages = nil
	}
}

// nameOutages gives, for instance, "2 outages (3m0s at 1m5s, 12s at 9m30s)".
func nameOutages(outages []outage) string {
	const maxNamed = 5
	var names []string
	for _, o := range outages[:min(len(outages), maxNamed)] {
		names = append(names, fmt.Sprintf("%v at %v", (o.to-o.from).Round(time.Second), o.from.Round(time.Second)))
	}
	if len(outages) == 1 {
		return "an outage of " + names[0]
	}
	if len(outages) > maxNamed {
		names = append(names, "and more")
	}
	return fmt.Sprintf("%d outages (%s)", len(outages), strings.Join(names, ", "))
}
