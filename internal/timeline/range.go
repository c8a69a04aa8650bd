package timeline

import "time"

// maxTime bounds server time, at 146 years either way, so that the difference of two times fits a Duration.
const maxTime = 1<<62 - 1

// ValidTime reports whether t can be a server time.
func ValidTime(t time.Duration) bool { return -maxTime <= t && t <= maxTime }
