package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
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
// draws them from the prediction. A game's drawing code needs no change.
type Group[S any] struct {
	sim    *simulation
	stream *Stream[S]
	config GroupConfig[S]
	rules  prediction.Rules[S]
	oldest func() int // the first tick that a replay can start from

	members []*member[S] // by ID, but for those added since the last replay
	byID    map[ID]*member[S]
	spare   []*member[S]

	version   int                   // of the stream's queue, as last read
	changed   bool                  // a member has been added since
	lastBasis int                   // no member has the server's state for a later tick
	readings  []playback.Reading[S] // scratch

	unconfirmed int
	candidates  []playback.Record[S] // scratch
	outcomes    []spawnOutcome[S]    // for the callbacks
}

type member[S any] struct {
	predicted[S]
	id      ID
	wanted  bool // or else it is fading out
	leaving bool // scratch
	hidden  bool // from the delayed picture, for the step has despawned it

	provisional ID // if it was spawned
	spawnedAs   S
}

// anyGroup is a group of any state, as its predictor drives it.
type anyGroup interface {
	hear(again bool) (oldest int, changed bool)
	rewind(tick int)
	record(tick int)
	settle() correction
	notify()
	skip(d time.Duration)
	releaseAll()
	clear()
}

// NewGroup adds an empty group to a predictor, for a stream of the same client.
// That may be the predictor's own. same is as for [NewPredictor].
func NewGroup[S, P, I any](p *Predictor[P, I], stream *Stream[S], same func(a, b S) bool, config GroupConfig[S]) (*Group[S], error) {
	if p == nil {
		return AddGroup(nil, stream, same, config)
	}
	return AddGroup(p, stream, same, config)
}

// AnyPredictor is a [*Predictor] of any state and input.
type AnyPredictor interface {
	simulation() *simulation
	oldestTick() int
}

func (p *Predictor[S, I]) simulation() *simulation { return &p.sim }

func (p *Predictor[S, I]) oldestTick() int {
	return min(p.sim.base, max(p.own.Born, p.inputs.runFrom-1, p.sim.newest-p.sim.backlog))
}

// AddGroup is [NewGroup] for code that does not know the predictor's types.
func AddGroup[S any](p AnyPredictor, stream *Stream[S], same func(a, b S) bool, config GroupConfig[S]) (*Group[S], error) {
	switch {
	case p == nil || stream == nil || same == nil:
		return nil, errors.New("netclient: NewGroup needs a predictor, a stream and a same function")
	case stream.client != p.simulation().client:
		return nil, errors.New("netclient: NewGroup needs a stream of the predictor's own client")
	case config.MaxSpawns < 0:
		return nil, fmt.Errorf("netclient: GroupConfig.MaxSpawns is %d; it cannot be negative", config.MaxSpawns)
	}
	config.MaxSpawns = cmp.Or(config.MaxSpawns, 64)
	sim := p.simulation()
	g := &Group[S]{sim: sim, stream: stream, config: config, rules: stream.rules(same, sim.config), byID: map[ID]*member[S]{}}
	g.rules.Keep = config.KeepUnsent
	g.oldest = p.oldestTick
	sim.groups = append(sim.groups, g)
	return g, nil
}

// Predict moves an entity to the predicted timeline, or back to the delayed
// one. The picture fades across in about the time by which the two differ, and
// back in three times that; the entity stays in the group until it has.
//
// Call it outside the step, as often as you like. An entity leaves the group
// when the server removes it or the connection ends. A local entity, such as
// one that a predictor controls, is never in a group.
func (g *Group[S]) Predict(id ID, predict bool) {
	if m := g.byID[id]; m != nil {
		m.wanted = predict
	} else if predict && !g.stream.controlled(id) && !g.stream.wasProvisional(id) && !g.stream.queue.Removed(id) {
		g.add(id).handover.Finish(false)
	}
}

// All yields the group's entities in order of ID, spawns last. In the step they
// are at the tick before, for it to move. Elsewhere they are at the newest tick,
// for the game's logic to read.
func (g *Group[S]) All() iter.Seq2[ID, *S] {
	return func(yield func(ID, *S) bool) {
		if !g.sim.stepping {
			g.sim.reconcile()
		}
		for _, m := range g.members {
			if m.Present && !yield(m.id, &m.State) {
				return
			}
		}
	}
}

// Get returns one entity as [Group.All] would yield it.
func (g *Group[S]) Get(id ID) (*S, bool) {
	g.sim.reconcile()
	if m := g.byID[id]; m != nil && m.Present {
		return &m.State, true
	}
	return nil, false
}

// Snap is [Predictor.Snap] for one of the group's entities.
func (g *Group[S]) Snap(id ID) {
	if m := g.byID[id]; m != nil {
		m.Snap(g.sim.at)
	}
}

func (g *Group[S]) add(id ID) *member[S] {
	var m *member[S]
	if n := len(g.spare); n > 0 {
		m, g.spare = g.spare[n-1], g.spare[:n-1]
	} else {
		m = new(member[S])
	}
	*m = member[S]{predicted: m.predicted, id: id, wanted: true}
	m.reset(g.sim, &g.rules)
	g.members, g.byID[id], g.changed = append(g.members, m), m, true
	g.stream.addGroup(g)
	return m
}

// removeFunc takes members out of the group.
func (g *Group[S]) removeFunc(gone func(*member[S]) bool) {
	g.members = slices.DeleteFunc(g.members, func(m *member[S]) bool {
		if !gone(m) {
			return false
		}
		if m.unconfirmed() {
			g.unconfirmed--
		}
		g.hide(m, false)
		delete(g.byID, m.id)
		g.spare = append(g.spare, m)
		return true
	})
}

func (g *Group[S]) releaseAll() {
	for _, m := range g.members {
		m.wanted = false
	}
}

// clear empties the group, for another connection's IDs mean other entities.
func (g *Group[S]) clear() {
	g.removeFunc(func(m *member[S]) bool {
		g.withdraw(m)
		return m.heard || m.unconfirmed()
	})
}
