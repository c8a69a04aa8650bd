package playback

import (
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/store"
)

// These are the names under which other packages know the store's types.
type (
	ID = store.ID // ID is netclient.ID.
	// Queue is a player.
	Queue[S any] = Player[S]
	// Config is the store's.
	Config[S any] = store.Config[S]
	// Record is the store's.
	Record[S any] = store.Record[S]
	// Reading is the store's.
	Reading[S any] = store.Reading[S]
	// Changes is the store's.
	Changes[S any] = store.Changes[S]
	// Spawn is the store's.
	Spawn[S any] = store.Spawn[S]
	// Position is the sampler's.
	Position[S any] = motion.Position[S]
)

// Merge is the store's.
func Merge[T any](list, fresh []T, id func(*T) ID) []T { return store.Merge(list, fresh, id) }
