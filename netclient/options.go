package netclient

import "github.com/netlerp/netlerp/internal/store"

// SetSparse says that a partial snapshot tells nothing of the entities that it
// leaves out, which are otherwise taken to be at rest. It is for a server that
// sends far entities less often, or a snapshot in pieces that can be lost.
//
// Each entity is then blended between its own samples, as far back as they are
// apart, so one that is in every snapshot pays no lag. One that is overdue keeps
// moving for 350 ms, so send an entity once more after it stops. The stream's
// [View] has only a time, and names no snapshots.
func (s *Stream[S]) SetSparse(sparse bool) {
	s.queue.Configure(func(c *store.Config[S]) { c.Sparse = sparse })
}

// SetCoasting makes an entity keep moving from its last snapshot until it is
// despawned, as a bullet should. Otherwise it holds there. If snapshots stop,
// it coasts for at most 1 s, or [Config.MaxGuess] if that is longer.
//
// Only [Physics.Step] can guess a new bullet from its first sample, so without
// one the client keeps its ordinary delay. While an entity coasts, the stream's
// [View] has only a time, and names no snapshots.
func (s *Stream[S]) SetCoasting(coast bool) {
	s.queue.Configure(func(c *store.Config[S]) { c.Coasting = coast })
}

// SetTeleportRule is for a server that does not count [Entity.Teleports]. Where
// teleported is true of an entity's states in two snapshots in a row, the count
// goes up, and nothing is drawn between them. Allow for a few lost snapshots:
//
//	stream.SetTeleportRule(func(a, b Pos) bool { return math.Hypot(b.X-a.X, b.Y-a.Y) > 200 })
//
// teleported runs inside Push, so it must be quick and must not call the client.
// Give the server's compensator the same rule. Nil removes it.
func (s *Stream[S]) SetTeleportRule(teleported func(from, to S) bool) {
	s.shared.TeleportRule = teleported
	s.queue.Configure(func(c *store.Config[S]) { c.Teleported = teleported })
}
