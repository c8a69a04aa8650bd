package host

import (
	"errors"
	"slices"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

func body(s arena.Ship) netserver.Circle {
	circle := netserver.Circle{X: float64(s.Pos.X), Y: float64(s.Pos.Y), Radius: arena.Radius}
	if !s.Alive() {
		circle.Radius = -1 // which no ray meets
	}
	return circle
}

// shoot judges a shot in the picture that its shooter had on screen.
func (w *World) shoot(shooter *ship, input netclient.Input[arena.Input]) (err error) {
	var past netserver.Rewind[arena.Ship]
	if input.Value.Uncompensated {
		past = w.history.Rewind(netclient.View{Time: w.history.Clamp(w.now)}, nil)
	} else {
		past = w.history.Rewind(input.View, arena.Ships.Sent(shooter.peer))
	}

	from, toward := shooter.State.Pos, arena.Toward(shooter.State.Aim)
	ray := netserver.Ray{X: float64(from.X), Y: float64(from.Y), DX: float64(toward.X), DY: float64(toward.Y), Range: arena.Range}
	shot := arena.Shot{Shooter: shooter.ID, From: from, To: from.Add(toward.Times(arena.Range))}
	if hits := past.AlongRay(nil, ray, shooter.ID); len(hits) > 0 {
		shot.To = from.Add(toward.Times(float32(hits[0].Distance)))
		w.wound(hits[0].Entity, shooter, &shot)
	}

	for _, s := range w.ships {
		if s.peer != nil && (w.sees(s, shot.Shooter) || shot.Victim != 0 && w.sees(s, shot.Victim)) {
			err = errors.Join(err, arena.Shots.Send(s.peer, shot))
		}
	}
	if shooter.peer == nil {
		return err
	}
	target, found := past.At(input.Value.Target)
	return errors.Join(err, arena.Rulings.Send(shooter.peer, arena.Ruling{
		Input: input.Seq, Verdict: past.Verdict, Rewind: w.now - past.Time, Found: found, Target: target.State.Pos,
	}))
}

// wound hurts a ship that was hit in the past, unless that life has ended since,
// or a newcomer was in the way of a drone.
func (w *World) wound(hit netclient.Entity[arena.Ship], shooter *ship, shot *arena.Shot) {
	i := slices.IndexFunc(w.ships, func(s *ship) bool { return s.ID == hit.ID && s.Life == hit.Life && s.State.Alive() })
	if i < 0 || shooter.peer == nil && w.ships[i].newcomer() {
		return
	}
	victim := w.ships[i]
	victim.State.Health--
	shot.Victim, shot.Fatal = victim.ID, !victim.State.Alive()
	if shot.Fatal {
		victim.diedAt = w.now
		shooter.State.Kills++
	}
}
