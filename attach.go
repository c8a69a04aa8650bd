package netlerp

import (
	"fmt"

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
	place(s *Server, rider S) (S, bool)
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
	return netserver.Attach(riders, a.carriers.source(s).rewindUnseated(), a.Seat)
}

func (a *attachment[S, C, R, CR]) place(s *Server, rider S) (S, bool) {
	carriers := a.carriers.source(s)
	id, _ := a.Carrier(rider)
	entity, ok := carriers.find(id)
	if !ok {
		return rider, false
	}
	carrier, err := carriers.load(entity) // the snapshot reports it
	return a.Place(rider, *carrier), err == nil
}

func (s *source[S, R]) seatRiders() {
	for _, seat := range s.kind.seats {
		s.each(func(_ handle[R], entity R) bool {
			if rider, err := s.load(entity); err == nil {
				if seated, riding := seat.place(s.server, *rider); riding {
					s.save(entity, &seated)
				}
			}
			return true
		})
	}
}

func (p *replica[S, R]) attach() {
	for _, seat := range p.kind.seats {
		seat.draw(p.client)
	}
}
