package netclient

import (
	"time"

	"github.com/netlerp/netlerp/internal/inner"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
	"github.com/netlerp/netlerp/internal/store"
)

// Stream carries the entities of one state type. It lasts as long as its client.
//
// Streams of one client share a playhead. One that blends, and is sent less
// often than the others, is drawn further back by the difference and costs them no lag.
type Stream[S any] struct {
	client *Client
	queue  *store.Queue[S]
	player *playback.Player[S]
	blend  func(a, b S, t float64) S
	shared *prediction.Stream[S]

	// Under the client's lock:
	scratch store.Snapshot[S]
	intake  intake[S]
}

// NewStream adds a stream to c. Package components has the rules for blend; if
// it is nil, the state steps from one snapshot to the next.
func NewStream[S any](c *Client, blend func(a, b S, t float64) S) *Stream[S] {
	c.lock()
	defer c.mu.Unlock()
	s := &Stream[S]{client: c, blend: motion.Blender(blend)}
	limits := store.Config[S]{MaxEntities: c.config.MaxEntities, MaxQueued: c.config.MaxQueued, MaxAge: c.config.MaxDelay + maxExtraLag}
	s.queue = store.NewQueue(limits)
	s.player = playback.NewPlayer(s.queue, blend, c.config.ReturnHalfLife, motion.MaxGuess(c.config.MaxGuess))
	s.shared = &prediction.Stream[S]{Store: s.queue, Picture: s.player, Blend: s.blend}
	c.streams = append(c.streams, s)
	c.guessers = append(c.guessers, s.player)
	return s
}

// Client returns the client that s belongs to.
func (s *Stream[S]) Client() *Client { return s.client }

// Playback is how the library's other packages reach the stream. A game has no
// use for it, and what it returns is not part of the API.
func (s *Stream[S]) Playback() inner.Sealed[S] {
	return inner.Seal(inner.Parts[S]{Queue: s.queue, Player: s.player, Predictions: s.shared})
}

// Latest returns an entity as the newest snapshot has it, local or not, with no
// delay and no smoothing, and that snapshot's time.
func (s *Stream[S]) Latest(id ID) (e Entity[S], at time.Duration, ok bool) {
	r, at, ok := s.queue.Latest(id)
	return Entity[S](r), at, ok
}

// SetLocal says whether the game itself moves an entity. A local entity gets
// no samples, is not written to once spawned, and comes and goes with no delay.
// When it turns remote again, it waits at its state in the newest snapshot until
// the playhead gets there. [Predictor.Control] calls SetLocal by itself.
func (s *Stream[S]) SetLocal(id ID, local bool) { s.queue.SetLocal(id, local) }

func (s *Stream[S]) advance(f playback.Cue) { s.player.Advance(f) }

func (s *Stream[S]) clear() { s.queue.Clear() }

func (s *Stream[S]) entities() int { return s.queue.Entities() }
