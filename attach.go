package netlerp

import (
	"fmt"

	"github.com/netlerp/netlerp/internal/attach"
	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// Attach lets entities of one kind ride those of another, as a passenger rides a
// car, and returns the riders. An entity rides while its field tagged
// net:"carrier" refers to a carrier. place returns a rider as it sits there, and
// may depend only on its arguments.
//
// The server places each rider at the end of every tick. A client draws it in its
// seat, on whichever timeline the carrier is drawn, and [Kind.Hit] finds it there.
func Attach[S, C any, R, CR comparable](riders *Kind[S, R], carriers *Kind[C, CR], place func(rider S, carrier C) S) *Kind[S, R] {
	g, tagged := riders.game, fields.With(riders.fields, fields.Carrier)
	if len(tagged) != 1 || place == nil || carriers.game != g {
		g.refuse(fmt.Errorf(`%s cannot ride a %s: tag one reference in it net:"carrier", and give Attach a function and two kinds of one game`, riders.name, carriers.name))
		return riders
	}
	a := &attachment[S, C, R, CR]{riders: riders, carriers: carriers}
	a.Place = place
	a.Carrier = func(rider S) (netclient.ID, bool) {
		id := *fields.At[netclient.ID](&rider, tagged[0].Offset)
		return id, id != 0
	}
	riders.seats = append(riders.seats, a)
	carriers.carries = true
	return riders
}

// A seat is an attachment to carriers of any kind.
type seat[S any] interface {
	draw(*Client)
	rewind(*Server, netserver.Rewind[S]) netserver.Rewind[S]
	// place returns false if the rider is not on a carrier of that kind.
	place(s *Server, rider S, depth int) (S, bool)
}

type attachment[S, C any, R, CR comparable] struct {
	netclient.Seat[S, C]
	riders   *Kind[S, R]
	carriers *Kind[C, CR]
}

func (a *attachment[S, C, R, CR]) draw(c *Client) {
	netclient.Attach(a.riders.Stream(c), a.carriers.Stream(c), a.Seat)
}

func (a *attachment[S, C, R, CR]) rewind(s *Server, riders netserver.Rewind[S]) netserver.Rewind[S] {
	return netserver.Attach(riders, a.carriers.source(s).rewind(), a.Seat)
}

func (a *attachment[S, C, R, CR]) place(s *Server, rider S, depth int) (S, bool) {
	carriers := a.carriers.source(s)
	id, _ := a.Carrier(rider)
	entity, ok := carriers.find(id)
	if !ok {
		return rider, false
	}
	carrier, err := carriers.load(entity) // the snapshot reports it
	seated, _ := carriers.seated(*carrier, depth+1)
	return a.Place(rider, seated), err == nil
}

// seated returns a state as it is on its carrier, or false if it rides none.
func (s *source[S, R]) seated(state S, depth int) (S, bool) {
	for i := 0; i < len(s.kind.seats) && depth < attach.MaxDepth; i++ {
		if seated, riding := s.kind.seats[i].place(s.server, state, depth); riding {
			return seated, true
		}
	}
	return state, false
}

func (s *source[S, R]) seatRiders() {
	if s.kind.seats == nil {
		return
	}
	s.each(func(_ handle[R], entity R) bool {
		if rider, err := s.load(entity); err == nil {
			if seated, riding := s.seated(*rider, 0); riding {
				s.save(entity, &seated)
			}
		}
		return true
	})
}

func (p *replica[S, R]) attach() {
	for _, seat := range p.kind.seats {
		seat.draw(p.client)
	}
}
