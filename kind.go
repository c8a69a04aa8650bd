package netlerp

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/tags"
)

// A Kind is one type of entity, declared for both ends by [NewKind] or [Bind].
// What the server makes, changes or removes, each client mirrors.
//
// S is the state that is sent: plain data of up to 1,024 bytes. Its net tags say
// how it is drawn (see package tags), and its wire tags what is rounded or not
// sent (see wire.Struct). R is an entity: a *S, or a *donburi.Entry.
//
// One more net tag is for a kind that a player's step makes, such as a bullet.
// The fields tagged key must tell each one from all others, as its owner and that
// owner's count of shots do. The client then shows its own at once, and it
// becomes the server's entity when that arrives.
//
// The methods that return the Kind belong to its declaration. If a function given
// to one refers to the Kind, Go reports an initialization cycle: call that method in init.
type Kind[S any, R comparable] struct {
	declared
	stream     *online.Stream[S]
	tags       *tags.Type[S]
	fields     []fields.Field
	references references[S]
	newStorage func(*table[S, R]) storage[S, R]
	worldType  reflect.Type // nil unless it lives in an ECS world

	physics netclient.Physics[S]
	walls   func(from, to point) point
	step    func(S) S
	move    func(World, R) bool
	body    body
	seats   []seat[S]
	steered bool // by the game's input
	carries bool // riders of some kind
}

// A side does what differs between a server's source and a client's replica.
type side[S any, R comparable] interface {
	me() netclient.ID
	remove(handle[R])
	teleport(netclient.ID)
	hit(ray netserver.Ray, except []netclient.ID) (R, bool)
}

func newKind[S any, R comparable](g *Game, newStorage func(*table[S, R]) storage[S, R]) *Kind[S, R] {
	k := &Kind[S, R]{newStorage: newStorage}
	k.declared = declare[S](g, k)
	k.stream = online.DeclareStream[S](g.schema, k.channel(), nil)
	var err error
	k.tags, err = tags.Read[S]()
	g.refuse(err)
	k.fields, _ = fields.Of(reflect.TypeFor[S]()) // tags.Read has had the same error
	return k
}

func (k *Kind[S, R]) prepare() {
	g := k.game
	k.references = referencesIn[S](g)
	k.physics.Rate = cmp.Or(k.physics.Rate, float64(g.tickRate))
	if k.worldType != nil && (g.ecs == nil || g.ecs.worldType != k.worldType) {
		g.refuse(fmt.Errorf("%s is bound to components, but the game has no %v: declare netlerp.UseECS(game, donburi.NewWorld)", k.name, k.worldType))
	}
	if k.physics.Slide == nil && k.walls != nil {
		k.physics.Slide = k.slide
	}
	needsPosition := k.body.isSet() || k.physics.Slide != nil || k.physics.Step != nil
	if k.tags != nil && needsPosition && len(fields.With(k.fields, fields.Position)) == 0 {
		g.refuse(fmt.Errorf(`%s has a shape or Physics, but no position: tag a field net:"position"`, k.name))
	}
	if k.physics.Step == nil {
		k.physics.Step = k.step
	}
	if presses := fields.With(k.fields, fields.Press); len(presses) > 0 {
		g.refuse(fmt.Errorf(`%s is tagged net:"press", which is for the type of NewInput: drop the tag`, presses[0].Path))
	}
	if carriers := fields.With(k.fields, fields.Carrier); len(carriers) > 0 && k.seats == nil {
		g.refuse(fmt.Errorf(`%s is tagged net:"carrier", but rides nothing: declare netlerp.Attach(riders, carriers, place)`, carriers[0].Path))
	}
	for _, key := range fields.With(k.fields, fields.Key) {
		if key.Unsent {
			g.refuse(fmt.Errorf(`%s is a key, and so must be sent: drop its wire:"-"`, key.Path))
		}
	}
}

// Physics tells the picture about the level, so that no entity is drawn inside
// a wall. It moves nothing in the game: its Step is only a way to guess, as for a
// player who keeps going. A zero Rate means the game's. The references in its states are not entities.
func (k *Kind[S, R]) Physics(physics netclient.Physics[S]) *Kind[S, R] {
	k.physics = physics
	return k
}

