// Package playback keeps each entity's samples from their arrival until they
// are drawn.
//
// A [Queue] takes the snapshots of one stream, in any order and from any
// goroutine, and files them by entity. A [Reader] follows the playhead through
// that queue for one store or world: it says what to spawn, what to append to
// each ring and what to despawn, and then samples the rings. The server's
// rewind draws with the same [Sample].
package playback

import (
	"math"
	"time"
)

// never is later than any server time, and -never is earlier.
const never = time.Duration(math.MaxInt64)
