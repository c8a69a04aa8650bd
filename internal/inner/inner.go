// Package inner lets the library's other packages reach inside a
// netclient.Stream. A game cannot import it, so it cannot do the same.
package inner

import (
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/internal/store"
)

// Parts are what a stream is made of.
type Parts[S any] struct {
	Queue       *store.Queue[S]
	Player      *playback.Player[S]
	Predictions *prediction.Stream[S]
}

// Sealed holds a stream's parts. It has no exported field or method.
type Sealed[S any] struct{ parts Parts[S] }

// Seal hides a stream's parts from games.
func Seal[S any](parts Parts[S]) Sealed[S] { return Sealed[S]{parts} }

// Open undoes [Seal].
func Open[S any](sealed Sealed[S]) Parts[S] { return sealed.parts }
