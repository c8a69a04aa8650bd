package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/netlerp/netlerp/internal/prediction"
)

// GroupConfig sets up a [Group]. The zero value suits one that spawns nothing.
type GroupConfig[S any] struct {
	// KeepUnsent is as for [Predictor.KeepUnsent].
	KeepUnsent func(server, predicted S) S

	// Match reports whether a state given to [Group.Spawn] and another are of the
	// same entity. Compare fields that never change and tell each spawn from the
	// next, such as who threw it and their count of throws. Spawn needs it.
	Match func(spawned, other S) bool
	// OnConfirm is told when a spawn has become the server's entity, and has taken its ID.
	OnConfirm func(provisional, id ID)
	// OnWithdraw is told when a spawn is removed because the server did not make it.
	// It is not told of one that the step has despawned; see also [OnSpent].
	OnWithdraw func(provisional ID, last S)
	// MaxSpawns is how many spawns may wait for the server; the default is 64.
	// More are dropped and counted, and appear when the server's do.
	MaxSpawns int
}

// Group is entities of one stream that a predictor simulates beside its own:
// the ball that the player pushes, the platform underfoot, what they throw.
// The predictor's step moves them through [Group.All]. They are rolled back and
// replayed together, and each one's corrections are eased.
//
// They stay in the stream's stores and bound worlds, where the render system
// draws them from the prediction. A game's drawing code needs no change. While
// the server has no controlled entity, they are drawn delayed.
type Group[S any] struct{ group prediction.Group[S] }

// NewGroup adds an empty group to a predictor, for a stream of the same client.
// That may be the predictor's own. same is as for [NewPredictor].
func NewGroup[S, P, I any](p *Predictor[P, I], stream *Stream[S], same func(a, b S) bool, config GroupConfig[S]) (*Group[S], error) {
	return AddGroup(p, stream, same, config)
}

// AddGroup is [NewGroup] for code that does not know the predictor's types.
func AddGroup[S any](p AnyPredictor, stream *Stream[S], same func(a, b S) bool, config GroupConfig[S]) (*Group[S], error) {
	sim, client := simulationOf(p)
	switch {
	case sim == nil || stream == nil || same == nil:
		return nil, errors.New("netclient: NewGroup needs a predictor, a stream and a same function")
	case stream.client != client:
		return nil, errors.New("netclient: NewGroup needs a stream of the predictor's own client")
	case config.MaxSpawns < 0:
		return nil, fmt.Errorf("netclient: GroupConfig.MaxSpawns is %d; it cannot be negative", config.MaxSpawns)
	}
	config.MaxSpawns = cmp.Or(config.MaxSpawns, 64)
	g := new(Group[S])
	g.group.Join(sim, stream.shared, same, prediction.GroupConfig[S](config))
	return g, nil
}

// Predict moves an entity to the predicted timeline, or back to the delayed
// one. The picture fades across in about the time by which the two differ, and
// back in three times that; the entity stays in the group until it has.
//
// Call it outside the step, as often as you like. An entity leaves the group
// when the server removes it or the connection ends. A local entity, such as
// one that a predictor controls, is never in a group.
func (g *Group[S]) Predict(id ID, predict bool) { g.group.Predict(id, predict) }

// All yields the group's entities in order of ID, spawns last. In the step they
// are at the tick before, for it to move. Elsewhere they are at the newest tick,
// for the game's logic to read.
func (g *Group[S]) All() iter.Seq2[ID, *S] { return g.group.All() }

// Get returns one entity as [Group.All] would yield it.
func (g *Group[S]) Get(id ID) (*S, bool) { return g.group.Get(id) }

// Snap is [Predictor.Snap] for one of the group's entities.
func (g *Group[S]) Snap(id ID) { g.group.Snap(id) }

// Spawn adds an entity that the server is expected to make in the same tick. It
// is in the stream's stores and worlds from the next Render, for one frame at
// least, under a provisional ID from the top 2³² of all IDs. When an entity that
// [GroupConfig.Match] accepts arrives, it becomes that one. It is withdrawn if a
// replay does not spawn it, or the server has not done so within 100 ms of that tick.
//
// Call it in the step, which will call it again in each replay, for the same
// entity. A call from elsewhere, or with no Match, is a fault in the program and panics.
func (g *Group[S]) Spawn(state S) { g.group.Spawn(state) }

// Despawn removes an entity that the server is expected to remove in the same
// tick. It comes back if the server does not, and a bound world spawns it anew.
// Call it in the step, or it panics.
func (g *Group[S]) Despawn(id ID) { g.group.Despawn(id) }

// OnSpent tells a hit from a refusal. A shot that hits at point-blank range is
// made and removed between two snapshots, so none has it, just as if the server
// had refused it. The player's own state shows which it was:
//
//	netclient.OnSpent(stars, players, func(p Player, s Star) bool { return p.Throws >= s.Throw }, burst)
//
// players is the stream of the group's predictor. made is given the server's
// newest state of the player, and a spawn that is about to be withdrawn. If it
// reports true, spent is told in place of [GroupConfig.OnWithdraw]. spent may be nil.
func OnSpent[S, P any](g *Group[S], players *Stream[P], made func(player P, spawn S) bool, spent func(provisional ID, last S)) {
	if g == nil || players == nil || made == nil {
		panic("netclient.OnSpent: the group, the stream or the made function is nil")
	}
	prediction.OnSpent(&g.group, players.shared, made, spent)
}
