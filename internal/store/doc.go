// Package store keeps each entity's samples and lives, from their arrival until
// its ring has had them.
//
// A [Queue] takes the snapshots of one stream, in any order and from any
// goroutine, and files them by entity. A [Reader] follows the playhead through
// that queue for one store or world: it says what to spawn, what to append to
// each ring and what to despawn. Nothing here draws.
package store

import (
	"math"
	"time"
)

// never is later than any server time, and -never is earlier.
const never = time.Duration(math.MaxInt64)
