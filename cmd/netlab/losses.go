package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/lab/gaps"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// fillGaps gives a row to each lost packet that has none. If the send times are
// uneven, only an outage is filled; likewise for ping, which numbers its requests.
func (s *source) fillGaps() {
	sent := sendTimes(s.Trace)
	infer := s.format != pingOutput && gaps.Regular(sent)
	s.lossUnknown = s.format != pingOutput && !infer && !slices.ContainsFunc(s.Trace, isLost)

	filled, long := slices.Clone(s.Trace), shortestOutage(s.Trace)
	for i := 1; i < len(sent); i++ {
		if infer || sent[i]-sent[i-1] >= long {
			for _, at := range gaps.Missing(sent, i, maxSnapshots-len(filled)) {
				filled = append(filled, netsim.Probe{Sent: at, Lost: true})
			}
		}
	}
	slices.SortStableFunc(filled, bySendTime)
	if infer {
		s.missingRows = len(filled) - len(s.Trace)
	}
	s.Trace = filled
}

func (s source) lossNote() string {
	switch {
	case s.lossUnknown:
		return "No row is marked as lost, and the send times are too uneven to tell whether rows are missing."
	case s.missingRows > 0:
		return fmt.Sprintf("Gaps in the send times count as losses: %d of %d rows are missing.", s.missingRows, len(s.Trace))
	}
	return ""
}

// sendTimes lists each distinct send time.
func sendTimes(trace netsim.Trace) []time.Duration {
	sent := make([]time.Duration, len(trace))
	for i, p := range trace {
		sent[i] = p.Sent
	}
	return slices.Compact(sent)
}

// medianInterval needs two distinct send times.
func medianInterval(trace netsim.Trace) time.Duration {
	sent := sendTimes(trace)
	intervals := make([]time.Duration, len(sent)-1)
	for i := range intervals {
		intervals[i] = sent[i+1] - sent[i]
	}
	slices.Sort(intervals)
	return intervals[(len(intervals)-1)/2]
}

func isLost(p netsim.Probe) bool { return p.Lost }

func bySendTime(a, b netsim.Probe) int { return cmp.Compare(a.Sent, b.Sent) }
