package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/store"
)

// ID names an entity within a stream. It is an unsigned 64-bit integer of the server's choosing.
type ID = unsignedID

type unsignedID = store.ID

// Entity is one entity's part of a snapshot. Only ID and State are required.
type Entity[S any] struct {
	ID ID
	// Life changes when the ID is given to a new entity, or its entity
	// respawns. The old one is despawned and the new one spawned. It may wrap.
	Life uint8
	// Teleports changes when the entity jumps, so that it is not drawn on
	// the way. It may wrap.
	Teleports uint8
	// Ack is the number of the last input applied to State, for a [Predictor].
	// A new Ack is a change, which a partial snapshot must not leave out.
	Ack uint32
	// Received is the number of the newest input that has reached a server which
	// stands in for missing ones, and otherwise 0. It tells a [Predictor] how far ahead to run.
	Received uint32 `json:",omitzero" netlerp:"added"`
	State    S
}

// Snapshot is what the server says of one stream at one moment.
type Snapshot[S any] struct {
	// Time is the server's clock, counted from any start. For ticks, see [TickTime].
	Time time.Duration
	// Entities come in any order, each ID once.
	Entities []Entity[S]
	// Partial says that an entity left out is unchanged, instead of gone.
	// Partial snapshots of the same Time add up. What a lost one said is lost
	// with it, so over a lossy link repeat each change until it is acknowledged,
	// or see [Stream.SetSparse].
	Partial bool
	// Removed lists the entities that are gone, for a partial snapshot. One
	// that is also in Entities is gone too, unless it has a new Life.
	Removed []ID
}

// Add appends an entity that needs only its ID and state.
func (s *Snapshot[S]) Add(id ID, state S) {
	s.Entities = append(s.Entities, Entity[S]{ID: id, State: state})
}
