// Package gaps infers lost packets from the send times of those that arrived.
// Times are in order.
package gaps

import (
	"slices"
	"time"
)

const (
	// neighbours is how many gaps on each side tell the send rate of the moment.
	neighbours = 15
	// regularShare of the gaps must be whole intervals for a sender to count as regular.
	regularShare = 0.95
)

// Interval is the sender's interval around time i: the median gap nearby, and
// at least a millisecond.
func Interval(sent []time.Duration, i int) time.Duration {
	nearby := make([]time.Duration, 0, 2*neighbours+1)
	for j := max(i-neighbours, 1); j <= min(i+neighbours, len(sent)-1); j++ {
		nearby = append(nearby, sent[j]-sent[j-1])
	}
	slices.Sort(nearby)
	return max(nearby[(len(nearby)-1)/2], time.Millisecond)
}

// Missing estimates the send times of the packets between i-1 and i, spreading
// at most limit of them evenly. A gap of one and a half intervals is not a
// loss: a server whose tick and send rates differ makes those.
func Missing(sent []time.Duration, i, limit int) []time.Duration {
	gap, interval := sent[i]-sent[i-1], Interval(sent, i)
	missing := make([]time.Duration, max(min(int((gap+interval/4)/interval)-1, limit), 0))
	step := gap / time.Duration(len(missing)+1)
	for k := range missing {
		missing[k] = sent[i-1] + step*time.Duration(k+1)
	}
	return missing
}

// Regular reports whether nearly every gap is within a quarter of a whole
// number of intervals. If not, a long gap says nothing of loss.
func Regular(sent []time.Duration) bool {
	whole := 0
	for i := 1; i < len(sent); i++ {
		gap, interval := sent[i]-sent[i-1], Interval(sent, i)
		if (gap - max(gap.Round(interval), interval)).Abs() <= interval/4 {
			whole++
		}
	}
	return float64(whole) >= regularShare*float64(len(sent)-1)
}
