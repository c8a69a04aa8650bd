package netlerp

import (
	"fmt"
	"math"
	"slices"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// A point can be given a gmath.Vec with no conversion.
type point = struct{ X, Y float64 }

// A body is a kind's hit shape, about its position.
type body struct {
	bounds netserver.Box
	radius float64 // 0 if the body is its bounds
}

func (b *body) isSet() bool { return *b != body{} }

func (b *body) circleAt(p point) netserver.Circle {
	return netserver.Circle{X: p.X, Y: p.Y, Radius: b.radius}
}

func (b *body) boxAt(p point) netserver.Box {
	box := b.bounds
	box.X += p.X
	box.Y += p.Y
	return box
}

// meets is the test that the server's rewind makes, after a cheaper one that most bodies fail.
func (b *body) meets(ray netserver.Ray, at point) (distance float64, ok bool) {
	box := b.boxAt(at)
	switch {
	case ray.X+ray.Range < box.X || ray.X-ray.Range > box.X+box.Width:
		return 0, false
	case ray.Y+ray.Range < box.Y || ray.Y-ray.Range > box.Y+box.Height:
		return 0, false
	case b.radius > 0:
		return netserver.Meets(ray, b.circleAt(at))
	}
	return netserver.Meets(ray, box)
}

// Circle gives the kind a round body about its position, for [Kind.Hit] and [Kind.Rewind].
func (k *Kind[S, R]) Circle(radius float64) *Kind[S, R] {
	return k.withBody(body{netserver.Box{X: -radius, Y: -radius, Width: 2 * radius, Height: 2 * radius}, radius})
}

// Box is [Kind.Circle] for a body that is a box. x, y is its top left corner, from the position.
func (k *Kind[S, R]) Box(x, y, width, height float64) *Kind[S, R] {
	return k.withBody(body{bounds: netserver.Box{X: x, Y: y, Width: width, Height: height}})
}

func (k *Kind[S, R]) withBody(b body) *Kind[S, R] {
	if hasSize := b.bounds.Width > 0 && b.bounds.Height > 0; !hasSize || k.body.isSet() {
		k.game.refuse(fmt.Errorf("%s has a shape with no size, or two shapes: give it one Circle or Box, of a size above 0", k.name))
	}
	k.body = b
	return k
}

func (k *Kind[S, R]) position(state S) point {
	x, y, _ := k.tags.Position(state)
	return point{x, y}
}

func (k *Kind[S, R]) newHistory(config netserver.CompensatorConfig) (history *netserver.Compensator[S], err error) {
	if k.body.radius > 0 {
		history, err = k.tags.NewCompensator(func(s S) netserver.Circle { return k.body.circleAt(k.position(s)) }, config)
	} else {
		history, err = k.tags.NewBoxCompensator(func(s S) netserver.Box { return k.body.boxAt(k.position(s)) }, config)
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
	t := k.table(w)
	t.excepted = append(t.excepted[:0], t.side.me())
	for _, entity := range except {
		t.excepted = append(t.excepted, t.id(entity))
	}
	dx, dy := to.X-from.X, to.Y-from.Y
	return t.side.hit(netserver.Ray{X: from.X, Y: from.Y, DX: dx, DY: dy, Range: math.Hypot(dx, dy)}, t.excepted)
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
	if s.seating { // the kind carries itself, or one of its own carriers
		return seen
	}
	s.seating = true
	for _, seat := range s.kind.seats {
		seen = seat.rewind(s.server, seen)
	}
	s.seating = false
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

// drawn yields where the last Render put each entity.
func (p *replica[S, R]) drawn(yield func(netclient.ID, point) bool) {
	for id, r := range p.byID {
		if r.shown != nil && !yield(id, r.shown.at) {
			return
		}
	}
}

func (p *replica[S, R]) hit(ray netserver.Ray, except []netclient.ID) (R, bool) {
	nearest, first := math.Inf(1), netclient.ID(0)
	test := func(id netclient.ID, at point) bool {
		distance, meets := p.kind.body.meets(ray, at)
		if meets && (distance < nearest || distance == nearest && id < first) && !slices.Contains(except, id) {
			if _, alive := p.find(id); alive {
				nearest, first = distance, id
			}
		}
		return true
	}
	if p.end.stepping {
		p.targets.All()(test)
	} else {
		p.drawn(test)
	}
	return p.find(first)
}
