package timeline

import "time"

// maxTime bounds server time, at 146 years either way, so that the difference of two times fits a Duration.
const maxTime = 1<<62 - 1

// ValidTime reports whether t can be a server time.
func ValidTime(t time.Duration) bool { return -maxTime <= t && t <= maxTime }

// arrival pairs a server time with the time at which it came. Unless a comment
// says local, that is scaled time: see serverClock.
type arrival struct{ stamp, at time.Duration }

// transit is the latency plus the unknown offset between the clocks. Every
// "age" in this package is scaled time less server time in the same way.
func (a arrival) transit() time.Duration { return a.at - a.stamp }

// catchesUp reports whether a came in less than half the time that the server
// took to get to it from an earlier arrival, as when a backlog is let go.
func (a arrival) catchesUp(earlier arrival) bool { return a.at-earlier.at < (a.stamp-earlier.stamp)/2 }

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }

// apart is a - b for times so far apart that the difference might overflow.
func apart(a, b time.Duration) float64 { return float64(a) - float64(b) }
