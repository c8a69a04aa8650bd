package netlerp

import (
	"fmt"
	"slices"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
)

// A client runs the game's step on its own world. Before each step it writes the
// predicted states into their entities, and afterwards it reads them back. The
// next Render writes what is drawn over them again.

// predicted is a replica's part in that.
type predicted[S any, R comparable] struct {
	group   *netclient.Group[S] // nil in a game with no input
	snapOwn func()              // nil unless the input steers this kind
	refused func(S)
	spawns  bool                      // the kind has keys
	targets *netclient.Targets[point] // nil unless the kind has a body
	actors  []actor[S, R]             // in the step that is running
}

// An actor is an entity that takes part in a step.
type actor[S any, R comparable] struct {
	*record[S, R]
	state   *S
	removed bool
	// A replay can need an entity that the picture has not yet, or no longer.
	// It then borrows one for the length of the step.
	borrowed bool
}

// anyReplica is a replica of any kind, as the client's step drives it.
type anyReplica interface {
	attach()
	beginStep()
	moveAll()
	readBack()
	endStep()
}

// Predict moves an entity to the player's own timeline, or back to the delayed
// one. The step may then change it: the car that they drive, a ball that they
// push. Call it in Update, as often as you like.
func (k *Kind[S, R]) Predict(c *Client, entity R, predict bool) {
	p := k.replica(c)
	if p.group == nil {
		panic(fmt.Sprintf("netlerp: a %s cannot be predicted in a game with no input: declare one with NewInput", k.name))
	}
	if id := p.id(entity); id != 0 {
		p.group.Predict(id, predict)
	}
}

// OnRefuse has a client call refused with the last state of each entity that its
// step made, and the server did not. By then the entity is on its way out of the world.
func (k *Kind[S, R]) OnRefuse(c *Client, refused func(last S)) { k.replica(c).refused = refused }

// Group is the kind's predicted entities on a client, for what package netclient
// offers besides. It is nil in a game with no input.
func (k *Kind[S, R]) Group(c *Client) *netclient.Group[S] { return k.replica(c).group }

func (p *replica[S, R]) joinPrediction(predictor netclient.AnyPredictor) (err error) {
	config := netclient.GroupConfig[S]{OnConfirm: p.confirm, OnWithdraw: p.withdraw}
	if keys := fields.With(p.kind.fields, fields.Key); len(keys) > 0 {
		config.Match = fields.Comparer[S](keys)
		p.spawns = true
	}
	p.group, err = netclient.AddGroup(predictor, p.stream, p.kind.tags.Same, config)
	if err == nil && p.kind.body.isSet() {
		p.targets, err = netclient.NewTargets(predictor, p.drawn)
	}
	return err
}

// confirm gives an entity that the step has made the server's ID for it.
func (p *replica[S, R]) confirm(provisional, id netclient.ID) {
	if r := p.byID[provisional]; r != nil {
		p.forget(r)
		r.id = id
		p.track(r)
	}
}

func (p *replica[S, R]) withdraw(_ netclient.ID, last S) {
	if p.refused != nil {
		p.kind.references.toEntities(p.end, &last)
		p.refused(last)
	}
}

func (p *replica[S, R]) me() netclient.ID { return p.client.entity }

// enter adds an entity to the step, in a predicted state.
func (p *replica[S, R]) enter(id netclient.ID, state *S) R {
	r := p.byID[id]
	if r == nil {
		r = &record[S, R]{id: id}
	}
	entity, alive := p.storage.get(r.handle)
	if !alive {
		entity = p.embody(r, nil)
	}
	p.save(entity, state)
	p.actors = append(p.actors, actor[S, R]{record: r, state: state, borrowed: !alive})
	return entity
}

func (p *replica[S, R]) beginStep() {
	for id, state := range p.group.All() {
		p.enter(id, state)
	}
}

func (p *replica[S, R]) moveAll() {
	for i := 0; i < len(p.actors) && p.kind.moves(); i++ {
		a := &p.actors[i]
		entity, alive := p.storage.get(a.handle)
		if alive && !a.removed && a.id != p.me() && !p.kind.tick(p.client, entity) {
			a.removed = true
		}
	}
}

// remove only notes the removal of a predicted entity, which a replay may need
// again. The removal of one that is not predicted is the server's to make.
func (p *replica[S, R]) remove(h handle[R]) {
	if i := slices.IndexFunc(p.actors, func(a actor[S, R]) bool { return a.handle == h }); i >= 0 {
		p.actors[i].removed = true
	} else if p.byHandle[h] == nil {
		p.storage.remove(h)
	}
}

func (p *replica[S, R]) teleport(id netclient.ID) {
	switch {
	case !p.end.stepping:
	case id == p.me() && p.snapOwn != nil:
		p.snapOwn()
	default:
		p.group.Snap(id)
	}
}

// readBack tells the predictor what the step has changed, removed and made.
func (p *replica[S, R]) readBack() {
	for _, a := range p.actors {
		entity, alive := p.storage.get(a.handle)
		if alive && p.loadOver(entity, a.state) && !a.removed {
			continue
		}
		p.group.Despawn(a.id)
	}
	for _, h := range p.created {
		var state S
		if entity, alive := p.storage.get(h); alive && p.spawns && p.loadOver(entity, &state) {
			p.group.Spawn(state)
		}
	}
}

// loadOver replaces a state with an entity's, and reports whether it could.
func (p *replica[S, R]) loadOver(entity R, state *S) bool {
	loaded, err := p.load(entity)
	if err != nil {
		p.end.report(fmt.Errorf("netlerp: %w", err))
		return false
	}
	p.kind.references.keepUnseen(p.end, loaded, state)
	*state = *loaded
	return true
}

// endStep clears away what the step has made or borrowed. It comes after every
// kind's readBack, which may follow references to those.
func (p *replica[S, R]) endStep() {
	for _, h := range p.created {
		p.storage.remove(h)
	}
	for _, a := range p.actors {
		if a.borrowed {
			p.storage.remove(a.handle)
		}
		if a.shown == nil {
			p.forget(a.record)
		}
	}
	p.created, p.actors = p.created[:0], p.actors[:0]
}
