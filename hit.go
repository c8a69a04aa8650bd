package netlerp

import (
	"fmt"
	"math"
	"slices"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// A body is a kind's hit shape, about its position. At most one field is set.
type body struct {
	radius float64
	box    netserver.Box
}

func (b body) isSet() bool { return b != body{} }

// Circle gives the kind a round body about its position, for [Kind.Hit] and [Kind.Rewind].
func (k *Kind[S, R]) Circle(radius float64) *Kind[S, R] {
	return k.withBody(body{radius: radius}, radius > 0)
}

// Box is [Kind.Circle] for a body that is a box. x, y is its top left corner, from the position.
func (k *Kind[S, R]) Box(x, y, width, height float64) *Kind[S, R] {
	return k.withBody(body{box: netserver.Box{X: x, Y: y, Width: width, Height: height}}, width > 0 && height > 0)
}

func (k *Kind[S, R]) withBody(b body, hasSize bool) *Kind[S, R] {
	if !hasSize || k.body.isSet() {
		k.game.refuse(fmt.Errorf("%s has a shape with no size, or two shapes: give it one Circle or Box, of a size above 0", k.name))
	}
	k.body = b
	return k
}

func (k *Kind[S, R]) circle(state S) netserver.Circle {
	x, y, _ := k.tags.Position(state)
	return netserver.Circle{X: x, Y: y, Radius: k.body.radius}
}

func (k *Kind[S, R]) box(state S) netserver.Box {
	box := k.body.box
	x, y, _ := k.tags.Position(state)
	box.X += x
	box.Y += y
	return box
}

func (k *Kind[S, R]) newHistory(config netserver.CompensatorConfig) (history *netserver.Compensator[S], err error) {
	if k.body.radius > 0 {
		history, err = k.tags.NewCompensator(k.circle, config)
	} else {
		history, err = k.tags.NewBoxCompensator(k.box, config)
	}
	if err == nil {
		history.SetPhysics(k.physics)
	}
	return history, err
}

// Hit returns the first entity of the kind on the line between two points, other
// than the player's own and those in except. The points may be gmath.Vecs. The kind
// needs a Circle or a Box.
//
// In a player's step, or the Move of what they have made, it tests the entities
// where that player saw them. So the server finds the same hit as their client,
// however late the input. Elsewhere it tests the server's last snapshot, or what a client has drawn.
//
// The server does not know what a client gives to [Kind.Predict], and rewinds that
// too. Where it matters, test such an entity and its riders by their present state.
func (k *Kind[S, R]) Hit(w World, from, to struct{ X, Y float64 }, except ...R) (entity R, ok bool) {
	k.needBody()
	side := k.side(w)
	t := side.entities()
	t.excepted = append(t.excepted[:0], side.me())
	for _, entity := range except {
		t.excepted = append(t.excepted, t.id(entity))
	}
	dx, dy := to.X-from.X, to.Y-from.Y
	return side.hit(netserver.Ray{X: from.X, Y: from.Y, DX: dx, DY: dy, Range: math.Hypot(dx, dy)}, t.excepted)
}

// Rewind is what [Kind.Hit] tests on the server, for other queries: a blow, a
// blast, or the game's own shapes. [Kind.Find] gives the entity of a result.
func (k *Kind[S, R]) Rewind(s *Server) netserver.Rewind[S] {
	k.needBody()
	return k.source(s).rewind()
}

// History is the kind's compensator on a server, as for its Stats.
func (k *Kind[S, R]) History(s *Server) *netserver.Compensator[S] {
	k.needBody()
	return k.source(s).history
}

func (k *Kind[S, R]) needBody() {
	if !k.body.isSet() {
		panic(fmt.Sprintf("netlerp: a %s has no shape to hit: declare it with Circle or Box", k.name))
	}
}

// rewind returns the kind as the acting player saw it, with its riders seated.
func (s *source[S, R]) rewind() netserver.Rewind[S] {
	seen := s.rewindUnseated()
	for _, seat := range s.kind.seats {
		seen = seat.rewind(s.server, seen)
	}
	return seen
}

func (s *source[S, R]) rewindUnseated() netserver.Rewind[S] {
	if p := s.server.acting; p != nil && p.view.Time != 0 {
		return s.history.Rewind(p.view, s.kind.stream.Sent(p.Peer))
	}
	newest, _ := s.history.Newest()
	return s.history.Rewind(netclient.View{Time: newest}, nil)
}

func (s *source[S, R]) hit(ray netserver.Ray, except []netclient.ID) (entity R, ok bool) {
	s.hits = s.rewind().AlongRay(s.hits[:0], ray, except...)
	for i := 0; i < len(s.hits) && !ok; i++ {
		entity, ok = s.find(s.hits[i].ID)
	}
	return entity, ok
}

// keepTargets has the predictor remember what was drawn, for Hit in a replay.
func (p *replica[S, R]) keepTargets(predictor netclient.AnyPredictor) (err error) {
	return nil // TODO targets
}

func (p *replica[S, R]) drawn(yield func(netclient.ID, S) bool) {
	for id, r := range p.byID {
		if r.shown != nil && !yield(id, r.shown.drawn) {
			return
		}
	}
}

func (p *replica[S, R]) hit(ray netserver.Ray, except []netclient.ID) (first R, found bool) {
	nearest, firstID := math.Inf(1), netclient.ID(0)
	test := func(id netclient.ID, state S) bool {
		distance, meets := p.kind.meets(ray, state)
		if meets && !slices.Contains(except, id) && (distance < nearest || distance == nearest && id < firstID) {
			if entity, ok := p.find(id); ok {
				first, found = entity, true
				nearest, firstID = distance, id
			}
		}
		return true
	}
	p.drawn(test)
	return first, found
}

func (k *Kind[S, R]) meets(ray netserver.Ray, state S) (distance float64, ok bool) {
	if k.body.radius > 0 {
		return netserver.Meets(ray, k.circle(state))
	}
	return netserver.Meets(ray, k.box(state))
}
