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
	if input.Value.Target != 0 || !p.Smoothing {
		for _, r := range p.Remotes() {
			if r.ID == input.Value.Target {
				aim.Shown, aim.Target = true, r.Pos
			}
			if !p.Smoothing {
				aim.view = netclient.View{Time: r.latestAt, From: r.latestAt, To: r.latestAt}
			}
		}
	}
	if p.TimeOnly {
		aim.view = netclient.View{Time: aim.view.Time}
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
