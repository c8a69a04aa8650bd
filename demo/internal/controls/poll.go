package controls

import (
	"slices"

	"github.com/netlerp/netlerp/demo/internal/arena"
)

// Poll is what a window reports of its keys and its mouse in one tick.
type Poll struct {
	Struck, Held     []string // keys that have just gone down, and that are down
	Clicked, Holding bool     // the same for the mouse's button
	Cursor           arena.Vec
}

// A Poller turns polls into events. It takes as released whatever is no longer
// down, because a tick that reports both a press and a release does not say which came first.
type Poller struct{ down []string }

// Events returns what has changed since the last poll.
func (p *Poller) Events(poll Poll) (events []Event) {
	for _, key := range poll.Struck {
		events = append(events, Event{Kind: KeyDown, Key: key})
	}
	for _, key := range slices.Concat(p.down, poll.Struck) {
		if !slices.Contains(poll.Held, key) {
			events = append(events, Event{Kind: KeyUp, Key: key})
		}
	}
	p.down = poll.Held

	events = append(events, Event{Kind: PointerMove, At: poll.Cursor})
	if poll.Clicked {
		events = append(events, Event{Kind: PointerDown, At: poll.Cursor})
	}
	if !poll.Holding {
		events = append(events, Event{Kind: PointerUp, At: poll.Cursor})
	}
	return events
}
