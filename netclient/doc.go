// Package netclient turns snapshots, from any transport, into a smooth timeline.
//
// A [Client] keeps a playhead on the server's clock, as little behind the
// newest snapshot as the link allows. Each kind of state has a [Stream], into
// which the game pushes snapshots as they arrive; package systems draws them.
// With [SetPosition], a stream is drawn on curves and guessed past its newest
// snapshot, for less lag. [Events] fire when the playhead reaches them. A
// [Predictor] moves the local player ahead of the server, and a [Group] adds
// what the player touches. Its step plays [Effects], and tests hits on [Targets].
//
// # Concurrency
//
// The Push methods, the tick time functions, [Client.Reset], [Client.SetPolicy],
// [Client.Stats], [Stream.Latest] and [Stream.SetLocal] are safe from any
// goroutine, and wait only for a brief lock. Everything else belongs to the
// game's goroutine. The package starts none of its own.
//
// # Limits
//
// A Client follows one sender's clock: give each peer that stamps its own
// snapshots a Client of its own. States are copied shallowly, so a map or
// slice in one must not change after it is pushed.
package netclient
