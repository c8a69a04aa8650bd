package netlerp

import (
	"reflect"
	"slices"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
)

// An Event is something that happens once, such as a shot or an explosion. It
// reaches a client once and in order, when the picture gets to the next snapshot.
// The client's world then has what that tick changed, and still has what it removed.
// One who joins later misses it, so keep what lasts in a [Kind] or a [Value].
type Event[T comparable] struct {
	declared
	channel    *online.Events[T]
	references references[T]
	match      func(a, b T) bool
}

// NewEvent declares an event. T is plain data, of up to 1,024 bytes.
func NewEvent[T comparable](g *Game) *Event[T] {
	e := new(Event[T])
	e.declared = declare[T](g, e)
	e.channel = online.DeclareEvents[T](g.schema, e.declared.channel(), nil)
	return e
}

func (e *Event[T]) prepare() {
	e.references = referencesIn[T](e.game)
	all, err := fields.Of(reflect.TypeFor[T]())
	e.game.refuse(err)
	compared := fields.With(all, fields.Key)
	if len(compared) == 0 {
		compared = slices.DeleteFunc(all, func(f fields.Field) bool { return f.Unsent || f.IsFloat() })
	}
	e.match = fields.Comparer[T](compared)
}

// Send sends an event to some players or, if none is named, to all.
func (e *Event[T]) Send(s *Server, event T, to ...*Player) {
	e.references.toIDs(&s.end, &event)
	if len(to) == 0 {
		to = s.players
	}
	for _, p := range to {
		e.sendTo(p, event)
	}
}

// sendTo waits for the next snapshot, so that the event has the same time as what its tick changed.
func (e *Event[T]) sendTo(p *Player, event T) {
	p.events = append(p.events, func() error { return e.channel.Send(p.Peer, event) })
}

// Announce is Send for a step or a Move, which run at both ends. The player whose
// step it is gets the event at once from their own client, and only once, however
// often the step is replayed. The server sends it to everybody else.
// So if only the server's step comes to it, that player misses it: use Send for what they must hear.
//
// A correction may move the event by up to 300 ms, and change its floats, and it
// is still the same one. If it has fields tagged net:"key", those alone say so.
func (e *Event[T]) Announce(w World, event T) {
	e.references.toIDs(w.base(), &event)
	s, onServer := w.(*Server)
	if !onServer {
		stateOf[*listener[T]](w, &e.declared).effects.Emit(event)
		return
	}
	for _, p := range s.players {
		if p != s.acting {
			e.sendTo(p, event)
		}
	}
}

// On has a client call handle for each event, in place of any earlier function.
// It runs inside Update or Render.
func (e *Event[T]) On(c *Client, handle func(T)) {
	stateOf[*listener[T]](c, &e.declared).handle = handle
}

// OnUndo has a client call undo for each event that it has announced to itself,
// and that a correction has taken back, as to stop a long sound.
func (e *Event[T]) OnUndo(c *Client, undo func(T)) { stateOf[*listener[T]](c, &e.declared).undo = undo }

// A listener is a client's end of an event.
type listener[T comparable] struct {
	effects      *netclient.Effects[T] // nil in a game with no input
	handle, undo func(T)
}

func (e *Event[T]) serve(*Server) (any, error) { return nil, nil }

func (e *Event[T]) join(c *Client) (any, error) {
	l := new(listener[T])
	tell := func(f func(T), event T) {
		if f != nil {
			e.references.toEntities(&c.end, &event)
			f(event)
		}
	}
	events := netclient.NewEvents(c.Systems.Client(), func(event netclient.Event[T]) {
		c.afterRender = append(c.afterRender, func() { tell(l.handle, event.Value) })
	})
	c.feeds = append(c.feeds, e.channel.Feed(events))
	c.predicting = append(c.predicting, func(p netclient.AnyPredictor) (err error) {
		config := netclient.EffectsConfig[T]{Match: e.match, OnUndo: func(event T) { tell(l.undo, event) }}
		l.effects, err = netclient.NewEffects(p, func(event T) { tell(l.handle, event) }, config)
		return err
	})
	return l, nil
}
