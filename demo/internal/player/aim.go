package player

import (
	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
)

// Aim is what was on screen when an input was given.
type Aim struct {
	Shown  bool      // the input's Target was,
	Target arena.Vec // at this place

	seq  uint32
	view netclient.View
}

func (p *Player) aim(input netclient.Input[arena.Input]) Aim {
	aim := Aim{seq: input.Seq, view: input.View}
	if !p.Smoothing {
		t := p.fleet.newest()
		aim.view = netclient.View{Time: t, From: t, To: t}
	}
	if p.TimeOnly {
		aim.view = netclient.View{Time: aim.view.Time}
	}
	if input.Value.Target == 0 {
		return aim
	}
	for _, r := range p.Remotes() {
		if r.ID == input.Value.Target {
			aim.Shown, aim.Target = true, r.Pos
		}
	}
	return aim
}

// aims keeps those of the last 8 s of inputs, which is longer than a ruling takes.
type aims [8 * arena.TickRate]Aim

func (a *aims) add(aim Aim) { a[aim.seq%uint32(len(a))] = aim }

func (a *aims) of(seq uint32) (Aim, bool) {
	aim := a[seq%uint32(len(a))]
	return aim, aim.seq == seq
}
