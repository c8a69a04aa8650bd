package netserver

import (
	"slices"

	"github.com/netlerp/netlerp/internal/attach"
	"github.com/netlerp/netlerp/netclient"
)

// Attach returns a rewind in which each rider sits on its carrier, as
// [netclient.Attach] drew it. riders and carriers are rewinds to one claim, and
// may be the same. Carriers that ride a third stream must be attached first.
//
// predicted lists the carriers that the client predicts, such as the car that it
// drives, as they are now: the client did not draw those in the past.
//
// The verdict is [Approximate] at best, for a rider that got on or off in the
// last 250 ms may be off by what is left of its fade. Every other entity is where
// it was seen. Attach panics if a function of seat is nil.
func Attach[R, C any](riders Rewind[R], carriers Rewind[C], seat netclient.Seat[R, C], predicted ...netclient.Entity[C]) Rewind[R] {
	if seat.Carrier == nil || seat.Place == nil {
		panic("netserver.Attach: Seat.Carrier or Seat.Place is nil")
	}
	s := &seating[R, C]{riders, carriers, seat, predicted}
	attached := riders
	attached.seat = func(e netclient.Entity[R]) R {
		state, _ := s.place(riders.seated(e), 0)
		return state
	}
	if attached.Verdict == Exact {
		attached.Verdict = Approximate
	}
	return attached
}

// seated moves a drawn entity to its seat, if the rewind is from Attach.
func (r *Rewind[S]) seated(e netclient.Entity[S]) netclient.Entity[S] {
	if r.seat != nil {
		e.State = r.seat(e)
	}
	return e
}

// seating is the arguments of one Attach.
type seating[R, C any] struct {
	riders    Rewind[R]
	carriers  Rewind[C]
	seat      netclient.Seat[R, C]
	predicted []netclient.Entity[C]
}

// place seats an entity that has depth riders above it. If its carriers form a
// cycle or too long a chain, it leaves the entity where it is and reports false.
func (s *seating[R, C]) place(e netclient.Entity[R], depth int) (R, bool) {
	id, riding := s.seat.Carrier(e.State)
	if !riding || s.changingSeats(e) {
		return e.State, true
	}
	if depth == attach.MaxDepth {
		return e.State, false
	}
	carrier, found := s.carrier(id)
	if !found {
		return e.State, true
	}
	if own, ok := any(s).(*seating[C, C]); ok && own.riders.compensator == own.carriers.compensator {
		if carrier.State, ok = own.place(carrier, depth+1); !ok {
			return e.State, false
		}
	}
	return s.seat.Place(e.State, carrier.State), true
}

func (s *seating[R, C]) carrier(id netclient.ID) (netclient.Entity[C], bool) {
	if i := slices.IndexFunc(s.predicted, func(e netclient.Entity[C]) bool { return e.ID == id }); i >= 0 {
		return s.predicted[i], true
	}
	return s.carriers.At(id)
}

// changingSeats reports whether the samples on either side of a rider have
// different carriers. The client then draws it on its own path.
func (s *seating[R, C]) changingSeats(e netclient.Entity[R]) bool {
	r := &s.riders
	before, _ := r.current.find(e.ID, 0)
	after, _ := r.other.find(e.ID, 0)
	between := r.current.time < r.Time && r.Time < r.other.time && before != nil && after != nil && r.other.shows(e.ID)
	if !between || before.Life != after.Life || before.Teleports != after.Teleports {
		return false
	}
	if teleported := r.compensator.teleported; teleported != nil && teleported(before.State, after.State) {
		return false
	}
	was, rode := s.seat.Carrier(before.State)
	will, rides := s.seat.Carrier(after.State)
	return rode != rides || was != will
}