// Walls is the Slide of [Kind.Physics] for a level that needs only positions. slide
// moves a body from a free place towards another, and returns where it ends up.
func (k *Kind[S, R]) Walls(slide func(from, to struct{ X, Y float64 }) struct{ X, Y float64 }) *Kind[S, R] {
	k.walls = slide
	return k
}

func (k *Kind[S, R]) slide(from, to S) S {
	at := k.walls(k.position(from), k.position(to))
	return k.tags.WithPosition(to, at.X, at.Y)
}

// Step gives the kind a tick that depends only on its state and the level, as a
// ball's does. It is three things in one: it moves the entities, just before any
// Move, it predicts them, and the picture guesses by it, unless Physics has a Step of its own.
// The references in its states are not entities.
func (k *Kind[S, R]) Step(step func(S) S) *Kind[S, R] {
	k.step = step
	return k
}

// Move gives the kind a tick that can touch the world, as a bullet's does. It
// runs before the players' steps: on the server for every entity, and on a client
// for those that it predicts. It returns false to remove the entity, and has the
// same limits as the step of [NewInput].
//
// An entity that runs that step skips Move. So for the players' own kind, Move is
// a bot's tick on the server, and on a client the guess at a rival whom it predicts.
//
// For an entity that a player's step has made, [Kind.Me] is that player's, and
// [Kind.Hit] goes by what they see.
func (k *Kind[S, R]) Move(move func(w World, entity R) (alive bool)) *Kind[S, R] {
	k.move = move
	return k
}

func (k *Kind[S, R]) moves() bool { return k.step != nil || k.move != nil }

// tick runs an entity's Step and Move.
func (k *Kind[S, R]) tick(w World, entity R) (alive bool) {
	if k.step != nil {
		t := k.table(w)
		if state, err := t.load(entity); err == nil { // the snapshot reports it
			*state = k.step(*state)
			t.save(entity, state)
		}
	}
	return k.move == nil || k.move(w, entity)
}

func (k *Kind[S, R]) table(w World) *table[S, R]       { return stateOf[*table[S, R]](w, &k.declared) }
func (k *Kind[S, R]) source(s *Server) *source[S, R]   { return k.table(s).side.(*source[S, R]) }
func (k *Kind[S, R]) replica(c *Client) *replica[S, R] { return k.table(c).side.(*replica[S, R]) }

// Add makes an entity with a state. Call it on the server, or in a step.
// In an ECS, it is short for creating the entity and setting each component.
func (k *Kind[S, R]) Add(w World, state S) R {
	storage := k.table(w).storage
	entity, _ := storage.get(storage.create(nil))
	storage.write(entity, &state)
	return entity
}

// Remove removes an entity, if it is still there. Call it on the server, or in a step.
func (k *Kind[S, R]) Remove(w World, entity R) {
	t := k.table(w)
	if h, ok := t.storage.handleOf(entity); ok {
		t.side.remove(h)
	}
}

// All yields the entities of the kind. The loop may add and remove entities.
func (k *Kind[S, R]) All(w World) iter.Seq[R] {
	return func(yield func(R) bool) {
		k.table(w).each(func(_ handle[R], entity R) bool { return yield(entity) })
	}
}

// ID is an entity's number, the same at both ends and never used twice, or 0 if
// the entity is gone. It is for references in a game with no ECS, and for the packages below.
func (k *Kind[S, R]) ID(w World, entity R) netclient.ID { return k.table(w).id(entity) }

// Find returns the entity with an ID, or false if that is gone, unseen or of another kind.
func (k *Kind[S, R]) Find(w World, id netclient.ID) (R, bool) { return k.table(w).find(id) }

// Me returns the player's own entity: on a client at any time, and on the server
// in that player's step. It returns false for a spectator.
func (k *Kind[S, R]) Me(w World) (R, bool) { return k.Find(w, k.table(w).side.me()) }

// Teleport says that an entity has jumped in this tick, so that it is not drawn
// on the way. Call it on the server, or in a step.
func (k *Kind[S, R]) Teleport(w World, entity R) { k.table(w).side.teleport(k.ID(w, entity)) }
