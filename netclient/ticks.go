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

// WrappedTickTime is [TickTime] for a tick number that wraps around. It takes
// the tick to be the one nearest to where c is, so use it for events too.
func WrappedTickTime[T ~uint8 | ~uint16 | ~uint32 | ~int16 | ~int32](c *Client, tick T, perSecond float64) time.Duration {
	c.lock()
	defer c.mu.Unlock()
	if c.timeline.Empty() || !(perSecond > 0) {
		return TickTime(int64(tick), perSecond)
	}
	near := c.timeline.Newest()
	if c.config.SilentWhenIdle {
		near = max(near, c.timeline.Outlook(c.now()).Present)
	}
	nearTick := int64(math.Round(near.Seconds() * perSecond))
	ahead, behind := int64(tick-T(nearTick)), int64(T(nearTick)-tick)
	if behind > 0 && behind < ahead { // for a signed T, ahead is the nearest already
		ahead = -behind
	}
	return TickTime(nearTick+ahead, perSecond)
}

// NextTickTime gives a time to a message from a server that sends none, by
// counting. Call it once for each message, and give the result to all the
// snapshots and events in it. Messages must come in order, at about perSecond;
// the client measures the true rate. It is safe from any goroutine.
func (c *Client) NextTickTime(perSecond float64) time.Duration {
	c.lock()
	defer c.mu.Unlock()
	c.ticks++
	return TickTime(c.ticks, perSecond)
}
