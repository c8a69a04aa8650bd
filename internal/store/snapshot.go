package store

import (
	"time"

	"github.com/netlerp/netlerp/internal/scene"
)

// ID is netclient.ID.
type ID = scene.ID

// Record is what one snapshot says of one entity. It converts to and from netclient.Entity.
type Record[S any] struct {
	ID              ID
	Life, Teleports uint8
	Ack, Received   uint32
	State           S
}

// Snapshot is one message's records.
type Snapshot[S any] struct {
	Time    time.Duration
	Records []Record[S]
	Removed []ID
	Partial bool
	// Previous is how far the client's other streams had got before Time.
	Previous time.Duration
}

// Outcome says what became of a sound snapshot.
type Outcome uint8

// The outcomes of [Queue.Put].
const (
	Added      Outcome = iota
	Thinned            // added, but the queue was full and another had to go
	Duplicate          // it held nothing new
	Superseded         // a later full snapshot has been played already
)
