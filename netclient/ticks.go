package netclient

import (
	"math"
	"time"
)

// TickTime converts a server's tick number to a [Snapshot]'s time. A rate that
// is not positive gives a time that [Stream.Push] refuses.
func TickTime[T ~int | ~int16 | ~int32 | ~int64 | ~uint | ~uint16 | ~uint32 | ~uint64](tick T, perSecond float64) time.Duration {
	ns := math.Round(float64(tick) * float64(time.Second) / perSecond)
	if perSecond > 0 && math.Abs(ns) < math.MaxInt64 {
		return time.Duration(ns)
	}
	return math.MaxInt64
}
